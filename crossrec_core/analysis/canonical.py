"""Two-view CCA on paired rows: its correlations held out, in sample and by chance."""

from dataclasses import dataclass

import numpy as np

from crossrec_core.analysis.comparison import interval
from crossrec_core.models.alignment import RIDGE, whitener

FOLDS = 5
SMALL = 2_000  # rows below which the folds are drawn twice, because one draw is noisy
ARITHMETIC_RIDGE = 1e-8
SHUFFLES = 2


@dataclass(frozen=True, eq=False)
class HeldOut:
    correlations: np.ndarray  # per axis
    influence: np.ndarray  # rows × axes: each row's pull on those correlations

    def mean(self, axes: slice) -> tuple[float, float, float]:
        """The mean correlation of these axes, with its 95% interval."""
        value = float(self.correlations[axes].mean())
        # Each row helps to fit the other folds, which doubles the variance where there is no relation.
        # Few rows understate their own spread, so it is never taken as less than that of normal scores.
        influence = self.influence[:, axes]
        half = np.sqrt(2) * max(interval(influence.mean(1))[2], 1.96 * (1 - value**2) / np.sqrt(influence.size))
        return value, max(value - half, -1.0), min(value + half, 1.0)


def directions(x: np.ndarray, y: np.ndarray, axes: int) -> tuple[np.ndarray, np.ndarray]:
    """The leading canonical directions (dimensions × axes) of each of two centred views, with a ridge."""
    white_x, white_y = whitener(x, RIDGE), whitener(y, RIDGE)
    left, _, right = np.linalg.svd(white_x @ (x.T @ y) @ white_y, full_matrices=False)
    return white_x @ left[:, :axes], white_y @ right[:axes].T


def held_out(x: np.ndarray, y: np.ndarray, axes: int, seed: int) -> HeldOut:
    """Directions fitted on some rows, correlations measured on the rest, pooled over folds."""
    random = np.random.default_rng(seed)
    u, v = np.zeros((2, 2 if len(x) < SMALL else 1, len(x), axes))
    for draw in range(len(u)):
        folds = random.permutation(len(x)) % FOLDS
        for test in folds == np.arange(FOLDS)[:, None]:
            centred_x, centred_y = x - x[~test].mean(0), y - y[~test].mean(0)
            a, b = directions(centred_x[~test], centred_y[~test], axes)
            u[draw, test], v[draw, test] = centred_x[test] @ a, centred_y[test] @ b
    u, v = (scores / (np.sqrt((scores**2).mean((0, 1))) + 1e-12) for scores in (u, v))
    correlations = (u * v).mean((0, 1))
    return HeldOut(correlations, (u * v - correlations * (u**2 + v**2) / 2).mean(0))


def in_sample(x: np.ndarray, y: np.ndarray, axes: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The canonical correlations of the rows that they were fitted on, and the same with the rows shuffled."""
    x, y = (centred @ whitener(centred, ARITHMETIC_RIDGE) for centred in (x - x.mean(0), y - y.mean(0)))
    random = np.random.default_rng(seed)
    products = [x.T @ y, *(x.T @ random.permutation(y) for _ in range(SHUFFLES))]
    spectra = np.minimum(np.linalg.svd(np.array(products) / len(x), compute_uv=False)[:, :axes], 1)
    return spectra[0], spectra[1:].mean(0)
