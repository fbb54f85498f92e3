"""One low-rank model of all domains joined, for the blend's second stage.

Weighted alternating least squares (Hu, Koren and Volinsky 2008), with one change that matters for newcomers: a person
with no history in the target says nothing about its items, instead of passing for someone who refused them all.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from crossrec_core.models.algebra import BATCH_CELLS, inverse, leading_vectors, scaled
from crossrec_core.work.progress import report
from crossrec_core.work.store import storable

RANK = 32
SWEEPS = 4
CONFIDENCE = 30  # of a like, against 1 for its absence
RIDGE = 100


@storable
@dataclass(frozen=True, eq=False)
class JointModel:
    """Columns are the target's items, then whatever else is known of a person."""

    columns: np.ndarray  # those in use
    vectors: np.ndarray  # columns × rank
    confidence: np.ndarray  # per column
    items: int
    typical: float  # entries in the mean row

    def people(self, rows: csr_array) -> np.ndarray:
        """Vectors for any rows, with no refit. In float64, so that the batch leaves no trace."""
        start = np.zeros((rows.shape[0], self.vectors.shape[1]))
        return self.solve_people(self.weighted(rows[:, self.columns]), self.vectors.astype(float), start, steps=8)

    def weighted(self, rows: csr_array) -> csr_array:
        """A like says less when its giver is busy or its item is a bestseller."""
        return scaled(rows, CONFIDENCE * inverse(np.diff(rows.indptr) / self.typical, 0.5), self.confidence)

    def solve_people(self, rows: csr_array, vectors: np.ndarray, start: np.ndarray, steps: int) -> np.ndarray:
        here, there = (part.T @ part for part in np.split(vectors, [self.items]))
        inside, outside = self.present(rows)
        return _solve(rows, vectors, start, lambda x, at: inside[at] * (x @ here) + outside[at] * (x @ there), steps)

    def present(self, rows: csr_array) -> tuple[np.ndarray, np.ndarray]:
        """Which rows have anything in the target, and which anything else."""
        inside = np.diff(rows[:, : self.items].indptr)
        return (inside > 0)[:, None], (np.diff(rows.indptr) > inside)[:, None]


def factorize(rows: csr_array, items: int, seed: int) -> JointModel:
    """Fit on rows of ones whose first `items` columns are the target's."""
    # Outside the target, a column with one fan ties nobody to anybody.
    used = np.flatnonzero((rows.sum(0) > 1) | (np.arange(rows.shape[1]) < items))
    rows = rows[:, used]
    rows, fans = rows[np.flatnonzero(np.diff(rows.indptr))], rows.sum(0)
    start, strengths = leading_vectors(rows, min(RANK, int(np.count_nonzero(fans)), rows.shape[0]), seed)
    vectors = start * np.sqrt(strengths)
    model = JointModel(used, vectors, inverse(fans / fans[fans > 0].mean(), 0.2), items, rows.nnz / rows.shape[0])
    by_person = model.weighted(rows)
    by_column, present = by_person.T.tocsr(), model.present(rows)
    people = np.zeros((rows.shape[0], len(strengths)), np.float32)
    for _ in range(SWEEPS):
        people = model.solve_people(by_person, vectors, people, steps=3)
        for part, among in zip((slice(items), slice(items, None)), present, strict=True):
            gram = (people * among).T @ people
            vectors[part] = _solve(by_column[part], people, vectors[part], lambda x, _, gram=gram: x @ gram, steps=3)  # type: ignore[misc]
    return model


def _solve(
    rows: csr_array, fixed: np.ndarray, start: np.ndarray, gram: Callable[[np.ndarray, slice], np.ndarray], steps: int
) -> np.ndarray:
    """Conjugate-gradient steps on every row's ridge regression, in blocks of about equally many entries."""
    size = BATCH_CELLS // 8 // fixed.shape[1]
    edges = np.unique([0, *np.searchsorted(rows.indptr, np.arange(size, rows.nnz, size)), rows.shape[0]])
    result = start.copy()
    for first, last in zip(edges[:-1], edges[1:], strict=True):  # noqa: RUF007
        report()
        at = slice(first, last)
        result[at] = _descend(rows[at], fixed, start[at], lambda x, at=at: gram(x, at), steps)  # type: ignore[misc]
    return result


def _descend(
    rows: csr_array, fixed: np.ndarray, x: np.ndarray, gram: Callable[[np.ndarray], np.ndarray], steps: int
) -> np.ndarray:
    counts, liked = np.diff(rows.indptr), fixed.take(rows.indices, axis=0)

    def gathered(values: np.ndarray) -> np.ndarray:
        return csr_array((values, rows.indices, rows.indptr), rows.shape) @ fixed

    def apply(x: np.ndarray) -> np.ndarray:
        return gram(x) + RIDGE * x + gathered(rows.data * np.einsum("ij,ij->i", np.repeat(x, counts, axis=0), liked))

    def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->i", a, b)[:, None] + 1e-20

    residual = gathered(rows.data + 1) - apply(x)
    direction, norm = residual, dot(residual, residual)
    for _ in range(steps):
        image = apply(direction)
        step = norm / dot(direction, image)
        x, residual = x + step * direction, residual - step * image
        norm, before = dot(residual, residual), norm
        direction = residual + norm / before * direction
    return x
