"""A forest plot: a row for each figure, with its interval, its verdict and its number."""

import pandas as pd
import plotly.graph_objects as go

from crossrec_core.present import gains, theme
from crossrec_core.present.bars import MOST_ROOMY
from crossrec_core.present.escape import chart_text

PLAIN = theme.Look(theme.ACCENT, "circle")


def forest(rows: pd.DataFrame, axis: str = gains.AXIS, scale: float = 100, digits: int = 1) -> go.Figure:
    """`rows` has `label`, `gain`, `low`, `high` and `verdict`, top row first. Figures are shown times `scale`.

    A row with a blank verdict is drawn plain, and one with no gain is "not tested". A point's `customdata` is its
    row's index, in a list.
    """
    roomy, places = len(rows) <= MOST_ROOMY, list(range(len(rows)))
    values = rows[["gain", "low", "high"]].astype(float) * scale
    verdicts = rows.verdict.fillna("").to_numpy()
    numbers = [
        "not tested"
        if pd.isna(row[0])
        else "<b>{}</b> ({} to {}) ".format(*(gains.number(value, digits) for value in row)) + verdict
        for row, verdict in zip(values.to_numpy(), verdicts, strict=True)
    ]
    left, right = min(values.fillna(0).to_numpy().min(initial=0), 0), values.fillna(0).to_numpy().max(initial=0)
    room = 0.06 * (right - left) or 1
    ticks = {
        "tickvals": places, "range": [len(rows) - 0.5, -0.5], "zeroline": False, "tickmode": "array",
        "tickfont": {"size": 14 if roomy else 12}, "fixedrange": True, "automargin": True,
    }  # fmt: skip
    figure = theme.figure(
        66 + (38 if roomy else 20) * max(len(rows), 2),
        xaxis={"title": chart_text(axis), "range": [left - room, right + room], "zeroline": False, "showgrid": False},
        yaxis={**ticks, "ticktext": [chart_text(label, 28) for label in rows.label], "gridcolor": theme.FAINT},
        yaxis2={**ticks, "ticktext": numbers, "overlaying": "y", "side": "right", "showgrid": False},
        showlegend=False, hovermode="closest", dragmode=False,
    )  # fmt: skip
    figure.add_vline(0, line={"color": theme.NEUTRAL, "width": 1}, opacity=1)
    values = values.assign(place=places, hover=[
        f"{chart_text(label)}: {number}" for label, number in zip(rows.label, numbers, strict=True)
    ])  # fmt: skip
    for verdict, part in values.groupby(verdicts):
        look = theme.VERDICTS.get(str(verdict), PLAIN)
        figure.add_scatter(
            x=part.gain.tolist(), y=part.place.tolist(), mode="markers", name=verdict, hoverinfo="text",
            hovertext=part.hover.tolist(), customdata=[[index] for index in part.index.tolist()],
            marker={"color": look.colour, "symbol": look.symbol, "size": 13 if roomy else 10},
            error_x=theme.interval(part.gain, part.low, part.high, look.colour),
        )  # fmt: skip
    # An axis is drawn only where a trace uses it.
    return figure.add_scatter(x=[None], y=[0], yaxis="y2", hoverinfo="skip")
