"""From scores to lists that can be sent: the one filter that every method and protocol passes through."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from crossrec_core.models.algebra import BATCH_CELLS, batches, best
from crossrec_core.models.popular import Popular
from crossrec_core.models.recommender import Recommender
from crossrec_core.models.task import People, Task, rows_of
from crossrec_core.models.twins import twins
from crossrec_core.work.errors import InputError, some
from crossrec_core.work.progress import report


@dataclass(frozen=True)
class Rules:
    """What may be listed."""

    allow: tuple[int, ...] | None = None  # item positions; None allows all
    block: tuple[int, ...] = ()
    max_per: tuple[tuple[str, int], ...] = ()  # (catalogue column, most items that share a value)
    active_within: float | None = None  # days


@dataclass(frozen=True, eq=False)
class Lists:
    items: np.ndarray  # people × top positions, best first, with -1 where a list has ended
    scores: np.ndarray
    served: np.ndarray  # False where the method did not know the person, who got bestsellers


class Filter:
    def __init__(self, task: Task, rules: Rules | None = None) -> None:
        self.task, self.rules = task, rules or Rules()
        self.twins = twins(task)
        self.caps = [(self._values(column), most) for column, most in self.rules.max_per]
        self.barred = self._barred()

    def seen(self, people: People, twins: Mapping[str, csr_array] | None = None) -> csr_array:
        """People × target items that are not theirs to be offered: their own, and twins of their own elsewhere."""

        def own(name: str) -> csr_array:
            return rows_of(self.task.log[name].seen, people.users) + people.likes[name]

        seen = own(self.task.target)
        if self.task.repeats:
            seen -= people.likes[self.task.target] * 2  # what they liked may return; what they disliked may not
            seen = seen.maximum(0)
        for name, pairs in (self.twins if twins is None else twins).items():
            seen += own(name) @ pairs
        return seen

    def lists(self, model: Recommender, people: People, top: int, seen: csr_array | None = None) -> Lists:
        served, popular = model.knows(people), Popular(self.task)

        def scores(rows: np.ndarray) -> np.ndarray:
            if served[rows].all():
                return model.scores(people[rows])
            block = popular.scores(people[rows])
            if served[rows].any():
                block[served[rows]] = model.scores(people[rows[served[rows]]])
            return block

        return Lists(*self.ranked(scores, self.seen(people) if seen is None else seen, top), served)

    def ranked(
        self, scores: Callable[[np.ndarray], np.ndarray], seen: csr_array, top: int, cells: int = BATCH_CELLS
    ) -> tuple[np.ndarray, np.ndarray]:
        """The lists and their scores, asking for the scores of a batch of rows at a time."""
        count, width = seen.shape
        items = np.full((count, min(top, width)), -1, np.int32)
        values = np.zeros(items.shape, np.float32)
        for rows in batches(count, width, cells):
            report()
            block = scores(rows)
            block[:, self.barred] = -np.inf
            block[seen[rows].nonzero()] = -np.inf
            items[rows] = self._capped(block, items.shape[1]) if self.caps else best(block, top)
            values[rows] = np.take_along_axis(block, items[rows], axis=1)
        return items, values

    def _capped(self, scores: np.ndarray, top: int, depth: int = 10) -> np.ndarray:
        """Walk down each ranking and pass over items whose value is used up; look deeper for lists left short."""
        ranking = best(scores, top * depth)
        lists, rows = np.full((len(scores), top), -1, np.int32), np.arange(len(scores))
        open_ = ranking >= 0
        caps = [(values[ranking], values, most) for values, most in self.caps]
        for place in range(top):
            first = open_.argmax(1)
            lists[:, place] = np.where(open_[rows, first], ranking[rows, first], -1)
            open_[rows, first] = False
            for ranked, values, most in caps:
                value = values[lists[:, place], None]
                open_ &= ~((ranked == value) & ((values[lists[:, : place + 1]] == value).sum(1, keepdims=True) >= most))
        short = (lists[:, -1] < 0) & (ranking[:, -1] >= 0)
        if short.any() and ranking.shape[1] < scores.shape[1]:
            lists[short] = self._capped(scores[short], top, depth * 10)
        return lists

    def _values(self, column: str) -> np.ndarray:
        """A code per item for its catalogue value. Items with a blank one share nothing."""
        items = self.task.log[self.task.target].items
        if column not in items:
            raise InputError(
                f'The catalogue has no column "{column}". It has {some(items.columns, 40)}; --items adds a catalogue.'
            )
        codes = pd.factorize(items[column].replace("", None))[0]
        return np.where(codes < 0, -1 - np.arange(len(codes)), codes)

    def _barred(self) -> np.ndarray:
        target, rules = self.task.log[self.task.target], self.rules
        positions = np.arange(len(target.items))
        target.require_likes()
        allowed = np.ones(len(positions), bool)
        days = rules.active_within
        for name, passed in {
            "The allow list": rules.allow is None or np.isin(positions, rules.allow),
            "The block list": ~np.isin(positions, rules.block),
            f"Keeping only items seen in the last {days or 0:g} days (--active-within)": days is None
            or np.isin(positions, target.events["item"][target.events.time >= self.task.log.since(days)]),
        }.items():
            allowed &= passed
            if not (allowed & (target.popularity > 0)).any() and not (allowed.any() and self.task.log.graphs):
                raise InputError(f'{name} leaves no item of "{target.name}" that anyone has liked.')
        return np.flatnonzero(~allowed)
