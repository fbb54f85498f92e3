"""The blend's second stage, which multiplies where the first adds: a softmax over the catalogue.

It is fitted on each inner user's best few hundred items only. Over the whole catalogue it would spend itself on the
order of the tail, which no list shows, and lose hits on sparse logs.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack, vstack
from scipy.special import logsumexp

from crossrec_core.models.algebra import exact_unit, inverse, scaled
from crossrec_core.models.joint import JointModel, factorize
from crossrec_core.models.mixture import Evidence
from crossrec_core.models.signals import Signals
from crossrec_core.models.task import People, rows_of
from crossrec_core.work.parallel import side_by_side

HEAD = 400
RIDGE = 10.0  # on standardised features, towards the first stage's own order
SHARED = ("members", "period", "own")  # kinds of signal that also enter as a factor of their own


class Features:
    """What the second stage knows of a person and an item."""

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
        busy = np.log1p(np.diff(everyone[:, items:].indptr)).astype(np.float32)
        self.typical, among = busy[busy > 0].mean() if busy.any() else 0.0, busy[signals.fans.users]
        self.fans_busy = (among @ signals.likes + 2 * among.mean()) / (signals.target.popularity + 2).astype(np.float32)

    def of(
        self, people: People, mixture: np.ndarray, evidence: Mapping[str, Evidence]
    ) -> Iterator[tuple[str, np.ndarray]]:
        """Named features, each of which broadcasts to people × items."""
        rows, items, bestsellers = self._rows(people), mixture.shape[1], self.signals.bestsellers
        yield "mixture", np.log(mixture + np.float32(1e-12))
        yield "popularity", np.log1p(self.signals.target.popularity, dtype=np.float32)
        for name, model in self.models.items():
            vectors = model.people(rows)
            cosine = exact_unit(vectors) @ self.directions[name].T
            yield f"cosine {name}", cosine
            lengths = np.linalg.norm(vectors, axis=1, keepdims=True).astype(np.float32)
            yield f"product {name}", cosine * lengths * np.linalg.norm(model.vectors[:items], axis=1)
        directions = self.directions["all"]
        yield "leaning", exact_unit((mixture - bestsellers) @ directions.astype(float)) @ directions.T
        yield "busy fans", self.fans_busy
        busy = (np.log1p(np.diff(rows[:, items:].indptr)) - self.typical).astype(np.float32)
        yield "as busy as its fans", np.outer(busy, self.fans_busy)
        for kind in SHARED:
            if parts := [one for name, one in evidence.items() if name.split()[0] == kind]:
                weights = hstack([one.weights for one in parts], format="csr")
                weights = scaled(weights, inverse(sum(one.knows.astype(int) for one in parts)))
                total = (weights @ vstack([one.basis for one in parts], format="csr")).toarray()
                total[weights.sum(1) == 0] = bestsellers
                yield kind, np.log(total + (bestsellers / 2 + np.float32(0.1 / max(self.signals.likes.nnz, 1))))

    def _rows(self, people: People) -> csr_array:
        parts = [people.likes[name] for name in (self.task.target, *self.task.sources)]
        for graph in self.graphs:
            # A person counts among their own links, which ties them to those who link to them.
            own = diags_array(graph.linked.astype(np.float32)) if graph.tags is None else 0
            parts.append(rows_of(graph.matrix + own, people.users).sign())
        return hstack(parts, format="csr")


def fit(
    features: Mapping[str, np.ndarray], found: np.ndarray, open_: np.ndarray, likes: np.ndarray
) -> dict[str, float]:
    """A coefficient per feature, by Newton's method.

    All arrays are inner users × their head: `found` marks answers, and `open_` what could be listed.
    `likes` counts each user's answers; a user with many weighs more, but not in proportion.
    """
    x = np.stack(list(features.values()), axis=2) * open_[..., None]
    x -= x.sum(1, keepdims=True) / np.maximum(open_.sum(1), 1)[:, None, None].astype(np.float32)
    x *= open_[..., None]
    spread = x.std((0, 1), dtype=float)
    spread[spread < 1e-5] = np.inf  # a constant says nothing
    x /= spread.astype(np.float32)
    answers = found * open_ / np.sqrt(likes)[:, None] / np.sqrt(likes).mean()
    worth, target, flat = answers.sum(1), np.einsum("un,unk->k", answers, x), x.reshape(-1, x.shape[2])
    start = np.array([spread[0] if np.isfinite(spread[0]) else 0, *np.zeros(len(spread) - 1)])

    def loss(b: np.ndarray) -> tuple[float, np.ndarray]:
        logits = np.where(open_, x @ b.astype(np.float32), -1e4).astype(float)
        total = logsumexp(logits, axis=1)
        return worth @ total - target @ b + RIDGE / 2 * np.sum((b - start) ** 2), np.exp(logits - total[:, None])

    b = start
    now, chances = loss(b)
    for _ in range(12):
        means = np.einsum("un,unk->uk", chances.astype(np.float32), x)
        weighted = flat * (chances * worth[:, None]).reshape(-1, 1).astype(np.float32)
        curvature = weighted.T @ flat - (means.T * worth) @ means + RIDGE * np.eye(len(b))
        step = np.linalg.solve(curvature, worth @ means - target + RIDGE * (b - start))
        for size in (1, 1 / 4, 1 / 16):
            after, moved = loss(b - size * step)
            if after < now - 1e-3:
                b, now, chances = b - size * step, after, moved
                break
        else:
            break
    return dict(zip(features, (b / spread).tolist(), strict=True)) | ({} if start[0] else {"mixture": 1.0})
