"""A bar for each row, with its figure at the end."""

from collections.abc import Iterable

import pandas as pd
import plotly.graph_objects as go

from crossrec_core.present import theme
from crossrec_core.present.escape import chart_text

MOST_ROOMY = 12  # with more rows, they are set closer


def bars(labels: Iterable[str], values: pd.Series, figures: Iterable[str], colours: Iterable[str]) -> go.Figure:
    """The top row comes first. Labels and figures are plain text."""
    roomy, places, texts = len(values) <= MOST_ROOMY, list(range(len(values))), [*map(chart_text, figures)]
    size, room = 13 if roomy else 11, 1.08 + 0.04 * max(map(len, texts), default=0)
    figure = theme.figure(
        30 + (36 if roomy else 20) * max(len(values), 2), bargap=0.3,
        xaxis={"visible": False, "range": [0, room * (values.max() or 1)]},
        yaxis={
            "tickvals": places, "ticktext": [chart_text(label, 36) for label in labels], "autorange": "reversed",
            "tickfont": {"size": size}, "showgrid": False, "zeroline": False,
        },
    )  # fmt: skip
    return figure.add_bar(
        x=values.tolist(), y=places, orientation="h", hoverinfo="skip", marker_color=list(colours), text=texts,
        textposition="outside", textfont_size=size, constraintext="none", cliponaxis=False,
    )  # fmt: skip
