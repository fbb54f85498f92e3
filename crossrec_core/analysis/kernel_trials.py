"""Held-out figures of several settings of the kernel model, on the same folds and the same users.

The folds are not those of `protocols`: these hide ratings and dislikes too, and can hide items.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from crossrec_core.analysis import protocols
from crossrec_core.analysis.comparison import Comparison, compare, interval
from crossrec_core.data import splits
from crossrec_core.data.log import Log
from crossrec_core.models.algebra import batches, best
from crossrec_core.models.kernel_fit import LEARNED, Fit, fit, graphs_on, observed
from crossrec_core.models.task import Task
from crossrec_core.work.errors import InputError, some
from crossrec_core.work.parallel import side_by_side

PROTOCOLS = (*protocols.PROTOCOLS, "new-items")
TOP = 50
MOST_SCORED = 4_000
RMSE_MARGIN = 0.002  # the share of the base below which a difference in RMSE is too small to matter

Hide = Callable[[Log, str], splits.Split]


@dataclass(frozen=True)
class Variant:
    method: str = LEARNED
    without: str = ""  # a graph's digest


@dataclass(frozen=True, eq=False)
class Contest:
    """Every variant's figure for every unit.

    The unit is the user, or under `new-items` the item, whose errors are not independent between its users.
    """

    measure: str
    figures: np.ndarray  # variants × units: the mean squared error, or recall
    pairs: np.ndarray  # hidden pairs per unit
    sampled: bool

    def level(self, variant: int) -> tuple[float, ...]:
        if self.measure != "rmse":
            return interval(self.figures[variant])
        return tuple(np.sqrt(np.maximum(interval(self.figures[variant], self.pairs), 0)))

    def gain(self, new: int, base: int, rivals: int) -> Comparison:
        if self.measure != "rmse":
            return compare(self.figures[new], self.figures[base], rivals=rivals)
        # A difference of mean squares, over the sum of their roots, is the difference of the roots.
        after, before = self.level(new)[0], self.level(base)[0]
        gains = (self.figures[base] - self.figures[new]) / ((after + before) or 1)
        levels = np.full(len(gains), before)
        return compare(levels + gains, levels, rivals=rivals, margin=RMSE_MARGIN, weights=self.pairs)


def check_protocol(protocol: str | None) -> None:
    if protocol not in (None, *PROTOCOLS):
        raise InputError(f'There is no protocol "{protocol}". Choose one of {some(PROTOCOLS)}.')


def contest(task: Task, rank: int | None, protocol: str, variants: Sequence[Variant]) -> Contest:
    unit = "item" if protocol == "new-items" else "user"
    hides, scored, sampled = _plan(task, protocol, unit)
    work = partial(_fold, task.on(task.log), rank, variants, unit, scored)
    totals = sum(side_by_side(work, hides, f"Testing the kernel model ({protocol})"), np.zeros((len(variants) + 1, 1)))
    totals = totals[:, totals[0] > 0]
    measure = f"recall@{TOP}" if task.log[task.target].rule.kind == "event" else "rmse"
    return Contest(measure, totals[1:] / totals[0], totals[0], sampled)


def _plan(task: Task, protocol: str, unit: str) -> tuple[list[Hide], np.ndarray, bool]:
    """The splits, the units to score, and whether those are a sample."""
    pairs, seed = observed(task.log[task.target]), task.settings.seed
    hides: list[Hide]
    if protocol == "later":
        if pairs.time.nunique() < 2:
            raise InputError(f'The protocol "later" needs times, and "{task.target}" has none that differ.')
        cutoff = pairs.time[pairs.time > pairs.time.min()].quantile(1 - 1 / splits.FOLDS, interpolation="lower")
        members, hides = np.unique(pairs["user"][pairs.time >= cutoff]), [partial(splits.hide_after, cutoff=cutoff)]
    elif protocol == "existing":
        members, parts = np.unique(pairs["user"]), splits.folds(np.arange(len(pairs)), seed)
        hides = [partial(splits.hide_pairs, pairs=pairs.iloc[part]) for part in parts if 0 < len(part) < len(pairs)]
    else:
        members = np.unique(pairs[unit])
        everyone, start = len(members), task.log.span(task.target).start * (unit == "item")
        if graphs := graphs_on(task, "item" if unit == "item" else "user"):
            members = members[np.any([graph.linked[members + start] for graph in graphs], axis=0)]
        parts = [part for part in splits.folds(members, seed) if 0 < len(part) < everyone]
        hides = [
            partial(splits.hide_items, items=part) if unit == "item" else partial(splits.hide_users, users=part)
            for part in parts
        ]
    # A large log has enough answers in its first folds.
    hides = hides[: -(-MOST_SCORED * splits.FOLDS // max(len(members), 1))]
    pool = np.concatenate(parts[: len(hides)]) if hides and protocol in ("newcomers", "new-items") else members
    scored = splits.sample(pool, MOST_SCORED, seed)
    return hides, scored, len(scored) < len(members)


def _fold(
    task: Task, rank: int | None, variants: Sequence[Variant], unit: str, scored: np.ndarray, hide: Hide
) -> np.ndarray:
    """For each scored unit: its hidden pairs, then each variant's squared errors or hits, summed."""
    split = hide(task.log, task.target)
    fold, answers = task.on(split.train), observed(split.hidden)
    answers = answers[np.isin(answers[unit], scored)]
    if len(answers):
        answers = answers[split.train[task.target].seen[answers["user"], answers["item"]] == 0]
    places = np.searchsorted(scored, answers[unit])
    totals = [np.bincount(places, minlength=len(scored))]
    for variant in variants:
        kept = zip(split.train.graphs, task.log.graphs, strict=True)
        log = replace(split.train, graphs=tuple(graph for graph, whole in kept if whole.digest != variant.without))
        model = fit(replace(fold, log=log), rank, variant.method)
        if split.hidden.rule.kind == "event":
            outcome = _found(fold, model, answers, unit)
        else:
            nodes = answers["item"].to_numpy() + log.span(task.target).start
            outcome = (model.predict(answers["user"].to_numpy(), nodes) - answers.value.to_numpy()) ** 2
        totals.append(np.bincount(places, outcome, len(scored)))
    return np.array(totals, float)


def _found(task: Task, model: Fit, answers: pd.DataFrame, unit: str) -> np.ndarray:
    """Which hidden likes are among their user's best items or, for new items, among their item's best users."""
    rows, columns = model.users.vectors[:-1], model.items.vectors[task.log.span(task.target)]
    seen, other = task.log[task.target].seen, "item"
    if unit == "item":
        rows, columns, seen, other = columns, rows, seen.T.tocsr(), "user"
    # Ids often rise with age or popularity, so ties must not fall by position.
    order = np.random.default_rng(task.settings.seed).permutation(len(columns))
    units, places = np.unique(answers[unit], return_inverse=True)
    lists = np.zeros((len(units), min(TOP, len(columns))), np.int64)
    for batch in batches(len(units), len(columns)):
        scores = rows[units[batch]] @ columns[order].T
        scores[seen[units[batch]][:, order].nonzero()] = -np.inf
        lists[batch] = best(scores, TOP)
    return (lists[places] == np.argsort(order)[answers[other]][:, None]).any(1)
