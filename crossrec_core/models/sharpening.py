"""The blend's second stage, which multiplies where the first adds: a softmax over each person's head.

Over the whole catalogue the fit would spend itself on the order of the tail, which no list shows, and lose hits on
sparse logs.
"""

from collections.abc import Mapping

import numpy as np
from scipy.special import logsumexp, softmax

from crossrec_core.models.features import Head

RIDGE = 10.0  # on standardised features, towards the first stage's own order


def sharpened(head: Head, coefficients: Mapping[str, float]) -> np.ndarray:
    """The first stage's scores, with the chance that the head holds dealt out again among its items."""
    rows, places = np.nonzero(head.items >= 0)
    logits = sum(coefficients.get(name, 0.0) * table.astype(float) for name, table in head.features.items())
    chances = softmax(np.where(head.items >= 0, logits, -1e9), axis=1)
    cells = rows, head.items[rows, places]
    head.mixed[cells] = chances[rows, places] * np.bincount(rows, head.mixed[cells])[rows]
    return head.mixed


def fit(
    features: Mapping[str, np.ndarray], found: np.ndarray, open_: np.ndarray, likes: np.ndarray
) -> dict[str, float]:
    """A coefficient per feature, by Newton's method.

    All arrays are inner users × their head: `found` marks answers, and `open_` what could be listed.
    `likes` counts each user's answers; a user with many weighs more, but not in proportion.
    """
    x = np.stack(list(features.values()), axis=2) * open_[..., None]
    x -= x.sum(1, keepdims=True) / np.maximum(open_.sum(1), 1)[:, None, None].astype(np.float32)
    x *= open_[..., None]
    scale = np.sqrt(np.einsum("unk,unk->k", x, x, dtype=float) / max(open_.sum(), 1))
    scale[scale < 1e-5] = np.inf  # a constant says nothing
    x /= scale.astype(np.float32)
    answers = found * open_ / np.sqrt(likes)[:, None] / np.sqrt(likes).mean()
    worth, target, flat = answers.sum(1), np.einsum("un,unk->k", answers, x), x.reshape(-1, x.shape[2])
    start = np.array([scale[0] if np.isfinite(scale[0]) else 0, *np.zeros(len(scale) - 1)])

    def loss(b: np.ndarray) -> tuple[float, np.ndarray]:
        logits = np.where(open_, x @ b.astype(np.float32), -1e4).astype(float)
        total = logsumexp(logits, axis=1)
        return worth @ total - target @ b + RIDGE / 2 * np.sum((b - start) ** 2), np.exp(logits - total[:, None])

    b = start
    now, chances = loss(b)
    first = now
    for _ in range(12):
        means = np.einsum("un,unk->uk", chances.astype(np.float32), x)
        weighted = flat * (chances * worth[:, None]).reshape(-1, 1).astype(np.float32)
        curvature = weighted.T @ flat - (means.T * worth) @ means + RIDGE * np.eye(len(b))
        step = np.linalg.solve(curvature, worth @ means - target + RIDGE * (b - start))
        for size in (1, 1 / 4, 1 / 16):
            after, moved = loss(b - size * step)
            if after < now - 1e-3:
                b, now, chances = b - size * step, after, moved
                break
        else:
            break
    # As James and Stein would: the step shrinks by the part of its improvement that chance alone gives.
    by_chance = len(b) / 2 * worth.sum() / max(found.sum(), 1)
    b = start + (b - start) * max(0, 1 - by_chance / max(first - now, 1e-9))
    return dict(zip(features, (b / scale).tolist(), strict=True)) | ({} if start[0] else {"mixture": 1.0})
