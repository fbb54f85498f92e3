"""From the common space to a plane: which points to draw, and where."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from threadpoolctl import threadpool_limits

from crossrec_core.work.errors import InputError
from crossrec_core.work.progress import report

Method = Literal["axes", "pca", "tsne"]

MOST_POINTS: dict[Method, int] = {"axes": 6_000, "pca": 6_000, "tsne": 2_000}


def quotas(sizes: Sequence[int], most: int) -> list[int]:
    """How many of each group to draw: equal parts of `most`, with what a small group leaves going to the others."""
    given = [0] * len(sizes)
    for served, group in enumerate(np.argsort(sizes, kind="stable")):
        given[group] = min(sizes[group], (most - sum(given)) // (len(sizes) - served))
    return given


def project(vectors: np.ndarray, method: Method, axes: tuple[int, int], seed: int) -> np.ndarray:
    """Points × 2. `axes` count from 1, and matter to the method "axes" only."""
    vectors = np.pad(vectors, ((0, 0), (0, max(2 - vectors.shape[1], 0))))
    if method == "axes":
        if not all(1 <= axis <= vectors.shape[1] for axis in axes):
            raise InputError(f"The common space has axes 1 to {vectors.shape[1]}, not {axes[0]} and {axes[1]}.")
        return vectors[:, [axis - 1 for axis in axes]]
    if method == "pca":
        centred = vectors - vectors.mean(0)
        return centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T
    from sklearn.manifold import TSNE

    report("Laying out the map with t-SNE")
    perplexity = min(30, (len(vectors) - 1) / 3)
    with threadpool_limits(1, "openmp"):  # the layout would change with the number of cores
        return TSNE(perplexity=perplexity, metric="cosine", max_iter=500, random_state=seed).fit_transform(vectors)
