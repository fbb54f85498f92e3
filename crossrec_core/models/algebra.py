"""Small operations on rows that several models share."""

import numpy as np
from scipy.sparse import csr_array

BATCH_CELLS = 4_000_000  # the most entries of a dense people × items or people × users block
CACHED_CELLS = 1_000_000  # a block that is passed over several times should fit the processor's cache
POWER_STEPS = 3


def inverse(values: np.ndarray, power: float = 1.0) -> np.ndarray:
    """`values ** -power` in float32, with zero for zero."""
    positive = values > 0
    return np.where(positive, np.where(positive, values, 1).astype(np.float32) ** np.float32(-power), np.float32(0))


def scaled(matrix: csr_array, rows: np.ndarray | None = None, columns: np.ndarray | None = None) -> csr_array:
    data = matrix.data if rows is None else matrix.data * np.repeat(rows, np.diff(matrix.indptr))
    data = data if columns is None else data * columns[matrix.indices]
    return csr_array((data.astype(np.float32, copy=False), matrix.indices, matrix.indptr), matrix.shape)


def shares(matrix: csr_array) -> csr_array:
    """Rows that sum to one; empty rows stay empty."""
    return scaled(matrix, inverse(matrix.sum(1)))


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length one; zero rows stay zero."""
    return (vectors * inverse(np.linalg.norm(vectors, axis=1))[:, None]).astype(np.float32, copy=False)


def exact_unit(vectors: np.ndarray) -> np.ndarray:
    """Unit rows on a grid of 2⁻¹¹, on which float32 adds up their dot products without rounding.

    So a cosine is the same in whichever order BLAS adds, and a person's list does not depend on their batch.
    """
    return np.round(unit(vectors) * 2048) / 2048


def batches(count: int, width: int, cells: int = BATCH_CELLS) -> list[np.ndarray]:
    """Row numbers in batches whose dense block of this width stays small."""
    size = max(32, cells // max(width, 1))
    return [np.arange(start, min(start + size, count)) for start in range(0, count, size)]


def product(weights: csr_array, basis: csr_array) -> np.ndarray:
    """`weights @ basis`, dense and transposed."""
    people = np.repeat(np.arange(weights.shape[0]), np.diff(weights.indptr))
    return spread(basis, weights.shape[0], people, weights.indices, weights.data)


def spread(basis: csr_array, count: int, people: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Items × `count` people, from weights on (person, row of the basis) cells, which may repeat."""
    if basis.shape[0] > 2 * len(rows):
        touched, rows = np.unique(rows, return_inverse=True)
        basis = basis[touched]
    dense = np.zeros((basis.shape[0], count), np.float32)
    np.add.at(dense.ravel(), rows * np.intp(count) + people, weights.astype(np.float32, copy=False))
    return basis.T @ dense


def best(scores: np.ndarray, top: int) -> np.ndarray:
    """Each row's columns by falling score, ties by position, and -1 once only -inf is left."""
    top, tallest = min(top, scores.shape[1]), scores.max(0, initial=-np.inf)

    def floors(block: np.ndarray) -> np.ndarray:
        return np.maximum(np.partition(block, -top, axis=1)[:, -top, None], np.finfo(scores.dtype).min)

    # Most of a long tail is below every row's last place, which its tallest few columns already show.
    kept = np.arange(len(tallest))
    if len(tallest) > 16 * top:
        lowest = floors(np.ascontiguousarray(scores[:, np.argpartition(tallest, -4 * top)[-4 * top :]]))
        kept = np.flatnonzero(tallest >= min(lowest.min(initial=np.inf), np.partition(tallest, -top)[-top]))
    scores = np.ascontiguousarray(scores[:, kept])
    rows, columns = np.divmod(np.flatnonzero(scores >= floors(scores)), len(kept))
    order = np.lexsort((-scores[rows, columns], rows))
    place = np.arange(len(rows)) - np.searchsorted(rows, np.arange(len(scores)))[rows]
    lists = np.full((len(scores), top), -1, np.int32)
    lists[rows[place < top], place[place < top]] = kept[columns[order][place < top]]
    return lists


def among(lists: np.ndarray, matrix: csr_array) -> np.ndarray:
    """Which entries of each row's list are set in that row of the matrix."""
    if not lists.size:
        return np.zeros(lists.shape, bool)
    rows = np.repeat(np.arange(len(lists)), lists.shape[1])
    return (matrix[rows, lists.ravel()].reshape(lists.shape) > 0) & (lists >= 0)


def leading_vectors(matrix: csr_array, size: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The leading right singular vectors (columns × size) and values, by randomized subspace iteration.

    scikit-learn's version takes longer to import than a small study takes to fit.
    """
    matrix = matrix.astype(np.float32)
    basis = np.random.default_rng(seed).standard_normal((matrix.shape[0], min(size + 10, *matrix.shape)), np.float32)
    basis = matrix.T @ basis
    for _ in range(POWER_STEPS):
        basis = matrix.T @ (matrix @ _rotated(basis, basis)[0])
    basis = _rotated(basis, basis)[0]
    vectors, strengths = _rotated(basis, matrix @ basis)
    return (vectors * strengths)[:, :size], strengths[:size]


def _rotated(basis: np.ndarray, image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`basis` turned and scaled so that its image is orthonormal, and the image's singular values."""
    squares, turn = np.linalg.eigh((image := image.astype(float)).T @ image)
    strengths = np.sqrt(np.where(squares > 1e-12 * squares[-1], squares, 0))[::-1].astype(np.float32)
    return basis @ (turn[:, ::-1].astype(np.float32) * inverse(strengths)), strengths
