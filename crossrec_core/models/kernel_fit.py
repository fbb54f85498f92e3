"""The kernel factorization of Koyejo and Ghosh (2011): from a task to a stored fit, and from that to predictions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from crossrec_core.data.domain import Domain
from crossrec_core.data.graph import Graph, Side
from crossrec_core.models.algebra import inverse, unit
from crossrec_core.models.kernel_solver import Nodes, solve
from crossrec_core.models.spectrum import spectrum
from crossrec_core.models.task import Task
from crossrec_core.work.errors import InputError
from crossrec_core.work.store import storable

RANK = 10
MOST_RANK = 200
METHODS = MEAN, BIASES, PLAIN, UNIFORM, LEARNED = (
    "global mean", "biases alone", "plain factorization", "uniform weights", "learned weights",
)  # fmt: skip


@storable
@dataclass(frozen=True, eq=False)
class Factors:
    """One side of a fit. Columns are the user bias, the item bias and the factors."""

    vectors: np.ndarray  # a row a node, and a last one for an unknown node, so that position -1 finds it
    own_variance: np.ndarray  # per column, the prior variance of a node's own part
    weights: dict[str, np.ndarray]  # per graph, of each eigenvector; the identity has the rest of one
    effects: dict[str, np.ndarray]  # per graph, eigenvectors × columns


@storable
@dataclass(frozen=True, eq=False)
class Fit:
    users: Factors
    items: Factors  # nodes as in an item graph
    mean: float
    spread: float
    limits: tuple[float, float]

    def predict(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        products = np.einsum("nr,nr->n", self.users.vectors[users], self.items.vectors[items], dtype=np.float64)
        return np.clip(self.mean + self.spread * products, *self.limits)


def predict(task: Task, users: np.ndarray, items: np.ndarray, rank: int | None = None) -> np.ndarray:
    """A rating, the logarithm of a count, or a score from 0 to 1 for plain likes. -1 is an unknown user or item."""
    return fit(task, rank).predict(users, items)


def observed(domain: Domain, likes: bool = False) -> pd.DataFrame:
    """The pairs that the model fits, with the value that it fits."""
    if likes or domain.rule.kind == "event":
        return domain.liked.assign(value=1.0)
    if domain.rule.kind == "count":
        return domain.liked.assign(value=np.log(domain.liked.value))
    return domain.pairs[domain.pairs.value.notna()]


def graphs_on(task: Task, side: Side) -> list[Graph]:
    return [graph for graph in task.log.graphs if graph.side == side]


def features(task: Task, graph: Graph) -> np.ndarray:
    """Nodes × eigenvectors. A node counts by its direction, whatever its degree, and all kernels have equal trace."""

    def compute() -> np.ndarray:
        rows = unit(spectrum(task, graph).vectors)
        return rows * inverse(np.square(rows[graph.linked]).sum(0) / max(int(graph.linked.sum()), 1), 0.5)

    return task.store.get(("features", graph.digest), compute, view=True)


def fit(task: Task, rank: int | None = None, method: str = LEARNED, likes: bool = False) -> Fit:
    """One of the five methods, on the target's values or, with `likes`, on its likes."""
    rank = RANK if rank is None else rank
    if not 1 <= rank <= MOST_RANK:
        raise InputError(f"The rank must be a whole number from 1 to {MOST_RANK}, not {rank}.")
    likes = likes or task.log[task.target].rule.kind == "event"
    key = "kernel", task.log.digest, task.target, task.settings.seed, rank, method, likes
    return task.store.get(key, lambda: _fit(task, 0 if method in (MEAN, BIASES) else rank, method, likes))


def _fit(task: Task, rank: int, method: str, likes: bool) -> Fit:
    log, pairs = task.log, observed(task.log[task.target], likes)
    if pairs.empty:
        raise InputError(f'"{task.target}" has no {"likes" if likes else "ratings or counts"} to learn from.')
    n_items = sum(len(domain.items) for domain in log.domains.values()) + len(log.loose_items)
    places = pairs["user"].to_numpy(), pairs["item"].to_numpy() + log.span(task.target).start
    graphs = log.graphs if method in (UNIFORM, LEARNED) else ()
    users, items = (
        _Side(place, count, {one.name: features(task, one) for one in graphs if one.side == side}, rank, side, likes)
        for side, place, count in zip(("user", "item"), places, (len(log.users), n_items), strict=True)
    )
    values = pairs.value.to_numpy()
    mean, spread = (0.0, 1.0) if likes else (float(values.mean()), float(values.std()) or 1.0)
    if method != MEAN:
        solve(
            users.nodes, items.nodes, None if likes else (values - mean) / spread, method == UNIFORM, task.settings.seed
        )
    return Fit(
        users.factors(), items.factors(), mean, spread, (0.0 if likes else float(values.min()), float(values.max()))
    )


class _Side:
    """Hands the solver only the nodes that have events, and extends its answer to all."""

    def __init__(
        self, places: np.ndarray, count: int, graphs: dict[str, np.ndarray], rank: int, side: str, likes: bool
    ) -> None:
        self.count, self.graphs = count, graphs
        events = np.bincount(places)
        self.active = np.flatnonzero(events)
        events = events[self.active]
        # How many values a node has says something about them. Of likes, the number is what is being predicted.
        activity = (np.log(events) - np.log(events).mean()) * (not likes)
        # A fitted pair counts itself among its node's events, so a pair to predict must too.
        self.one_more = np.log1p(1 / events) * (not likes)
        columns = [np.ones(len(events)), activity, *(vectors[self.active] for vectors in graphs.values())]
        design = np.column_stack([column.astype(np.float32, copy=False) for column in columns])
        sizes = [vectors.shape[1] for vectors in graphs.values() if vectors.shape[1]]
        self.nodes = Nodes(np.searchsorted(self.active, places), design, sizes, rank, bias=int(side == "item"))

    def factors(self) -> Factors:
        nodes, start, weights, effects = self.nodes, 0, {}, {}
        vectors = np.tile(nodes.effects[:, 0], (self.count + 1, 1))
        for name, graph in self.graphs.items():
            part = np.arange(start, start := start + graph.shape[1])
            weights[name], effects[name] = nodes.weights[part], nodes.effects.T[nodes.free + part]
            vectors[:-1] += graph @ effects[name]
        vectors[self.active] = nodes.mean.T + np.outer(self.one_more, nodes.effects[:, 1])
        return Factors(vectors, nodes.identity * nodes.scales, weights, effects)
