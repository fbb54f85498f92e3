"""Whom to approach first, in sentences and in pictures."""

import numpy as np
import plotly.graph_objects as go

from crossrec_core.analysis.audience import CHANCE, MODEL, RECENT, BackTest, Forecast
from crossrec_core.analysis.evaluation import Evaluation
from crossrec_core.models.methods import DEFAULT
from crossrec_core.present import gains, theme
from crossrec_core.present.glossary import counted

CAUSE = (
    "This predicts who will come, not whom a message would persuade. "
    "Only the control group can show what a campaign causes."
)
CONTROL = (
    "Do not contact the control group. Its offers are those that it would have been sent, kept so that its purchases "
    "can be compared with those of the people contacted."
)
METHOD = (
    "A logistic regression learns, from the newcomers of one horizon ago, how activity in the other domains foretells "
    "a first visit, and is then applied to today's newcomers. The back-test runs the same procedure one horizon "
    "earlier, on nothing from after its date, and counts who came. The control group is drawn at random from the list."
)
RANKINGS = {MODEL: "Our ranking", RECENT: "Most active lately", CHANCE: "At random"}
FAR = 1.25  # the ratio between expected and actual visits from which the chances are called off


def usual_size(forecast: Forecast) -> int:
    """The best fifth of the newcomers."""
    return max(len(forecast.users) // 5, 1)


def finding(forecast: Forecast, target: str, size: int | None) -> str:
    """What a list of this size found in the back-test. With no size, the best fifth."""
    test, within = forecast.back_test, f"within {forecast.horizon:g} day{'' if forecast.horizon == 1 else 's'}"
    if test is None:
        return (
            f"{len(forecast.users):,} newcomers are ranked by their chance of a first visit to {target} {within}, "
            "but the log has too few earlier visits to test the ranking."
        )
    size = size or usual_size(forecast)
    ours, recent, chance = test.found(size).itertuples()
    if size >= len(test.users):
        return (
            f"In a back-test, {chance.per_1000:.0f} per 1,000 of all {len(test.users):,} newcomers came to {target} "
            f"{within}. Only a shorter list can gain from the ranking."
        )
    against = "against" if ours.low > chance.per_1000 else "not clearly more than the"
    against = against if ours.per_1000 > chance.per_1000 else "no more than the"
    sentence = (
        f"In a back-test, the {size:,} best-ranked newcomers came to {target} {within} at a rate of "
        f"{ours.per_1000:.0f} per 1,000 ({ours.low:.0f} to {ours.high:.0f}), {against} {chance.per_1000:.0f} for "
        "people picked at random."
    )
    did = "better" if recent.per_1000 > ours.high else "about as well" if recent.per_1000 >= ours.low else "worse"
    return f"{sentence} Simply picking those most active lately did {did} ({recent.per_1000:.0f})."


def doubts(forecast: Forecast) -> list[str]:
    """The forecast's notes, and a warning if the back-test's chances were off by more than luck explains."""
    test = forecast.back_test
    if test is None:
        return list(forecast.notes)
    fewer, more = sorted((test.expected, test.actual))
    if more < FAR * fewer or more - fewer < 2 * np.sqrt(test.expected):
        return list(forecast.notes)
    warning = (
        f"The back-test expected {test.expected:,.0f} first visits and {test.actual:,} came, so the chances may run "
        f"too {'high' if test.expected > test.actual else 'low'}. Use them to order people, not to budget."
    )
    return [*forecast.notes, warning]


def offers_note(back_test: Evaluation) -> str:
    """The levels behind the offers' gain, and whom they are about."""
    recall = back_test.table.set_index("method").recall
    return (
        f"With {counted(back_test.top, 'offer')} a person, personal offers held {gains.points(recall[DEFAULT])} of "
        f"every 100 liked items, and bestsellers {gains.points(recall[back_test.baseline])}. This counts all who "
        "came, whether or not they would have been on the list."
    )


def gains_chart(test: BackTest, size: int | None = None) -> go.Figure:
    """The share of first visits found against the share of newcomers on the list, with the chosen size marked."""
    share = {"tickformat": ".0%", "range": [0, 1.02]}
    figure = theme.figure(
        310, xaxis={"title": "Newcomers on the list", **share}, yaxis={"title": "First visits found", **share},
        hovermode="x unified",
    )  # fmt: skip
    curve = test.curve
    lines = {
        MODEL: {"color": theme.ACCENT, "width": 3},
        RECENT: {"color": theme.NEUTRAL, "width": 2},
        CHANCE: {"color": theme.NEUTRAL, "width": 1.5, "dash": "dot"},
    }
    for ranking, line in lines.items():
        figure.add_scatter(
            x=curve.contacted, y=curve[ranking], name=RANKINGS[ranking], mode="lines", line=line,
            hovertemplate="%{y:.0%}",
        )  # fmt: skip
    if size and size < len(test.users):
        x, y = size / len(test.users), test.came[MODEL][:size].sum() / test.actual
        figure.add_scatter(
            x=[x], y=[y], name=f"The best {size:,}", mode="markers", hoverinfo="skip",
            marker={"color": theme.ACCENT, "size": 13, "symbol": "diamond"},
        )  # fmt: skip
    return figure


def found_chart(test: BackTest, size: int) -> go.Figure:
    """First visits per 1,000 people on a list of this size, by how it was chosen."""
    found = test.found(size)
    figure = theme.figure(
        310, xaxis={"showgrid": False}, yaxis={"title": "First visits per 1,000 people"}, bargap=0.4, showlegend=False
    )
    return figure.add_bar(
        x=[f"<b>{row.per_1000:.0f}</b><br>{RANKINGS[row.ranking]}" for row in found.itertuples()], y=found.per_1000,
        marker_color=[theme.ACCENT, theme.NEUTRAL, theme.NEUTRAL], marker_opacity=[1, 0.5, 0.3],
        error_y=theme.interval(found.per_1000, found.low, found.high), hoverinfo="text",
        hovertext=[f"{row.per_1000:.0f} ({row.low:.0f} to {row.high:.0f})" for row in found.itertuples()],
    )  # fmt: skip
