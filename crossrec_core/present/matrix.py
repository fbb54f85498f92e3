"""A heatmap of domains by domains, whose cells report clicks."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from crossrec_core.present import theme
from crossrec_core.present.escape import chart_text

MOST_LABELLED = 10  # with more domains, a cell is too small for its figure


def heatmap(
    values: pd.DataFrame,
    labels: pd.DataFrame,
    hovers: pd.DataFrame,
    top: float,
    marked: tuple[str, str] | None = None,
) -> go.Figure:
    """The three tables are square and in one order. A cell with no hover text is empty; one with no value is grey.

    A cell's `customdata` is its two domains.
    """
    names, count = list(values.index), len(values)
    small = count <= MOST_LABELLED
    ticks = {
        "tickvals": list(range(count)), "ticktext": [chart_text(name, 18) for name in names], "ticks": "",
        "tickfont": {"size": 13 if small else 10}, "showgrid": False, "zeroline": False,
    }  # fmt: skip
    figure = theme.figure(
        max(300, 70 + 48 * min(count, 7)) if small else 150 + 14 * max(count, 22),
        xaxis={**ticks, "range": [-0.5, count - 0.5], "side": "top", "tickangle": None if small else -60},
        yaxis={**ticks, "range": [count - 0.5, -0.5]},
        showlegend=False, hovermode="closest", hoverdistance=40, dragmode=False,
    )  # fmt: skip
    cells = {"xgap": 3 if small else 1, "ygap": 3 if small else 1, "hoverinfo": "skip"}
    grey = np.where(hovers.notna() & values.isna(), 1, np.nan)
    figure.add_heatmap(z=grey, colorscale=[[0, theme.FAINT], [1, theme.FAINT]], showscale=False, **cells)
    figure.add_heatmap(
        z=values.to_numpy(float), zmin=0, zmax=top, colorscale=theme.scale(under_text=small), showscale=not small,
        colorbar={"thickness": 8, "len": 0.5, "outlinewidth": 0, "tickfont": {"size": 10}}, **cells,
    )  # fmt: skip
    # A heatmap reports no clicks to Streamlit, so invisible markers lie on top.
    rows, columns = np.nonzero(hovers.notna().to_numpy())
    figure.add_scatter(
        x=columns.tolist(), y=rows.tolist(), mode="markers+text" if small else "markers",
        text=labels.to_numpy()[rows, columns], textfont={"size": 14 if count <= 7 else 11, "weight": 700},
        hovertext=hovers.to_numpy()[rows, columns], hoverinfo="text",
        customdata=[[names[row], names[column]] for row, column in zip(rows, columns, strict=True)],
        marker={"symbol": "square", "size": 30 if small else 10, "color": "rgba(0,0,0,0)"},
    )  # fmt: skip
    if marked:
        row, column = map(names.index, marked)
        for colour, width in (("white", 4), (theme.INK, 2)):  # one of the two shows in either theme
            figure.add_shape(
                type="rect", x0=column - 0.5, x1=column + 0.5, y0=row - 0.5, y1=row + 0.5, fillcolor="rgba(0,0,0,0)",
                line={"color": colour, "width": width}, opacity=1,
            )  # fmt: skip
    return figure
