"""Items listed in two domains, which would give away their own answer."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array
from scipy.special import pdtrc

from crossrec_core.data.domain import Domain
from crossrec_core.models.task import Task

MIN_FANS = 3
MIN_JACCARD = 0.8
BY_CHANCE = 1e-3  # of seeing an overlap this large between two unrelated items that happen to share an id


def twins(task: Task) -> dict[str, csr_array]:
    """For each source that has any, a matrix of its items × their twins in the target."""
    target, found = task.log[task.target], {}
    for name in task.sources:
        source = task.log[name]
        pairs = task.store.get(("twins", source.digest, target.digest), partial(_pairs, source, target))
        if len(pairs):
            found[name] = csr_array((np.ones(len(pairs), np.float32), pairs.T), (source.shape[1], target.shape[1]))
    return found


def _pairs(source: Domain, target: Domain) -> np.ndarray:
    shared = source.shared(target)
    here, there = source.likes[shared].T.tocsr(), target.likes[shared].T.tocsr()
    return np.unique(np.concatenate([*_same_fans(here, there), _same_id(source, target, here, there)]), axis=0)


def _same_fans(here: csr_array, there: csr_array) -> list[np.ndarray]:
    """Items are compared in bands of similar size, since no others can reach the Jaccard index."""
    fans_here, fans_there = np.diff(here.indptr), np.diff(there.indptr)
    found, low = [], MIN_FANS
    while low <= fans_here.max(initial=0):
        high = low * 3 // 2
        mine = np.flatnonzero((fans_here >= low) & (fans_here < high))
        theirs = np.flatnonzero((fans_there >= low * MIN_JACCARD) & (fans_there * MIN_JACCARD < high))
        both = (here[mine] @ there[theirs].T).tocoo()
        a, b = mine[both.row], theirs[both.col]
        alike = (both.data >= MIN_FANS) & (both.data / (fans_here[a] + fans_there[b] - both.data) >= MIN_JACCARD)
        found.append(np.column_stack([a[alike], b[alike]]))
        low = high
    return found


def _same_id(source: Domain, target: Domain, here: csr_array, there: csr_array) -> np.ndarray:
    """Chance allows for busy users, who like more of everything."""
    match = target.items.index.get_indexer(source.items.index)
    a = np.flatnonzero(match >= 0)
    b = match[a]
    both = (here[a] * there[b]).sum(1)
    expected = (here[a] @ there.sum(0)) * np.diff(there.indptr)[b] / max(there.nnz, 1)
    alike = (both >= 2) & (both >= 3 * expected) & (pdtrc(np.maximum(both - 1, 0), expected) < BY_CHANCE)
    return np.column_stack([a[alike], b[alike]])
