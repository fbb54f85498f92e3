"""Per-user quality of lists. A list is a row of item positions, best first, with -1 where it has ended."""

import numpy as np
from scipy.sparse import csr_array


def recall(found: np.ndarray, answers: csr_array) -> np.ndarray:
    return found.sum(1) / np.diff(answers.indptr)


def ndcg(found: np.ndarray, answers: csr_array) -> np.ndarray:
    worth = 1 / np.log2(np.arange(found.shape[1]) + 2)
    return found @ worth / np.cumsum(worth)[np.minimum(np.diff(answers.indptr), len(worth)) - 1]


def novelty(lists: np.ndarray, popularity: np.ndarray) -> np.ndarray:
    """Mean surprise of the listed items in bits: 10 means that an item draws one like in 1,024."""
    bits = np.log2(max(popularity.sum(), 1) / np.maximum(popularity, 1))
    return (bits[lists] * (lists >= 0)).sum(1) / np.maximum((lists >= 0).sum(1), 1)


def coverage(lists: np.ndarray, catalogue: int) -> tuple[float, float, float]:
    """The share of the liked items that reach any list, with a 95% jackknife interval over the lists."""
    listed = np.bincount(lists[lists >= 0], minlength=1)
    alone = ((listed[np.maximum(lists, 0)] == 1) & (lists >= 0)).sum(1)
    count, half = np.count_nonzero(listed), 1.96 * np.sqrt((len(lists) - 1) * alone.var())
    share, low, high = np.clip(np.array([count, count - half, count + half]) / catalogue, 0, 1)
    return share, low, high


def overlap(lists: np.ndarray, others: np.ndarray) -> float:
    """The share of listed items that are also on the same person's other list."""
    offset = np.arange(len(lists))[:, None] * (max(lists.max(initial=0), others.max(initial=0)) + 2)
    return float(np.isin(lists + offset, others + offset)[lists >= 0].mean()) if (lists >= 0).any() else np.nan
