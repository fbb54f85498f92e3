"""What the blend's second stage knows of each person's head: the first stage's best few hundred items."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack, vstack

from crossrec_core.models.algebra import CACHED_CELLS, batches, best, exact_unit, inverse, product, scaled
from crossrec_core.models.joint import JointModel, factorize
from crossrec_core.models.mixture import Evidence, Mixer, Weights
from crossrec_core.models.signals import Signals, kind_of
from crossrec_core.models.task import People, rows_of
from crossrec_core.work.parallel import side_by_side
from crossrec_core.work.progress import report

HEAD = 400
SHARED = ("members", "period", "own")  # kinds of signal that also enter as a factor of their own


@dataclass(frozen=True, eq=False)
class Head:
    rows: np.ndarray
    mixed: np.ndarray  # rows × items
    items: np.ndarray  # rows × HEAD, with -1 where there are no more
    features: dict[str, np.ndarray]  # each rows × HEAD


class Features:
    def __init__(self, signals: Signals, graphs: Sequence[str]) -> None:
        """`graphs` names the user graphs whose links join the likes in the low-rank models."""
        self.signals, self.task = signals, signals.task
        self.graphs = [graph for graph in self.task.log.graphs if graph.side == "user" and graph.name in graphs]
        everyone = self._rows(People.of(self.task, np.arange(len(self.task.log.users))))
        items, seed = signals.likes.shape[1], self.task.settings.seed
        # One model learns from all users, the other only from those who show how the rest bears on the target.
        pools = {"all": everyone, "fans": everyone[signals.fans.users]}
        if pools["fans"].nnz == everyone.nnz:
            del pools["fans"]

        def fitted(name: str) -> JointModel:
            key = "joint", *self.task.key, name, tuple(graph.name for graph in self.graphs)
            return self.task.store.get(key, lambda: factorize(pools[name], items, seed))

        self.models = dict(
            zip(pools, side_by_side(fitted, list(pools), "Fitting the joint model", here=True), strict=True)
        )
        self.directions = {name: exact_unit(model.vectors[:items]) for name, model in self.models.items()}
        self.lengths = {name: np.linalg.norm(model.vectors[:items], axis=1) for name, model in self.models.items()}
        self.plain = signals.bestsellers.astype(float) @ self.directions["all"]
        busy = np.log1p(np.diff(everyone[:, items:].indptr)).astype(np.float32)
        self.typical, theirs = busy[busy > 0].mean() if busy.any() else 0.0, busy[signals.fans.users]
        self.fans_busy = (theirs @ signals.likes + 2 * theirs.mean()) / (signals.target.popularity + 2).astype(
            np.float32
        )

    def of(self, people: People, evidence: Mapping[str, Evidence], weights: Weights) -> Iterator[Head]:
        """The first stage's scores and the features of each person's head, a few people at a time."""
        signals, width = self.signals, self.signals.likes.shape[1]
        mixer, known = Mixer(evidence, weights, signals, len(people)), self._rows(people)
        vectors = {name: model.people(known) for name, model in self.models.items()}
        busy = np.log1p(np.diff(known[:, width:].indptr)) - self.typical
        groups = {kind: _joined(evidence, kind) for kind in SHARED if kind in map(kind_of, evidence)}
        floor = signals.bestsellers / 2 + np.float32(0.1 / max(signals.likes.nnz, 1))
        for rows in batches(len(people), width, CACHED_CELLS):
            report()
            mixed = mixer(rows)
            # The mixture's own direction in the joint model, which smooths it at low rank.
            leaning = exact_unit(np.maximum(mixed, 0, dtype=float) @ self.directions["all"] - self.plain)
            if not self.task.repeats:
                mixed[people.likes[self.task.target][rows].nonzero()] = -np.inf
            items = best(mixed, HEAD)
            at = np.arange(len(rows))[:, None], items
            features = {
                "mixture": np.log(np.maximum(mixed[at], 1e-12)),
                "popularity": np.log1p(signals.target.popularity[items]),
                "busy fans": self.fans_busy[items],
                "as busy as its fans": self.fans_busy[items] * busy[rows, None],
            }
            for name, directions in self.directions.items():
                theirs, lengths = directions[items], np.linalg.norm(vectors[name][rows], axis=1, keepdims=True)
                features[f"cosine {name}"] = cosine = (theirs @ exact_unit(vectors[name][rows])[..., None])[..., 0]
                features[f"product {name}"] = cosine * lengths.astype(np.float32) * self.lengths[name][items]
                if name == "all":
                    features["leaning"] = (theirs @ leaning[..., None])[..., 0]
            for kind, (shares, basis) in groups.items():
                total = product(shares[rows], basis).T[at]
                spoke = np.diff(shares.indptr)[rows, None] > 0
                features[kind] = np.log(np.where(spoke, total, signals.bestsellers[items]) + floor[items])
            yield Head(rows, mixed, items, {name: table.astype(np.float32) for name, table in features.items()})

    def _rows(self, people: People) -> csr_array:
        parts = [people.likes[name] for name in (self.task.target, *self.task.sources)]
        for graph in self.graphs:
            # A person counts among their own links, which ties them to those who link to them.
            own = diags_array(graph.linked.astype(np.float32)) if graph.tags is None else 0
            parts.append(rows_of(graph.matrix + own, people.users).sign())
        return hstack(parts, format="csr")


def _joined(evidence: Mapping[str, Evidence], kind: str) -> tuple[csr_array, csr_array]:
    """The mean of one kind's signals, as people × rows and rows × items."""
    parts = [one for name, one in evidence.items() if kind_of(name) == kind]
    speaking = inverse(np.sum([one.knows for one in parts], axis=0))
    if all(one.basis is parts[0].basis for one in parts):
        parts = [Evidence(sum(one.weights for one in parts), parts[0].basis)]
    shares = scaled(hstack([one.weights for one in parts], format="csr"), speaking)
    return shares, vstack([one.basis for one in parts], format="csr")
