"""The blend's signals. Each gives a person weights over the rows of a basis, and so a distribution over items.

For most, the basis is the likes of the target's users, and the weights say who resembles the person.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from operator import iadd

import numpy as np
from scipy.sparse import csc_array, csr_array, eye_array

from crossrec_core.data.graph import Graph
from crossrec_core.models.algebra import inverse, scaled, shares
from crossrec_core.models.alignment import Space
from crossrec_core.models.embedding import embeddings
from crossrec_core.models.neighbours import Neighbours
from crossrec_core.models.popular import AGAIN, times_chosen
from crossrec_core.models.reasons import Ties
from crossrec_core.models.recommender import Reason
from crossrec_core.models.spectrum import spectrum
from crossrec_core.models.task import NOBODY, People, Task, rows_of

WALKERS = 20_000  # fans passed at a time, so that the block stays in the processor's cache
PERIODS = 64  # of equally many likes
SPANS = (1.5, 6.0)  # in periods: how fast the interest in other times fades

BESTSELLERS = "Bestsellers"
FANS = "People who like {items} in {name} also like this"


@dataclass(frozen=True, eq=False)
class Signal:
    name: str  # its kind, then what tells it from others of that kind
    group: str  # the line under which its share is shown
    reason: Reason
    weigh: Callable[[People], csr_array]  # people × rows of the basis; empty for someone it knows nothing of
    basis: csr_array  # rows × target items
    reads: tuple[str, ...] = ()  # the domains in which the person's own items stand behind it
    ties: Ties | None = None


class Signals:
    """The signals that a task offers. Each does its work when it is first asked."""

    def __init__(self, task: Task) -> None:
        self.task, self.target = task, task.log[task.target]
        self.fans = People.of(task, np.flatnonzero(self.target.activity))
        self.likes = self.fans.likes[task.target]

    def all(self, existing: bool) -> list[Signal]:
        sources = self.task.sources
        return [*self.given(existing), *self.common(sources), *(one for name in sources for one in self.taste(name))]

    def given(self, existing: bool) -> list[Signal]:
        """All that needs no knowledge of anyone's taste in the sources."""
        return [*self.members(), *self.period(), *self.graphs(), *(self.own() if existing else ())]

    def members(self) -> list[Signal]:
        """No resemblance: the target's users who are also in each source."""

        def signal(name: str) -> Signal:
            basis = csr_array(((np.diff(self.fans.likes[name].indptr) > 0) @ self.likes)[None])
            reason = Reason("Popular with people who also use {name}", name)
            return Signal(f"members {name}", BESTSELLERS, reason, lambda people: _any(people.likes[name]), basis)

        return [signal(name) for name in self.task.sources]

    def taste(self, name: str) -> list[Signal]:
        """All that reads a person's likes in one domain: resemblance by like rows and by vectors, and item graphs."""
        features: dict[str, Callable] = {"likes": lambda people: people.likes[name]}
        if embedding := embeddings(self.task, "svd", [name]).get(name):
            features["vectors"] = lambda people: embedding.users(people.likes[name])
        group, reason = f"Taste in {name}", Reason(FANS, name)
        signals = [
            Signal(f"{kind} {name}", group, reason, Neighbours(self.fans, rows), self.likes, (name,), self._shared_fans)
            for kind, rows in features.items()
        ]
        graphs = [graph for graph in self.task.log.graphs if graph.side == "item"]
        return signals + [signal for graph in graphs for signal in self._item_graph(graph, name)]

    def common(self, sources: tuple[str, ...]) -> list[Signal]:
        """The person's sources against the others' target vectors, in the common space."""
        space = Space.of(replace(self.task, sources=sources), "svd") if sources else None
        if space is None or not space.domains:
            return []
        nearest = Neighbours(
            self.fans,
            lambda people: space.people(people, sources),
            lambda fans: space.people(fans, (self.task.target,)),
        )
        group = f"Taste in {sources[0]}" if len(sources) == 1 else "Taste in all sources together"
        return [Signal("common", group, Reason(FANS), nearest, self.likes, sources, self._shared_fans)]

    def own(self) -> list[Signal]:
        """The person's history in the target: others like them, and their own items, smoothed or bought again."""
        name, group = self.task.target, f"Taste in {self.task.target}"

        def again(people: People) -> csr_array:
            return times_chosen(self.target, people) if self.task.repeats else people.likes[name]

        identity = eye_array(self.likes.shape[1], dtype=np.float32, format="csr")
        return [*self.taste(name), Signal("own", group, AGAIN, again, identity)]

    def period(self) -> list[Signal]:
        """What sold around the time when the person was last active; for a visitor, that is now."""
        times = self.target.liked.time.to_numpy()
        dated = ~np.isnan(times)
        edges = np.unique(np.quantile(times[dated], np.arange(1, PERIODS) / PERIODS)) if dated.any() else times[:0]
        if len(edges) < 2:
            return []
        count = len(edges) + 1
        cells = np.searchsorted(edges, times[dated]), self.target.liked["item"].to_numpy()[dated]
        basis = csr_array((np.ones(dated.sum(), np.float32), cells), (count, self.likes.shape[1]))
        last = np.fmax.reduce([self.task.log[name].last_seen for name in self.task.domains])

        def weigh(span: float, people: People) -> csr_array:
            when = np.where(people.users == NOBODY, np.inf, last[people.users])
            distance = np.abs(np.searchsorted(edges, when)[:, None] - np.arange(count))
            return csr_array((np.exp(-distance / span) * ~np.isnan(when)[:, None]).astype(np.float32))

        reason = Reason("A bestseller in {name} when this person was last active", self.task.target)
        return [
            Signal(f"period {span}", "Bestsellers of the time", reason, partial(weigh, span), basis) for span in SPANS
        ]

    def graphs(self) -> list[Signal]:
        return [signal for graph in self.task.log.graphs if graph.side == "user" for signal in self._user_graph(graph)]

    def _user_graph(self, graph: Graph) -> list[Signal]:
        vectors = spectrum(self.task, graph).vectors

        def links(people: People) -> csr_array:
            return rows_of(graph.matrix, people.users)

        alike = (
            "Liked in this person's wider circle ({name})"
            if graph.tags is None
            else "Liked by people with similar tags ({name})"
        )
        forms: dict[str, tuple[str, Callable[[People], csr_array]]] = {
            "shared": (alike, Neighbours(self.fans, links)),
            "eigenvectors": (
                alike,
                Neighbours(self.fans, lambda people: vectors[people.users] * (people.users != NOBODY)[:, None]),
            ),
        }
        if graph.tags is None:
            forms["links"] = (
                "Liked by this person's contacts ({name})",
                lambda people: links(people)[:, self.fans.users],
            )
        return [
            Signal(f"{form} {graph.name}", f"User graph {graph.name}", Reason(wording, graph.name), weigh, self.likes)
            for form, (wording, weigh) in forms.items()
        ]

    def _item_graph(self, graph: Graph, name: str) -> list[Signal]:
        """From own items in a domain to those linked to them or sharing their tags, the more liked the likelier."""
        log = self.task.log
        steps, here = shares(graph.matrix[log.span(name)]), log.span(self.task.target)
        onward = eye_array(graph.n_nodes, format="csr")[:, here] if graph.tags is None else graph.matrix[here].T.tocsr()
        basis = shares(scaled(onward, columns=self.target.popularity))
        if not (steps @ basis.sum(1)).any():
            return []

        def ties(domain: str, items: np.ndarray) -> np.ndarray:
            return (basis[:, items].T @ shares(graph.matrix[log.span(domain)]).T).toarray()

        wording = "Linked to {items} ({name})" if graph.tags is None else "Shares tags with {items} ({name})"
        label, group, reason = f"items {graph.name} in {name}", f"Item graph {graph.name}", Reason(wording, graph.name)
        return [Signal(label, group, reason, lambda people: people.likes[name] @ steps, basis, (name,), ties)]

    def _shared_fans(self, name: str, items: np.ndarray) -> np.ndarray:
        """Fans in common, against the own item's fame. Half a fan is taken off, so that one alone proves little."""
        both = self.by_item[items] @ self.fans.likes[name]
        both.data -= 0.5
        closeness = scaled(both, columns=inverse(self.task.log[name].popularity, 0.5)).toarray()
        if name == self.task.target:
            closeness[np.arange(len(items)), items] = 0
        return closeness

    @cached_property
    def bestsellers(self) -> np.ndarray:
        return (self.target.popularity / max(self.likes.nnz, 1)).astype(np.float32)

    @cached_property
    def by_item(self) -> csr_array:
        return self.likes.T.tocsr()

    def walk(self, start: np.ndarray) -> np.ndarray:
        """Items × people, one step of a random walk further: from an item to one of its fans, and to one of theirs."""
        return reduce(iadd, (onward @ (back @ start) for back, onward in self._steps))

    @cached_property
    def _steps(self) -> list[tuple[csr_array, csc_array]]:
        back = scaled(self.likes, inverse(np.diff(self.likes.indptr)), inverse(self.target.popularity))
        blocks = [slice(first, first + WALKERS) for first in range(0, back.shape[0], WALKERS)]
        return [(back[block], self.likes[block].T) for block in blocks]


def kind_of(name: str) -> str:
    return name.partition(" ")[0]


def _any(likes: csr_array) -> csr_array:
    return csr_array((np.diff(likes.indptr) > 0).astype(np.float32)[:, None])
