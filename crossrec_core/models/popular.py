"""The target's bestsellers: the baseline, and what anyone gets whom a method cannot serve."""

import numpy as np

from crossrec_core.models.recommender import Reason
from crossrec_core.models.task import People, Task


class Popular:
    def __init__(self, task: Task) -> None:
        self.reason = Reason("A bestseller in {name}", task.target)
        likes = task.log[task.target].popularity
        self.shares = np.where(likes > 0, likes / max(likes.sum(), 1), -np.inf).astype(np.float32)

    def knows(self, people: People) -> np.ndarray:
        return np.ones(len(people), bool)

    def scores(self, people: People) -> np.ndarray:
        return np.tile(self.shares, (len(people), 1))

    def reasons(self, people: People, items: np.ndarray) -> list[list[Reason]]:
        return [[self.reason] * items.shape[1] for _ in items]
