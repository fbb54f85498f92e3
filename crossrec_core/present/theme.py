"""Colours and the common layout. Every colour reads on white and on near-black, and none carries a meaning alone."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from crossrec_core.data.log import Log

ACCENT = "#626EDB"  # a figure that belongs to no domain
NEUTRAL = "#8B909C"  # baselines, chance and users
INK = "#3B3F4C"  # marks and labels that lie on top of a figure
FAINT = "rgba(139, 144, 156, 0.12)"

# After Okabe and Ito, without green, red and grey, which belong to the verdicts.
_COLOURS = ("#1F77C4", "#E69F00", "#CC79A7", "#62C3F0", "#96602E", "#C9C63C", "#8A3FA8")
_SYMBOLS = ("circle", "square", "diamond", "cross", "x")


@dataclass(frozen=True)
class Look:
    colour: str
    symbol: str  # Plotly's name of a marker


VERDICTS = {
    "helps": Look("#009E73", "triangle-up"),
    "hurts": Look("#D9442B", "triangle-down"),
    "unclear": Look(NEUTRAL, "circle-open"),
}


def looks(log: Log) -> dict[str, Look]:
    """Each domain's look, the largest domain first. Seven colours by five shapes tell 35 domains apart."""
    names = sorted(log.domains, key=lambda name: -len(log[name].events))
    return {
        name: Look(_COLOURS[place % len(_COLOURS)], _SYMBOLS[place % len(_SYMBOLS)]) for place, name in enumerate(names)
    }


def scale(under_text: bool = False) -> list[list[Any]]:
    """From faint to the accent. It is translucent, so that the page's own text colour reads in both themes."""
    return [[0, "rgba(98, 110, 235, 0.1)"], [1, f"rgba(98, 110, 235, {0.7 if under_text else 1})"]]


def interval(value: pd.Series, low: pd.Series, high: pd.Series, colour: str = NEUTRAL) -> dict[str, Any]:
    """A trace's `error_x` or `error_y`."""
    reach = {"array": (high - value).tolist(), "arrayminus": (value - low).tolist()}
    return {**reach, "color": colour, "thickness": 2, "width": 0}


def figure(height: int, **layout: Any) -> go.Figure:
    """An empty figure that takes its background and text colour from where it is shown."""
    drawn = go.Figure(layout={"template": "none", "height": height})
    return drawn.update_layout(
        paper_bgcolor="rgba(0,0,0,0)",
        plot_bgcolor="rgba(0,0,0,0)",
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        xaxis={"automargin": True, "fixedrange": True},
        yaxis={"automargin": True, "fixedrange": True},
        modebar={"bgcolor": "rgba(0,0,0,0)", "color": NEUTRAL, "activecolor": ACCENT},
        hoverlabel={"align": "left"},
    ).update_layout(**layout)
