"""The common space with real ids and titles: a map to draw, a search, and each item's neighbours."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from crossrec_core.analysis.correlation import correlation
from crossrec_core.analysis.projection import MOST_POINTS, Method, project, quotas
from crossrec_core.models.algebra import unit
from crossrec_core.models.alignment import Space
from crossrec_core.models.task import People, Task
from crossrec_core.study.search import find_items, items_table
from crossrec_core.work.errors import InputError
from crossrec_core.work.parallel import workers

EXAMPLES = 15
MIN_FANS = 3  # an item with fewer has a vector that is mostly noise, and is a neighbour only for want of others


@dataclass(frozen=True, eq=False)
class Map:
    points: pd.DataFrame  # kind (item, user), domain (blank for a user), id, title, likes, x, y
    method: Method
    axes: tuple[int, int]
    items: int  # in the space, drawn or not
    users: int


class Atlas:
    def __init__(self, task: Task) -> None:
        self.task, self.space = task, Space.of(task, "word2vec").require(task)
        self.domains, self.notes = self.space.domains, self.space.left_out(task)
        self.axes = len(self.space.alignment.strengths)
        self._vectors = {name: self.space.items(name) for name in self.domains}
        self._placed = {name: self._by_fans(name) for name in self.domains}

    @workers()
    def map(self, method: Method = "axes", axes: tuple[int, int] = (1, 2), users: bool = False) -> Map:
        """Each domain's most liked items, as many as can be drawn, and a random sample of users if asked for."""
        people = self._people[: MOST_POINTS[method] // 3 if users else 0]
        counts = quotas([*map(len, self._placed.values())], MOST_POINTS[method] - len(people))
        drawn = {name: self._placed[name][:most] for name, most in zip(self.domains, counts, strict=True)}
        tables = [items_table(self.task.log[name], items).assign(kind="item") for name, items in drawn.items()]
        points = pd.concat([*tables, self._users_table(people)], ignore_index=True)

        def place() -> np.ndarray:
            persons = self.space.people(People.of(self.task, people), tuple(self.domains))
            vectors = np.vstack([*(self._vectors[name][items] for name, items in drawn.items()), persons])
            return project(vectors, method, axes, self.task.settings.seed)

        plane = self.task.store.get(("tsne", *self.task.key, users), place) if method == "tsne" else place()
        points = points.rename(columns={"item": "id", "fans": "likes"}).assign(x=plane[:, 0], y=plane[:, 1])
        columns = ["kind", "domain", "id", "title", "likes", "x", "y"]
        return Map(points[columns], method, axes, sum(map(len, self._placed.values())), len(self._people))

    def search(self, text: str, most: int = 20) -> pd.DataFrame:
        """Items of the aligned domains by title or id, drawn or not."""
        return find_items(self.task.log, text, self.domains, most)

    def item(self, domain: str | None = None, item: str | None = None) -> pd.Series:
        """An item's domain, item, title and fans; for one with no place here, an example from the target."""
        try:
            name, position = str(domain), self._position(str(domain), str(item))
        except InputError:
            name, position = self.task.target, self._example()
        return items_table(self.task.log[name], np.array([position])).iloc[0]

    @workers()
    def neighbours(self, domain: str, item: str, top: int = 5) -> pd.DataFrame:
        """The item's nearest items in every other domain, by cosine: domain, item, title, fans, similarity, related.

        Some item is nearest even in an unrelated domain. `related` says whether the two domains' held-out correlation
        is clearly above zero, and those domains come first.
        """
        position = self._position(domain, item)
        vector = unit(self._vectors[domain][[position]])[0]
        tables = []
        for name in self.domains:
            if name != domain:
                known = int((self.task.log[name].popularity[self._placed[name]] >= MIN_FANS).sum())
                items = self._placed[name][: max(known, top)]
                similarity = unit(self._vectors[name][items]) @ vector
                nearest = np.argsort(-similarity, kind="stable")[:top]
                table = items_table(self.task.log[name], items[nearest]).assign(similarity=similarity[nearest])
                tables.append(table.assign(related=correlation(self.task, domain, name).related))
        tables.sort(key=lambda table: (not table.related.iloc[0], -table.similarity.iloc[0]))
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def _people(self) -> np.ndarray:
        """The users whom the space knows, in a seeded random order."""
        known = [self.space.embeddings[name].knows(self.task.log[name].likes) for name in self.domains]
        return np.random.default_rng(self.task.settings.seed).permutation(np.flatnonzero(np.any(known, axis=0)))

    def _users_table(self, users: np.ndarray) -> pd.DataFrame:
        ids, likes = self.task.log.users[users], self.task.log.activity(self.domains)[users]
        return pd.DataFrame({"domain": "", "item": ids, "title": ids, "fans": likes, "kind": "user"})

    def _example(self) -> int:
        """Of the target's bestsellers, the one with the most distinct audience. What everyone likes shows nothing."""
        known = self._placed[self.task.target][:EXAMPLES]
        return known[np.linalg.norm(self._vectors[self.task.target][known], axis=1).argmax()]

    def _by_fans(self, name: str) -> np.ndarray:
        trained = np.flatnonzero(self.space.embeddings[name].trained)
        return trained[np.argsort(-self.task.log[name].popularity[trained], kind="stable")]

    def _position(self, domain: str, item: str) -> int:
        if domain not in self.domains or item not in self.task.log[domain].items.index:
            raise InputError(f'The common space has no item "{item}" in "{domain}".')
        position = self.task.log[domain].items.index.get_loc(item)
        if not self.space.embeddings[domain].items[position].any():
            raise InputError(
                f'"{item}" has no place in the common space: nobody likes it and another item in "{domain}".'
            )
        return position
