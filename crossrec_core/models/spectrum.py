"""The smoothest eigenvectors of a graph's normalised Laplacian, L = I − D^-½ A D^-½.

D holds each degree plus the mean degree. With the bare degrees, most of the smoothest eigenvectors of a real graph sit
on a few nodes at its fringe, and say nothing about the rest.

Tags B (nodes × tags) stand for the graph A = B T⁻¹ Bᵀ, with the tags' totals, raised likewise, in T. Its eigenvectors
are the left singular vectors of D^-½ B T^-½, so it is never built.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh, qr
from scipy.sparse import block_array, csr_array, diags_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, eigsh

from crossrec_core.data.graph import Graph
from crossrec_core.models.task import Task
from crossrec_core.work.progress import report
from crossrec_core.work.store import storable

LINK_VECTORS = 50
TAG_VECTORS = 100
DENSE_NODES = 400  # a component up to this size is solved directly
RESIDUAL = 1e-4  # ‖Lx − λx‖ at which a unit vector is accepted
PRODUCTS = 100  # the most products with a graph; one that needs more has no clear structure to find
DEGREE = 24


@storable
@dataclass(frozen=True, eq=False)
class Spectrum:
    vectors: np.ndarray  # nodes × p, float32; zero for isolated nodes, and of mean square one over the others
    values: np.ndarray  # Laplacian eigenvalues, rising and below one


def spectrum(task: Task, graph: Graph) -> Spectrum:
    count = LINK_VECTORS if graph.tags is None else TAG_VECTORS
    return task.store.get(("spectrum", graph.digest, count), lambda: smoothest(graph, count))


def smoothest(graph: Graph, count: int) -> Spectrum:
    """At most `count` eigenvectors, which the connected components share by size, so tiny ones cannot use them up."""
    nodes, tagged = np.flatnonzero(graph.linked), graph.tags is not None
    if not len(nodes):
        return Spectrum(np.zeros((graph.n_nodes, 0), np.float32), np.zeros(0))
    matrix = graph.matrix[nodes].astype(np.float64)
    matrix = matrix[:, np.unique(matrix.indices)]
    left, right = (diags_array((degree + degree.mean()) ** -0.5) for degree in (matrix.sum(1), matrix.sum(0)))
    matrix = csr_array(left @ matrix @ right)
    joined = block_array([[None, matrix], [matrix.T, None]]) if tagged else matrix
    component = connected_components(joined, directed=False)[1][: len(nodes)]
    found = []
    for label, share in zip(*_seats(np.bincount(component), count), strict=True):
        members = np.flatnonzero(component == label)
        block = matrix[members]
        block = block[:, np.unique(block.indices)]
        values, vectors = _singular(block, share) if tagged else _leading([block], share)
        found += [(1 - value, nodes[members], vector) for value, vector in zip(values, vectors.T, strict=True)]
    # From an eigenvalue of one on, linked nodes are no more alike than any others.
    found = sorted((one for one in found if one[0] < 1 - RESIDUAL), key=lambda one: round(one[0], 6))
    result = np.zeros((graph.n_nodes, len(found)), np.float32)
    for column, (_, members, vector) in enumerate(found):
        result[members, column] = vector * np.sign(vector[np.abs(vector).argmax()]) * np.sqrt(len(nodes))
    return Spectrum(result, np.maximum([value for value, _, _ in found], 0.0))


def _seats(sizes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Which components get eigenvectors and how many, by D'Hondt's rule."""
    largest = np.argsort(-sizes, kind="stable")[:count]
    quotients = (sizes[largest, None] / np.arange(1, count + 1)).ravel()
    won = np.argsort(-quotients, kind="stable")[:count]
    places, seats = np.unique(won[quotients[won] >= 1] // count, return_counts=True)
    return largest[places], seats


def _singular(block: csr_array, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Squared singular values and left vectors, solved on the shorter side."""
    flipped = csr_array(block.T)
    if block.shape[0] <= block.shape[1]:
        return _leading([block, flipped], count)
    values, vectors = _leading([flipped, block], min(count, block.shape[1]))
    return values, block @ vectors / np.sqrt(np.maximum(values, RESIDUAL))


def _leading(factors: list[csr_array], count: int) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenpairs of a symmetric product of one or two factors with no negative entry.

    Subspace iteration with a Chebyshev filter finds repeated eigenvalues, which Lanczos misses, in bounded time.
    """
    size = factors[0].shape[0]
    if size <= DENSE_NODES:
        values, vectors = eigh((factors[0] if len(factors) == 1 else factors[0] @ factors[1]).toarray())
        return values[::-1][:count], vectors[:, ::-1][:, :count]
    factors = [factor.astype(np.float32) for factor in factors]

    def times(block: np.ndarray) -> np.ndarray:
        report()
        for factor in reversed(factors):
            block = factor @ block
        return block

    whole = LinearOperator((size, size), times, dtype=np.float32)
    top = 1.01 * float(eigsh(whole, 1, which="LA", v0=np.ones(size, np.float32), tol=0.01)[0][0])
    bottom, products = -top if len(factors) == 1 else 0.0, 0
    vectors = np.random.default_rng(0).standard_normal((size, count + max(14, count // 4)), np.float32)
    while True:
        basis = qr(vectors, mode="economic", check_finite=False)[0]
        image = times(basis)
        values, turn = eigh(basis.T @ image)
        vectors, image = basis @ turn, image @ turn
        if products >= PRODUCTS or np.linalg.norm((image - vectors * values)[:, -count:], axis=0).max() < RESIDUAL:
            break
        # Damp all below the block's last value, but stretch no direction by more than float32 can bear.
        half = max(float(values[0]) - bottom, top / 1000) / 2
        centre = bottom + half
        degree = int(np.clip(12 / np.arccosh(max((top - centre) / half, 1.0001)), 1, DEGREE))
        products += degree
        earlier, vectors = vectors, (image - centre * vectors) / half
        for _ in range(degree - 1):
            earlier, vectors = vectors, (times(vectors) - centre * vectors) * (2 / half) - earlier
    return values[::-1][:count].astype(np.float64), vectors[:, ::-1][:, :count]
