"""Which domains to combine: each candidate as a source and as a bridge, and the best combination."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd

from crossrec_core.analysis.bench import Sources
from crossrec_core.analysis.combination import Combination, combine
from crossrec_core.analysis.comparison import MIN_USERS, compare, interval
from crossrec_core.analysis.correlation import correlation
from crossrec_core.analysis.evaluation import length_note
from crossrec_core.analysis.outcome import twin_note
from crossrec_core.analysis.trials import Trials
from crossrec_core.models.embedding import embeddings
from crossrec_core.models.task import Task
from crossrec_core.work.errors import InputError
from crossrec_core.work.progress import report
from crossrec_core.work.store import storable

COLUMNS = [
    "candidate", "role", "gain", "low", "high", "verdict", "correlation", "shared_users", "reach", "detectable",
    "base", "recall", "recall_low", "recall_high", "users", "remark",
]  # fmt: skip


@storable
@dataclass(frozen=True, eq=False)
class Selection:
    target: str
    base: Sources
    top: int
    protocol: str
    candidates: Sources
    table: pd.DataFrame  # COLUMNS; sources before bridges, the largest gain first
    notes: tuple[str, ...]
    combination: Combination | None = None  # None while the work is unfinished, or if it was not asked for
    correlations: pd.DataFrame | None = None  # candidate, domain (the target or a base one), held_out, in_sample


def select(trials: Trials, base: Sources, advice: bool = True) -> Selection:
    """`trials.task` has every other domain as a source. Progress carries the selection so far."""
    return trials.task.store.get(("selection", *trials.key, base, advice), lambda: _select(trials, base, advice))


def overview(trials: Sequence[Trials]) -> pd.DataFrame:
    """Every source's gain for every target, from an empty base, with intervals widened over all the cells.

    Progress carries the table so far.
    """
    tables: list[pd.DataFrame] = []
    for one in trials:
        try:  # on a copy, whose folds go before the next are built
            rows = list(_rows(replace(one), (), "source", len(trials)))
        except InputError as error:
            rows = [_unclear(one.task, name, "source", str(error)) for name in one.task.sources]
        tables.append(_table(rows).assign(target=one.task.target))
        table = pd.concat(tables, ignore_index=True)
        report("Trying every target", len(tables), len(trials), partial=table)
    return table


def _select(trials: Trials, base: Sources, advice: bool) -> Selection:
    task = trials.task
    candidates = _candidates(task, base)
    if not candidates:
        raise InputError(
            f'There is no domain left to try for "{task.target}". Selection needs a log with a second domain that '
            "shares users with it and is not in the base: a domain column, or one file a domain."
        )
    notes = (*trials.plan.notes, *twin_note(task), *length_note(task, trials.top))
    result = Selection(task.target, base, trials.top, trials.protocol, candidates, _table([]), notes)
    rows: list[dict[str, object]] = []

    def add(role: str) -> Selection:
        for done, row in enumerate(_rows(trials, base, role), 1):
            rows.append(row)
            report(f"Trying each domain as a {role}", done, len(candidates), replace(result, table=_table(rows)))
        return replace(result, table=_table(rows))

    result = add("source")
    if advice:
        result = replace(
            result, combination=combine(trials, base, [name for name in candidates if _testable(task, name)])
        )
        report("Measuring the correlations", partial=result)
    embeddings(task, "word2vec")
    pairs = [(name, other, correlation(task, name, other)) for name in candidates for other in (task.target, *base)]
    correlations = pd.DataFrame(
        [(name, other, found.held_out, found.in_sample) for name, other, found in pairs],
        columns=["candidate", "domain", "held_out", "in_sample"],
    )
    result = add("bridge") if base else result
    highest = correlations.groupby("candidate").held_out.max()
    table = result.table.assign(correlation=result.table.candidate.map(highest))
    return replace(result, table=table, correlations=correlations)


def _rows(trials: Trials, base: Sources, role: str, targets: int = 1) -> Iterator[dict[str, object]]:
    task = trials.task
    candidates = _candidates(task, base)
    tried = [name for name in candidates if _testable(task, name)]
    for name in candidates:
        if name not in tried:
            remark = f"Too few shared users: {_shared(task, name)}, where a verdict needs {MIN_USERS}."
            yield _unclear(task, name, role, remark)
    recalls = trials.recalls(role, base, tried)
    before = next(recalls)
    for after, name in zip(recalls, tried, strict=True):
        row = asdict(compare(after, before, rivals=len(tried) * (2 if base else 1) * targets))
        row |= dict(zip(("recall", "recall_low", "recall_high"), interval(after), strict=True))
        yield _unclear(task, name, role, "") | row


def _candidates(task: Task, base: Sources) -> Sources:
    """The likeliest to matter come first."""
    return tuple(sorted((name for name in task.sources if name not in base), key=lambda name: -_shared(task, name)))


def _shared(task: Task, name: str) -> int:
    return len(task.log[name].shared(task.log[task.target]))


def _testable(task: Task, name: str) -> bool:
    return _shared(task, name) >= MIN_USERS


def _unclear(task: Task, name: str, role: str, remark: str) -> dict[str, object]:
    reach = int(np.sum((task.log[name].activity > 0) & task.log.newcomers(task.target)))
    row = {"candidate": name, "role": role, "verdict": "unclear", "shared_users": _shared(task, name), "remark": remark}
    return row | {"reach": reach if role == "source" else 0}


def _table(rows: list[dict[str, object]]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.sort_values(["role", "gain", "candidate"], ascending=[False, False, True], ignore_index=True)
