"""Which method to use and what it is worth, in sentences."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from crossrec_core.analysis.evaluation import Evaluation
from crossrec_core.present import gains
from crossrec_core.study.study import Study
from crossrec_core.work.errors import InputError

PROTOCOLS = {"newcomers": "Newcomers", "existing": "Existing users", "later": "Back-test"}
GROUPS = {"newcomers": "newcomers", "existing": "existing users"}
BASELINES = {"popular": "bestsellers", "trending": "recent bestsellers", "buy-again": "the buy-again list"}
METHOD = (
    "Some likes are hidden before anything is fitted, and every method ranks the whole catalogue for the same people. "
    "Someone whom a method cannot serve gets bestsellers and still counts. A gain is the mean of the differences, "
    "person by person, and its interval is widened for the number of methods compared. The figures tell how well a "
    "list foresees what people liked, not how many more sales showing it would bring: only a live test tells that."
)


def spoken(method: str) -> str:
    """A method's name inside a sentence."""
    return BASELINES.get(method, "the blend" if method == "blend" else f"the {method} method")


def finding(evaluation: Evaluation, back_test: Evaluation | str | None = None) -> str:
    """Which method to use, for each group. One that its back-test contradicts is only said to lead."""
    return " ".join(_group_finding(evaluation, group, not contradicts(back_test)) for group in evaluation.groups)


def back_tested(study: Study, target: str, sources: tuple[str, ...], **options: Any) -> Evaluation | str:
    """The back-test, or a sentence on why there is none. Options are those of `Study.back_test`."""
    try:
        return study.back_test(target, sources, **options)
    except InputError as error:
        timed = study.log[target].events.time.notna().any()
        why = str(error) if timed else f"The events in {target} have no times."
        return f"There is no back-test. {why} Hidden likes can flatter, so the real gain may be smaller."


def tested(back_test: Evaluation) -> pd.Series:
    """The row of the method that a back-test was made for."""
    table = next(iter(back_test.groups.values()))
    ranks = table.method.isin(BASELINES).astype(int) + (table.method == "popular") + table.gain.isna()
    return table.loc[ranks.idxmin()]


def expectation(back_test: Evaluation | str) -> str:
    if isinstance(back_test, str):
        return back_test
    (group, table), row = next(iter(back_test.groups.items())), tested(back_test)
    people = f"{row.users:,} {'real first-time' if group == 'newcomers' else 'existing'} users"
    if row.method == back_test.baseline:
        found = f"{gains.points(row.recall)} of every 100 liked items in {back_test.target}"
        return f"In a back-test on {people}, {spoken(row.method)} found {found}."
    lead = {"helps": "The gain to expect", "unclear": "Do not count on a gain", "hurts": "Expect a loss"}[row.verdict]
    return (
        f"{lead}: in a back-test on {people}, {spoken(row.method)} found {_more(row, back_test.target)} "
        f"than {spoken(back_test.baseline)}.{_trending(table, row)}"
    )


def contradicts(back_test: Evaluation | str | None) -> bool:
    """Whether the back-test shows no clear gain, or a baseline that does better."""
    if not isinstance(back_test, Evaluation):
        return False
    row = tested(back_test)
    return bool(row.verdict != "helps" or row.recall < next(iter(back_test.groups.values())).recall.max())


def notes(evaluation: Evaluation, back_test: Evaluation | str | None, sources: Sequence[str]) -> list[str]:
    used = [f"Besides {evaluation.target} itself, the methods draw on {gains.listed(sources, 6)}."] if sources else []
    later = back_test.notes if isinstance(back_test, Evaluation) else ()
    scored = [_scored(evaluation, group) for group in evaluation.groups]
    return list(dict.fromkeys([*scored, *used, *evaluation.notes, *later]))


def _group_finding(evaluation: Evaluation, group: str, firm: bool) -> str:
    table, baseline = evaluation.groups[group], spoken(evaluation.baseline)
    level, rivals = gains.points(_row(table, evaluation.baseline).recall), table[table.method != evaluation.baseline]
    lists = f"in lists of {evaluation.top}"
    if not (rivals.verdict == "helps").any():
        sentence = (
            f"For {GROUPS[group]}, no method clearly beats {baseline}, at {level} of every 100 liked items in "
            f"{evaluation.target} found {lists}."
        )
        if len(rivals):
            sentence += f" The best of the rest, {spoken(rivals.method.iloc[0])}, came to {_more(rivals.iloc[0])}."
        return sentence
    best = rivals[rivals.verdict == "helps"].iloc[0]
    finds = "they find" if best.method in ("popular", "trending") else "it finds"
    advice = f"use {spoken(best.method)}" if firm else f"the lead goes to {spoken(best.method)}, on hidden likes only"
    sentence = (
        f"For {GROUPS[group]}, {advice}: {finds} {_more(best, evaluation.target)} than {baseline}, "
        f"{gains.points(best.recall)} against {level} {lists}."
    )
    return sentence + (_trending(table, best) if evaluation.protocol == "later" else "")


def _scored(evaluation: Evaluation, group: str) -> str:
    """Whom the figures are about, and what they become for real newcomers."""
    table = evaluation.groups[group]
    if evaluation.protocol != "newcomers":
        return f"Scored on {table.users.iloc[0]:,} {GROUPS[group]}."
    sentence = (
        f"Scored on {table.users.iloc[0]:,} users of {evaluation.target} whose history there was hidden, as stand-ins "
        "for newcomers."
    )
    if "reweighted" in table:
        best, plain = table.iloc[0], _row(table, evaluation.baseline)
        against = f" and {spoken(plain.method)} {gains.points(plain.reweighted)}" if best.method != plain.method else ""
        sentence += (
            f" Reweighted to the activity of the real newcomers, {spoken(best.method)} would find "
            f"{gains.points(best.reweighted)} of every 100{against}."
        )
    return sentence


def _trending(table: pd.DataFrame, row: pd.Series) -> str:
    """What recent bestsellers achieve is no credit to a personal method."""
    if row.method in BASELINES or "trending" not in set(table.method):
        return ""
    recent, opening = _row(table, "trending"), " Recent bestsellers, which need no personal data,"
    if recent.recall >= row.recall:
        found = f"{gains.points(recent.recall)} found of every 100, against {gains.points(row.recall)}"
        return f"{opening} did as well or better: {found}."
    if recent.gain > 0 and (recent.verdict == "helps" or recent.gain >= row.gain / 2):
        return f"{opening} gain {gains.points(recent.gain)} by themselves."
    return ""


def _row(table: pd.DataFrame, method: str) -> pd.Series:
    return table[table.method == method].iloc[0]


def _more(row: pd.Series, target: str | None = None) -> str:
    return gains.more(row.gain, row.gain_low, row.gain_high, target)
