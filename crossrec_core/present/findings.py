"""A study's findings: the questions that the Findings page and the report answer, with their evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from crossrec_core.analysis.correlation import NO_USERS, STRENGTHS, TOO_FEW
from crossrec_core.analysis.selection import Selection
from crossrec_core.data.log import Log
from crossrec_core.present import (
    audience,
    correlation,
    evaluation,
    evaluation_charts,
    kernels,
    lists,
    selection,
    selection_charts,
)
from crossrec_core.present.forest import forest
from crossrec_core.present.glossary import QUESTIONS
from crossrec_core.study.study import Study
from crossrec_core.work.errors import InputError

Sources = tuple[str, ...]

MOST_IN_SUMMARY = 6  # rows of a summary's picture
EXAMPLES, EXAMPLE_ITEMS = 3, 3


@dataclass(frozen=True, eq=False)
class Finding:
    sentence: str
    outlook: str = ""  # the back-test, or a warning: never to be shown apart from the sentence
    notes: Sequence[str] = ()
    charts: Sequence[Callable[[], go.Figure]] = ()  # for the report, so drawn on request
    summary: go.Figure | None = None  # a small picture, for the page
    table: pd.DataFrame | None = None  # in words, with no user id
    how: str = ""
    legend: str = ""  # how to read the small picture
    example: pd.DataFrame | None = None  # a few rows in words, for the page
    answered: bool = True  # if not, the sentence says why


def _audience(study: Study, target: str, sources: Sources) -> Finding:
    found = study.forecast(target, sources)
    test, size = found.back_test, audience.usual_size(found)
    return Finding(
        audience.finding(found, target, None), "This tells who will come, not whom a message would persuade.",
        audience.doubts(found), [partial(audience.gains_chart, test, size)] if test else [],
        audience.found_chart(test, size).update_layout(height=240) if test else None, how=audience.METHOD,
    )  # fmt: skip


def _correlations(study: Study, target: str, sources: Sources) -> Finding:
    found = study.correlations(tuple(sorted((target, *sources))))
    pairs = correlation.ranked(found.table, target)
    own = pairs[(pairs.domain_a == target) & ~pairs.remark.isin([NO_USERS, TOO_FEW])].head(MOST_IN_SUMMARY)
    related = own.remark.isin(STRENGTHS.values())
    dated = [note for name in own.domain_b[related][:1] for note in correlation.pair_notes(study.pair(target, name))]
    rows = own.assign(label=own.domain_b, gain=own.held_out.round(2), verdict=np.where(related, "", "unclear"))
    return Finding(
        correlation.finding(found.table, target),
        f"The link to {own.domain_b[related].iloc[0]} may partly reflect when people were active, not their taste."
        if dated else "",
        [*dated, *found.notes, "Grey cells show no clear relation."],
        [partial(correlation.heatmap, found.table, target)],
        forest(rows, f"Correlation with {target}", scale=1, digits=2) if len(rows) else None, how=correlation.METHOD,
    )  # fmt: skip


def _lists(study: Study, target: str, sources: Sources) -> Finding:
    log = study.log
    _, people = lists.crowd(log, target, study.settings.seed)
    found = study.lists(target, sources, users=tuple(people))
    shown = lists.telling(log, people, sources or [target])[:EXAMPLES]
    rows = found.table[found.table.user.isin(shown) & (found.table["rank"] <= EXAMPLE_ITEMS)]
    letters = rows.user.map(dict(zip(rows.user.unique(), "ABC", strict=False))).where(rows["rank"] == 1, "")
    table = pd.DataFrame({"Person": letters, "Item": rows.title, "Why": rows.because})
    notes = ["The examples were picked for a history of readable length, not for how good their lists are."]
    notes += lists.untitled(rows)
    summary = None if found.table.empty else lists.overlap_chart(found)
    first = lists.reasons_table(rows[rows.user.isin(rows.user[:1])]).rename(columns={"Item": "One person's list"})
    return Finding(
        lists.finding(found, target), notes=notes, summary=summary, table=table, how=lists.METHOD,
        example=first if len(first) else None,
    )  # fmt: skip


def _evaluation(study: Study, target: str, sources: Sources) -> Finding:
    found = study.evaluation(target, sources)
    test = evaluation.back_tested(study, target, sources, existing=found.protocol == "existing", method=found.leader)
    table = next(iter(found.groups.values()))
    return Finding(
        evaluation.finding(found, test), evaluation.expectation(test), evaluation.notes(found, test, sources),
        [partial(evaluation_charts.gains_chart, found)], evaluation_charts.leader_chart(found, test),
        evaluation_charts.readable(table).drop(columns=["Gain", "Verdict"]), evaluation.METHOD,
        f"Measured on hidden likes in {target}, with lists of {found.top} items.",
    )  # fmt: skip


def _graphs(study: Study, target: str, sources: Sources) -> Finding:
    found = study.kernel_weights(target)
    notes, charts = [kernels.how_tested(found), *found.notes], [partial(kernels.gains_chart, found)]
    return Finding(kernels.finding(found), notes=notes, charts=charts, summary=charts[0](), how=kernels.METHOD)


def _selection(study: Study, target: str, sources: Sources) -> Finding:
    """Every other domain is tried, whichever sources are chosen."""
    found = study.selection(target)
    charts = [partial(selection_charts.gains_chart, found)]
    if found.table.dropna(subset=["gain", "correlation"]).shape[0] > 1:
        charts.append(partial(selection_charts.correlation_chart, found))
    legend = f"What taste in each domain adds by itself, in lists of {found.top}."
    if found.combination and found.combination.added:
        legend += " The advice also counts who is active there, and when."
    if len(found.candidates) > MOST_IN_SUMMARY:
        legend += f" Shown are the best {MOST_IN_SUMMARY} of {len(found.candidates)}."
    return Finding(
        selection.advice(found), selection.expectation(found),
        [selection.TWO_GAINS, *selection.remarks(found), *found.notes], charts,
        selection_summary(found),
        selection_charts.readable(found).drop(columns=["Gain", "Verdict"]), selection.METHOD, legend,
    )  # fmt: skip


def selection_summary(found: Selection) -> go.Figure:
    return selection_charts.gains_chart(found, most=MOST_IN_SUMMARY)


_ANSWERS = {
    "correlations": _correlations, "domain_selection": _selection, "evaluation": _evaluation, "audience": _audience,
    "kernel_weights": _graphs, "recommendations": _lists,
}  # fmt: skip


def lacking(log: Log) -> dict[str, Finding]:
    """The questions that this log plainly cannot answer, each with what to bring."""
    needs = {}
    if log.period is None:
        needs["audience"] = (
            "An audience needs times, since it is learned from when people first came. Bring a log with a date or "
            "time for each event."
        )
    if len(log.domains) < 2:
        needs |= dict.fromkeys(
            ("correlations", "domain_selection"),
            "This log has one domain. Bring a second one that shares users with it: a domain column in the log or "
            "its catalogue, or one file a domain.",
        )
    if not log.graphs:
        needs["kernel_weights"] = (
            "This log has no graph. Bring a file of links, with two ids a row (friends, followers, related "
            "products), or a file of tags, with an id and a tag a row."
        )
    return {page: Finding(needs[page], answered=False) for page in QUESTIONS if page in needs}


def answer(study: Study, target: str, sources: Sources, page: str) -> Finding:
    try:
        return lacking(study.log).get(page) or _ANSWERS[page](study, target, sources)
    except InputError as error:
        return Finding(str(error), answered=False)


def gather(study: Study, target: str, sources: Sources) -> dict[str, Finding]:
    """Every finding, by its page, in the order of reading."""
    return {page: answer(study, target, sources, page) for page in QUESTIONS}


def lead(found: dict[str, Finding]) -> str | None:
    """The page whose finding is the advice to open with, once there is one."""
    for page in ("domain_selection", "evaluation"):
        if page not in found:
            return None
        if found[page].answered:
            return page
    return None
