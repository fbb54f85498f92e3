"""Methods that list the items nearest to a person's vector: the paper's `cosine`, and `mapping`."""

from abc import ABC, abstractmethod

import numpy as np

from crossrec_core.models.algebra import exact_unit, unit
from crossrec_core.models.alignment import RIDGE, Space, View, left_out
from crossrec_core.models.embedding import TOO_SMALL, Embedding, embeddings
from crossrec_core.models.reasons import behind
from crossrec_core.models.recommender import Reason
from crossrec_core.models.task import People, Task
from crossrec_core.work.errors import InputError

CLOSE = Reason("Close in taste to {items} in {name}")


class _Nearest(ABC):
    """Each domain's centred vectors are carried into one space by a matrix; a person is the sum over their domains."""

    def __init__(self, task: Task) -> None:
        self.embeddings, self.maps = self.fit(task)
        self.items = exact_unit(self._items(task.target))
        self.notes = left_out(task, self.embeddings, self.maps)

    @abstractmethod
    def fit(self, task: Task) -> tuple[dict[str, Embedding], dict[str, np.ndarray]]: ...

    def knows(self, people: People) -> np.ndarray:
        return np.count_nonzero(self._people(people), axis=1) > 0

    def scores(self, people: People) -> np.ndarray:
        scores = self.items @ exact_unit(self._people(people)).T
        scores[~self.items.any(axis=1)] = -np.inf
        return scores.T

    def reasons(self, people: People, items: np.ndarray) -> list[list[Reason]]:
        own = {name: unit(self._items(name)) for name in self.maps}
        rows, listed = np.repeat(np.arange(len(people)), items.shape[1]), np.maximum(items.ravel(), 0)
        flat = behind(CLOSE, people, list(own), lambda name, block: self.items[block] @ own[name].T, rows, listed)
        return [flat[start : start + items.shape[1]] for start in range(0, len(flat), items.shape[1])]

    def _items(self, name: str) -> np.ndarray:
        return self.embeddings[name].centred @ self.maps[name]

    def _people(self, people: People) -> np.ndarray:
        return np.sum([self.embeddings[name].users(people.likes[name]) @ self.maps[name] for name in self.maps], axis=0)


class Cosine(_Nearest):
    """Kazama and Varga 2017: the target's items nearest to the person in the common space."""

    def fit(self, task: Task) -> tuple[dict[str, Embedding], dict[str, np.ndarray]]:
        space = Space.of(task, "word2vec").require(task)
        return dict(space.embeddings), space.alignment.axes


class Mapping(_Nearest):
    """The EMCDR family: a ridge regression from each source's user vectors to the target's."""

    def fit(self, task: Task) -> tuple[dict[str, Embedding], dict[str, np.ndarray]]:
        fitted = embeddings(task, "svd")
        if task.target not in fitted:
            raise InputError(f'"{task.target}" is too small to embed. {TOO_SMALL}')
        views = {name: View.of(task.log[name], embedding) for name, embedding in fitted.items()}
        target = views.pop(task.target)
        maps = {task.target: np.eye(target.vectors.shape[1])}
        for name, view in views.items():
            x, y = view.shared(target)
            # The ridge does not fall below what ten users a dimension would give, so a thin overlap counts for little.
            ridge = RIDGE * view.vectors.var(0).mean() * (len(x) + 10 * x.shape[1]) + 1e-9
            maps[name] = np.linalg.solve(x.T @ x + ridge * np.eye(x.shape[1]), x.T @ y)
        return fitted, maps
