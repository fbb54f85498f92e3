"""Intervals, and the one paired comparison for domains, graphs and methods."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtrit

from crossrec_core.work.store import storable

LEVEL = 0.05
POWER = 0.8
# A useless candidate hardly changes the lists, so its own error flatters what could be detected. One that helps
# reshuffles them, and its error comes to about this share of the base's.
RESHUFFLE = 0.7
MIN_USERS = 20  # with fewer, no verdict is given
RECALL_MARGIN = 0.01  # the share of the base below which a difference in recall is too small to matter

Verdict = Literal["helps", "hurts", "unclear"]


@storable
@dataclass(frozen=True)
class Comparison:
    base: float
    gain: float  # positive is an improvement
    low: float
    high: float
    verdict: Verdict
    detectable: float  # a true gain of this size would be called `helps` four times in five
    users: int


def interval(values: np.ndarray, weights: np.ndarray | None = None, rivals: int = 1) -> tuple[float, float, float]:
    """The mean of per-user values with its 95% interval, widened by Bonferroni's rule over `rivals` comparisons."""
    mean, error = _mean_and_error(values, weights)
    half = error * float(stdtrit(len(values) - 1, 1 - LEVEL / 2 / rivals))
    return mean, mean - half, mean + half


def compare(
    new: np.ndarray,
    base: np.ndarray,
    *,
    rivals: int = 1,
    margin: float = RECALL_MARGIN,
    weights: np.ndarray | None = None,
) -> Comparison:
    """Compare two figures of the same users, where more is better.

    A verdict needs an interval that excludes zero, and a difference of `margin` times the base.
    """
    gain, low, high = interval(new - base, weights, rivals)
    level, spread = _mean_and_error(base, weights)
    least = margin * abs(level)
    verdict: Verdict = "unclear"
    if len(base) >= MIN_USERS and abs(gain) >= least and (low > 0 or high < 0):
        verdict = "helps" if gain > 0 else "hurts"
    error = max(_mean_and_error(new - base, weights)[1], RESHUFFLE * spread)
    needed, slack = error * stdtrit(len(base) - 1, [1 - LEVEL / 2 / rivals, POWER])
    return Comparison(level, gain, low, high, verdict, float(max(needed, least) + slack), len(base))


def _mean_and_error(values: np.ndarray, weights: np.ndarray | None) -> tuple[float, float]:
    count = len(values)
    if count < 2:
        return float(values[0]) if count else np.nan, np.nan
    share = np.full(count, 1 / count) if weights is None else weights / weights.sum()
    mean = float(share @ values)
    return mean, float(np.sqrt(np.sum((share * (values - mean)) ** 2) * count / (count - 1)))
