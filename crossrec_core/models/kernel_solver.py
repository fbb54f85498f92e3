"""Fits y ≈ Σ_r U[r, user] · V[r, item], where every row of U has the prior covariance s_r K, and of V, s_r G.

K = a₀ I + Σ a_p x_p x_pᵀ, so a row is Xθ plus a part of each node's own. Given the other rows, one row is a Gaussian
process regression, which is solved exactly. Each node keeps a mean and a variance (mean-field variational Bayes), and
the weights `a` follow MacKay's evidence updates. Row 0 is the user bias, row 1 the item bias, the rest are factors.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from crossrec_core.models.algebra import inverse, leading_vectors, scaled, unit
from crossrec_core.work.progress import report

SWEEPS = 10
FACTOR_VARIANCE = 0.05  # the least, in standardised values; with no floor, factors that predict well are pruned
FIRST_SHARE = 0.1  # what the graphs of a side start with
DOUBT = 1.25  # a graph's weight grows only while it explains this many times what chance would
POOLING = 5.0  # an eigenvector's weight leans on its graph's mean as on this many observations
NON_LIKES = 30.0  # per like; as the precision too, it makes the loss as sure as Poisson counts would be


class Nodes:
    """The users or the items that have events, and all that is known of them."""

    def __init__(self, of_pair: np.ndarray, design: np.ndarray, sizes: Sequence[int], rank: int, bias: int) -> None:
        """`design` is nodes × columns: some that need no weight, then `sizes[g]` eigenvectors of each graph."""
        self.of_pair, self.design = of_pair, design
        self.graph = np.repeat(np.arange(len(sizes)), sizes)
        self.free = design.shape[1] - len(self.graph)
        self.weights = FIRST_SHARE / max(len(sizes), 1) / np.array(sizes, float)[self.graph]
        self.rows = [bias, *range(2, rank + 2)]
        self.scales = np.full(rank + 2, FACTOR_VARIANCE)
        self.scales[[bias, 1 - bias]] = 0.5, 0.0
        self.mean, self.variance = np.zeros((2, rank + 2, len(design)), np.float32)
        self.mean[1 - bias] = 1
        self.effects = np.zeros((rank + 2, design.shape[1]), np.float32)  # θ
        self.effects[1 - bias, 0] = 1
        self.exposure = np.zeros(len(design), np.float32)  # a user's times an item's is their weight as a non-like

    @property
    def identity(self) -> float:
        return 1 - float(self.weights.sum())

    def regress(self, row: int, precision: np.ndarray, pull: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Solve one row, of which the events say exp(pull·x − precision·x²/2) for each node.

        Returns the squared size and the degrees of freedom of the own parts and of each eigenvector's effect.
        """
        own_prior = np.float32(self.identity * self.scales[row])
        prior = np.concatenate([np.ones(self.free), self.weights]) * self.scales[row]
        unknown = 1 / (1 + precision * own_prior)
        weighted = self.design * np.sqrt(precision * unknown)[:, None]
        covariance = np.linalg.inv(weighted.T @ weighted + np.diag(1 / prior))
        self.effects[row] = covariance @ ((pull * unknown) @ self.design)
        shared = self.design @ self.effects[row]
        self.variance[row] = own_prior * unknown
        own = (pull - precision * shared) * self.variance[row]
        self.mean[row] = shared + own
        freedom = np.maximum(1 - np.diag(covariance) / prior, 1e-9)[self.free :]
        return np.append(own @ own, self.effects[row, self.free :] ** 2), np.append(np.sum(1 - unknown), freedom)

    def reweigh(self, squares: np.ndarray, freedom: np.ndarray, uniform: bool) -> None:
        """Learn the weights and the rows' scales from what `regress` returned, as rows × (1 + eigenvectors)."""
        if len(self.graph) and not uniform:
            size, chance = (1 / self.scales[self.rows]) @ squares, freedom.sum(0)
            own, size, chance = (size[0] + 1) / (chance[0] + 1), size[1:], chance[1:] * DOUBT
            pooled = (np.bincount(self.graph, size) / np.bincount(self.graph, chance))[self.graph]
            weights = np.maximum((size + POOLING * pooled) / (chance + POOLING), 1e-12)
            self.weights = weights / (own + weights.sum())
        size = squares @ (1 / np.append(self.identity, self.weights))
        self.scales[self.rows] = (size + FACTOR_VARIANCE) / (freedom.sum(1) + 1)
        self.scales[2:] = np.maximum(self.scales[2:], FACTOR_VARIANCE)


def solve(users: Nodes, items: Nodes, values: np.ndarray | None, uniform: bool, seed: int) -> None:
    """Fit standardised values or, with None, likes against the non-likes that sampling would give on average."""
    pairs = csr_array((np.ones(len(users.of_pair), np.float32), (users.of_pair, items.of_pair)))
    if values is None:
        users.exposure[:], items.exposure[:] = NON_LIKES * pairs.sum(1), 1 / pairs.shape[1]
    if uniform:
        for nodes in (users, items):
            nodes.weights[:] = 1 / (len(nodes.weights) + 1)
    items.mean[2:] = np.random.default_rng(seed).normal(0, FACTOR_VARIANCE**0.5, items.mean[2:].shape)
    if values is not None:
        _start(users, items, pairs, values, seed)
    errors = np.ones(pairs.nnz, np.float32) if values is None else values.astype(np.float32)
    sureness = NON_LIKES if values is None else 3.0  # one over the variance of the noise
    for _ in range(SWEEPS):
        _update(users, items, pairs, errors, sureness, uniform)
        doubt = _update(items, users, pairs.T, errors, sureness, uniform)
        if values is not None:
            sureness = (len(errors) + 1) / (float(errors @ errors) + doubt + 1)


def _start(users: Nodes, items: Nodes, pairs: csr_array, values: np.ndarray, seed: int) -> None:
    """Point the items along the leading directions of the values.

    From a random start the factors of sparse ratings can fade before they find anything, and a noisy graph tips them.
    """
    rank = min(len(items.mean) - 2, *pairs.shape)
    left = values - (np.bincount(users.of_pair, values) / (np.bincount(users.of_pair) + 3))[users.of_pair]
    if rank and left.any():
        matrix = csr_array((left, (users.of_pair, items.of_pair)))
        vectors, _ = leading_vectors(
            scaled(matrix, inverse(pairs.sum(1), 0.5), inverse(pairs.sum(0), 0.25)), rank, seed
        )
        items.mean[2 : 2 + rank] = unit(vectors).T * 2 * np.sqrt(rank * FACTOR_VARIANCE)


def _update(nodes: Nodes, other: Nodes, pairs: csr_array, errors: np.ndarray, sureness: float, uniform: bool) -> float:
    """Solve each row of one side and keep `errors` in step. Returns the summed variance of the fitted values."""
    squares, spread = (np.ascontiguousarray((pairs @ part.T).T) for part in (other.mean**2, other.variance))
    overlap, blur = (other.mean * other.exposure) @ other.mean.T, other.variance @ other.exposure
    evidence = []
    for row in nodes.rows:
        report()
        before, partner = nodes.mean[row].copy(), other.mean[row].take(other.of_pair)
        pull = np.bincount(nodes.of_pair, errors * partner).astype(np.float32) + squares[row] * before
        pull -= nodes.exposure * (overlap[row] @ nodes.mean - overlap[row, row] * before)
        precision = squares[row] + spread[row] + nodes.exposure * (overlap[row, row] + blur[row])
        evidence.append(nodes.regress(row, sureness * precision, sureness * pull))
        errors -= (nodes.mean[row] - before).take(nodes.of_pair) * partner
    sizes, freedom = np.stack(evidence, axis=1)
    nodes.reweigh(sizes, freedom, uniform)
    return float(np.sum(nodes.variance * (squares + spread) + nodes.mean**2 * spread))
