"""Baselines that need no model. Bestsellers are also what anyone gets whom a method cannot serve."""

import numpy as np
from scipy.sparse import csr_array

from crossrec_core.data.domain import Domain
from crossrec_core.models.recommender import Reason
from crossrec_core.models.task import People, Task, rows_of
from crossrec_core.work.errors import InputError

BESTSELLING = 0.1  # the part of the liked items that a personal list may call bestsellers
AGAIN = Reason("Chosen by this person before")


class Popular:
    def __init__(self, task: Task) -> None:
        self.reason = Reason("A bestseller in {name}", task.target)
        likes = task.log[task.target].popularity
        self.shares = np.where(likes > 0, likes / max(likes.sum(), 1), -np.inf).astype(np.float32)
        self.selling = likes >= np.quantile(likes[likes > 0], 1 - BESTSELLING) if likes.any() else likes > 0

    def knows(self, people: People) -> np.ndarray:
        return np.ones(len(people), bool)

    def scores(self, people: People) -> np.ndarray:
        return np.tile(self.shares, (len(people), 1))

    def reasons(self, people: People, items: np.ndarray) -> list[list[Reason]]:
        return [[self.reason] * items.shape[1] for _ in items]


class Trending(Popular):
    """The bestsellers of the latest tenth of the likes: what a shop can list with no model, where the log has times."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        liked = task.log[task.target].liked
        if liked.time.isna().all():
            raise InputError(f'The method trending needs times, and "{task.target}" has none.')
        lately = liked["item"][liked.time >= liked.time.quantile(0.9)]
        self.shares += np.bincount(lately, minlength=len(self.shares))  # all-time shares break the ties
        self.shares /= len(lately) + 1
        self.reason = Reason("A recent bestseller in {name}", task.target)


class BuyAgain(Popular):
    """The person's own items, the most often chosen first, then bestsellers: the baseline where repeats are allowed."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.target = task.log[task.target]
        if not task.repeats:
            raise InputError("The method buy-again needs repeats to be allowed (--repeats).")

    def scores(self, people: People) -> np.ndarray:
        return super().scores(people) + times_chosen(self.target, people).toarray()

    def reasons(self, people: People, items: np.ndarray) -> list[list[Reason]]:
        own = np.take_along_axis(people.likes[self.target.name].toarray(), items, axis=1)
        return [[AGAIN if again else self.reason for again in row] for row in own]


def times_chosen(domain: Domain, people: People) -> csr_array:
    """The number of events behind each of these people's likes."""
    likes = people.likes[domain.name]
    return likes.maximum(rows_of(domain.visits, people.users) * likes)
