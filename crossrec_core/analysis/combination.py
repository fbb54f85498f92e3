"""The best combination by forward selection, measured on users who took no part in choosing it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from crossrec_core.analysis.bench import Bench, Sources
from crossrec_core.analysis.comparison import Comparison, compare
from crossrec_core.analysis.trials import Trials
from crossrec_core.work.errors import InputError, some
from crossrec_core.work.parallel import side_by_side
from crossrec_core.work.store import storable

CHOOSING = 0.6  # the share of users who choose; the rest measure


@storable
@dataclass(frozen=True)
class Combination:
    added: Sources  # in the order chosen
    gain: Comparison | None = None  # of the whole blend with them, over the base alone
    back_test: Comparison | None = None
    against_trending: bool = False  # recent bestsellers did better than the base, so the back-test is against them
    no_back_test: str = ""  # why a log with times has none


def combine(trials: Trials, base: Sources, candidates: Sequence[str]) -> Combination:
    benches, log = trials.benches, trials.task.log
    random, later, why_not = np.random.default_rng(trials.task.settings.seed), replace(trials, protocol="later"), ""
    try:
        ahead = [fold.users for fold in later.plan.folds] if log.period and trials.protocol == "newcomers" else []
    except InputError as error:
        ahead, why_not = [], str(error)
    # Whole folds measure where they can, so that few need the full fit. Those to be back-tested do not choose either.
    measures, chooses = [], []
    for fold, bench in enumerate(benches):
        users = bench.trial.people.users
        measures.append(fold + random.random(len(users)) >= CHOOSING * len(benches))
        chooses.append(~measures[-1] & ~np.isin(users, np.concatenate([[], *ahead])))
    added = _forward(trials, base, candidates, chooses)
    if not added:
        return Combination(())
    chosen = tuple(sorted((*base, *added)))
    work = [(bench, np.flatnonzero(mask)) for bench, mask in zip(benches, measures, strict=True) if mask.any()]
    gain = compare(*_in_full(work, [("blend", chosen), ("blend", base)], "Measuring the combination"))
    if ahead and (undated := [name for name in chosen if log[name].events.time.isna().all()]):
        ahead, why_not = [], f"There are no times in {some(undated)}."
    if not ahead:
        return Combination(added, gain, no_back_test=why_not)
    try:
        work = [(bench, np.arange(len(bench.trial.people))) for bench in later.benches]
    except InputError as error:
        return Combination(added, gain, no_back_test=str(error))
    after, before, recent = _in_full(work, [("blend", chosen), ("blend", base), ("trending", ())], "Back-testing it")
    # Recent bestsellers need no source, so what they achieve is never credited to one.
    trending = bool(recent.mean() > before.mean())
    return Combination(added, gain, compare(after, recent if trending else before), trending)


def _forward(trials: Trials, base: Sources, candidates: Sequence[str], chooses: list[np.ndarray]) -> Sources:
    """Add the best candidate while it helps. A gain shrinks as others join, so only the leader is measured afresh."""
    mask = np.concatenate(chooses)
    now, *singles = (recall[mask] for recall in trials.recalls("source", base, candidates))
    added: Sources = ()
    latest = {name: (added, recall, compare(recall, now)) for name, recall in zip(candidates, singles, strict=True)}
    work = [(bench, rows) for bench, rows in zip(trials.benches, chooses, strict=True) if rows.any()]
    while latest := {name: entry for name, entry in latest.items() if entry[2].verdict == "helps"}:
        leader = max(latest, key=lambda name: latest[name][2].gain)
        if latest[leader][0] == added:
            added, now = (*added, leader), latest.pop(leader)[1]
        else:
            sources = tuple(sorted((*base, *added, leader)))
            recall = np.concatenate(list(side_by_side(partial(_mixed, sources), work, "Choosing the combination")))
            latest[leader] = added, recall, compare(recall, now)
    return added


def _mixed(sources: Sources, work: tuple[Bench, np.ndarray]) -> np.ndarray:
    return work[0].mixed(sources)[work[1]]


def _in_full(work: list[tuple[Bench, np.ndarray]], sides: list[tuple[str, Sources]], text: str) -> list[np.ndarray]:
    """For each method and its sources, the recall of these rows of these folds."""
    tasks = [(bench, method, sources, rows) for method, sources in sides for bench, rows in work]
    return np.split(np.concatenate([np.zeros(0), *side_by_side(_one_in_full, tasks, text)]), len(sides))


def _one_in_full(work: tuple[Bench, str, Sources, np.ndarray]) -> np.ndarray:
    return work[0].in_full(*work[1:])
