"""The kernel factorization as a recommender. Everyone is folded in from their likes and links, visitors too."""

import numpy as np

from crossrec_core.models.kernel_fit import features, fit, graphs_on
from crossrec_core.models.kernel_solver import NON_LIKES
from crossrec_core.models.popular import Popular
from crossrec_core.models.reasons import OVERALL
from crossrec_core.models.recommender import Reason
from crossrec_core.models.task import NOBODY, People, Task

LIST_RANK = 20
NAMED_ITEMS = 2


class Kernel:
    def __init__(self, task: Task) -> None:
        self.task, span = task, task.log.span(task.target)
        model = fit(task, LIST_RANK, likes=True)
        self.users, self.items = model.users, model.items.vectors[span].astype(np.float64)
        self.liked = task.log[task.target].popularity > 0
        self.overlap = self.items[self.liked].T @ self.items[self.liked] / self.liked.sum()
        self.item_links = {graph.name: graph.linked[span] for graph in graphs_on(task, "item")}
        self.ranked = np.any([self.liked, *self.item_links.values()], axis=0)
        self.graphs = {graph.name: features(task, graph) for graph in graphs_on(task, "user")}

    def knows(self, people: People) -> np.ndarray:
        linked = self.task.log.known(())[people.users] & (people.users != NOBODY)
        return linked | (np.diff(people.likes[self.task.target].indptr) > 0)

    def scores(self, people: People) -> np.ndarray:
        vectors = [self._parts(user, own).sum(0) for user, own in self._each(people)]
        scores = (np.reshape(vectors, (len(people), self.items.shape[1])) @ self.items.T).astype(np.float32)
        scores[:, ~self.ranked] = -np.inf
        return scores

    def reasons(self, people: People, items: np.ndarray) -> list[list[Reason]]:
        target, usual, reasons = self.task.target, self.items[self.liked].mean(0), []
        popular = Popular(self.task)
        general = [
            popular.reason,
            *(Reason("Liked by people close in {name}", name) for name in self.graphs),
        ]
        for (user, own), listed in zip(self._each(people), items, strict=True):
            row = []
            for item, parts in zip(listed, (self.items[listed] - usual) @ self._parts(user, own).T, strict=True):
                shared, personal = parts[: len(general)], parts[len(general) :]
                behind = tuple((target, int(one)) for one in own[np.argsort(-personal)[:NAMED_ITEMS]])
                if len(own) and personal.sum() > shared.max():
                    row.append(Reason("Goes with {items}", target, behind))
                elif self.liked[item]:
                    row.append(general[shared.argmax()] if shared.argmax() or popular.selling[item] else OVERALL)
                else:
                    name = next((name for name, linked in self.item_links.items() if linked[item]), target)
                    row.append(Reason("Close to well-liked items in {name}", name))
            reasons.append(row)
        return reasons

    def _each(self, people: People) -> list[tuple[int, np.ndarray]]:
        """Each person's position, and their likes among the items that the model can place."""
        likes = people.likes[self.task.target]
        owned = (likes.indices[likes.indptr[row] : likes.indptr[row + 1]] for row in range(len(people)))
        return [(user, own[self.ranked[own]]) for user, own in zip(people.users, owned, strict=True)]

    def _parts(self, user: int, own: np.ndarray) -> np.ndarray:
        """Rows that sum to a person's vector: what is due to everyone, to each graph, and to each of their likes."""
        liked, trust = self.items[own], NON_LIKES * self.users.own_variance
        curvature = liked.T @ liked + NON_LIKES * len(own) * self.overlap
        links = [rows[user] @ self.users.effects[name] * (user != NOBODY) for name, rows in self.graphs.items()]
        pulls = np.vstack([self.users.vectors[NOBODY], *links, liked * trust])
        return np.linalg.solve(np.eye(len(trust)) + trust[:, None] * curvature, pulls.T).T
