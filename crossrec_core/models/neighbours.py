"""Which of the target's users resemble a person, searched a block at a time."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array, vstack

from crossrec_core.models.algebra import CACHED_CELLS, batches, exact_unit, inverse, scaled
from crossrec_core.models.task import People

NEAREST = 150
GROUPS = 1024

Rows: TypeAlias = np.ndarray | csr_array


class Neighbours:
    """The nearest of `users` by the cosine of their features, weighted by its square.

    `features` describes the people who ask, and `members` the users to be found; they differ in the common space.
    Sparse features are like rows or links, in which rare columns count for more.
    """

    def __init__(
        self, users: People, features: Callable[[People], Rows], members: Callable[[People], Rows] | None = None
    ) -> None:
        self.users, self.features, self.members = users, features, members or features

    @cached_property
    def _index(self) -> tuple[np.ndarray, Rows, np.ndarray | None]:
        rows, rarity = self.members(self.users), None
        if isinstance(rows, csr_array):
            rarity = np.log1p(np.count_nonzero(np.diff(rows.indptr)) / np.maximum(rows.sum(0), 1))
        return *_directions(rows, rarity), rarity

    def __call__(self, people: People) -> csr_array:
        """People × users, with nobody their own neighbour."""
        members, index, rarity = self._index
        asking, queries = _directions(self.features(people), rarity)
        shape = len(people), len(self.users)
        if not len(members) or not len(asking):
            return csr_array(shape, dtype=np.float32)
        ids = self.users.users[members]
        own = np.minimum(np.searchsorted(ids, people.users[asking]), len(ids) - 1)
        present = ids[own] == people.users[asking]
        transposed = index.T.tocsr() if isinstance(index, csr_array) else index.T
        blocks = []
        for rows in batches(len(asking), len(members), CACHED_CELLS):
            cosines = queries[rows] @ transposed
            cosines = cosines if isinstance(cosines, np.ndarray) else cosines.toarray()
            cosines[np.flatnonzero(present[rows]), own[rows][present[rows]]] = 0
            blocks.append(_nearest(cosines))
        found = vstack(blocks, format="csr")
        starts = np.zeros(len(people) + 1, np.int32)
        starts[asking + 1] = np.diff(found.indptr)
        return csr_array((found.data, members[found.indices], np.cumsum(starts, dtype=np.int32)), shape)


def _directions(rows: Rows, rarity: np.ndarray | None) -> tuple[np.ndarray, Rows]:
    """Which rows are not empty, and those rows at unit length."""
    if isinstance(rows, np.ndarray):
        known = np.flatnonzero(rows.any(axis=1)).astype(np.int32)
        return known, exact_unit(rows[known])
    known = np.flatnonzero(np.diff(rows.indptr)).astype(np.int32)
    rows = scaled(rows[known], columns=rarity)
    return known, scaled(rows, inverse(rows.power(2).sum(1), 0.5))


def _nearest(cosines: np.ndarray) -> csr_array:
    """Users tied with the last of the nearest all count, so that the order of ids decides nothing."""
    count, width = cosines.shape
    # Among many users, the best of each of some groups give a floor that lets in a few more, at a fraction of the cost.
    leaders = (
        cosines[:, : width // GROUPS * GROUPS].reshape(count, -1, GROUPS).max(1) if width > 8 * GROUPS else cosines
    )
    place = max(leaders.shape[1] - NEAREST, 0)
    floor = np.maximum(np.partition(leaders, place, axis=1)[:, place, None], np.float32(1e-6))
    cells = np.flatnonzero(cosines >= floor)
    starts = np.searchsorted(cells, np.arange(count + 1) * width).astype(np.int32)
    return csr_array((cosines.ravel()[cells] ** 2, (cells % width).astype(np.int32), starts), cosines.shape)
