"""The methods side by side, in pictures and as a table to read."""

import pandas as pd
import plotly.graph_objects as go

from crossrec_core.analysis.evaluation import Evaluation
from crossrec_core.present import gains, theme
from crossrec_core.present.bars import bars
from crossrec_core.present.evaluation import BASELINES, spoken, tested
from crossrec_core.present.forest import forest
from crossrec_core.present.lists import method_name

FOUND = "Found of every 100 liked items"


def gains_chart(evaluation: Evaluation, group: str | None = None) -> go.Figure:
    """Each method's gain over the baseline; by default in the first group."""
    table = evaluation.groups[group or next(iter(evaluation.groups))]
    table = table[table.method != evaluation.baseline]
    return _forest(table.assign(label=table.method.map(method_name)), evaluation.baseline)


def leader_chart(evaluation: Evaluation, back_test: Evaluation | str) -> go.Figure:
    """The leading method's gain on hidden likes above that in its back-test. With no back-test, every method's."""
    if isinstance(back_test, str):
        return gains_chart(evaluation)
    table = next(iter(evaluation.groups.values()))
    rows = pd.DataFrame([table[table.method == evaluation.leader].iloc[0], tested(back_test)])
    return _forest(rows.assign(label=["Hidden likes", "Back-test"]), evaluation.baseline)


def activity_chart(evaluation: Evaluation, group: str, method: str) -> go.Figure:
    """A method beside the baseline, by how many likes of a person were known."""
    bands = evaluation.by_activity[evaluation.by_activity.group == group]
    figure = theme.figure(
        280, xaxis={"title": "Likes known of a person", "type": "category"}, yaxis={"title": FOUND}, bargap=0.3
    )
    for name, colour in {method: theme.ACCENT, evaluation.baseline: theme.NEUTRAL}.items():
        rows = bands[bands.method == name]
        figure.add_bar(
            x=[f"{row.likes}<br>{row.users:,} people" for row in rows.itertuples()], y=100 * rows.recall,
            name=method_name(name), marker_color=colour, marker_opacity=1 if name == method else 0.45, hoverinfo="text",
            error_y=theme.interval(100 * rows.recall, 100 * rows.low, 100 * rows.high),
            hovertext=gains.figures(rows, "recall"),
        )  # fmt: skip
    return figure


def variety_chart(evaluation: Evaluation, group: str) -> go.Figure:
    """How much of the catalogue each method's lists reach."""
    table = evaluation.groups[group]
    figures = [f"{row.coverage:.1%} · novelty {row.novelty:.1f}" for row in table.itertuples()]
    colours = [theme.NEUTRAL if method in BASELINES else theme.ACCENT for method in table.method]
    return bars(table.method.map(method_name), table.coverage, figures, colours)


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """A group's table in words, under the glossary's terms. Recall and gain are per 100 liked items."""
    rows = list(table.itertuples())
    columns = {
        "Method": [method_name(row.method) for row in rows],
        "Recall": gains.figures(table, "recall"),
        "Gain": ["" if pd.isna(row.gain) else gains.figure(row.gain, row.gain_low, row.gain_high) for row in rows],
        "Verdict": table.verdict.fillna("baseline").tolist(),
        **({"Reweighted": table.reweighted.map(gains.points).tolist()} if "reweighted" in table else {}),
        "NDCG": [f"{row.ndcg:.3f} ({row.ndcg_low:.3f} to {row.ndcg_high:.3f})" for row in rows],
        "Coverage": [f"{row.coverage:.1%}" for row in rows],
        "Novelty": [f"{row.novelty:.1f}" for row in rows],
    }
    return pd.DataFrame(columns, index=table.index)


def _forest(rows: pd.DataFrame, baseline: str) -> go.Figure:
    return forest(
        rows.assign(low=rows.gain_low, high=rows.gain_high), f"Gain over {spoken(baseline)}, per 100 liked items"
    )
