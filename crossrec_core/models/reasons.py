"""Finds the person's own items behind a listed item."""

from collections.abc import Callable, Sequence

import numpy as np

from crossrec_core.models.algebra import BATCH_CELLS, batches
from crossrec_core.models.recommender import Reason
from crossrec_core.models.task import People

OVERALL = Reason("Fits this person's taste as a whole")

Ties = Callable[[str, np.ndarray], np.ndarray]  # a domain and target items → those × the domain's items, how close


def behind(
    reason: Reason, people: People, domains: Sequence[str], ties: Ties, rows: np.ndarray, listed: np.ndarray
) -> list[Reason]:
    """For each (row, listed item), the reason with the two own items closest to it, from the closest domain."""
    strongest, where = np.zeros(len(rows)), np.full(len(rows), -1)
    own = np.full((len(rows), 2), -1)
    for number, name in enumerate(domains):
        likes = people.likes[name]
        counts = np.diff(likes.indptr)[rows]
        distinct = np.unique(listed[counts > 0])
        for block in (distinct[part] for part in batches(len(distinct), likes.shape[1])):
            closeness, asked = ties(name, block), np.flatnonzero(np.isin(listed, block) & (counts > 0))
            for at in np.array_split(asked, min(len(asked), 1 + counts[asked].sum() // BATCH_CELLS)):
                theirs = likes[rows[at]]
                values = closeness[np.repeat(np.searchsorted(block, listed[at]), counts[at]), theirs.indices]
                (top, first), (runner_up, second) = (_take_largest(values, theirs.indptr) for _ in range(2))
                items = np.column_stack([theirs.indices[first], np.where(runner_up > 0, theirs.indices[second], -1)])
                better = top > strongest[at]
                strongest[at[better]], where[at[better]], own[at[better]] = top[better], number, items[better]
    return [
        OVERALL
        if number < 0
        else Reason(reason.wording, reason.name or domains[number], tuple((domains[number], i) for i in pair if i >= 0))
        for number, pair in zip(where.tolist(), own.tolist(), strict=True)
    ]


def _take_largest(values: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The largest of each run of values and its place, which is then struck out."""
    largest = np.maximum.reduceat(values, starts[:-1])
    places = np.flatnonzero(values == np.repeat(largest, np.diff(starts)))
    places = places[np.searchsorted(places, starts[:-1])]
    values[places] = -np.inf
    return largest, places
