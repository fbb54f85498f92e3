"""Small operations on rows that several models share."""

import numpy as np
from scipy.sparse import csr_array

BATCH_CELLS = 4_000_000  # the most entries of a dense people × items or people × users block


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


def batches(count: int, width: int) -> list[np.ndarray]:
    """Row numbers in batches whose dense block of this width stays small."""
    size = max(16, BATCH_CELLS // max(width, 1))
    return [np.arange(start, min(start + size, count)) for start in range(0, count, size)]


def best(scores: np.ndarray, top: int) -> np.ndarray:
    """Each row's columns by falling score, ties by position, and -1 once only -inf is left."""
    top = min(top, scores.shape[1])
    floor = np.partition(scores, -top, axis=1)[:, -top, None]
    rows, columns = np.divmod(np.flatnonzero(scores >= np.maximum(floor, np.finfo(scores.dtype).min)), scores.shape[1])
    order = np.lexsort((-scores[rows, columns], rows))
    place = np.arange(len(rows)) - np.searchsorted(rows, np.arange(len(scores)))[rows]
    lists = np.full((len(scores), top), -1, np.int32)
    lists[rows[place < top], place[place < top]] = columns[order][place < top]
    return lists


def leading_vectors(matrix: csr_array, size: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The leading right singular vectors (columns × size) and values, by randomized SVD."""
    from sklearn.utils.extmath import randomized_svd

    _, strengths, vectors = randomized_svd(matrix, size, n_iter=3, random_state=seed)
    return vectors.T, strengths
