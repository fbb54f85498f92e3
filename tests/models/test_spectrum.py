import numpy as np
import pandas as pd
import pytest
from scipy.linalg import block_diag

from crossrec_core.data.graph import Graph
from crossrec_core.models.spectrum import DENSE_NODES, smoothest


def graph_of(matrix, tags=False):
    node, other = np.nonzero(matrix)
    rows = pd.DataFrame({"node": node, "other": other, "strength": matrix[node, other]})
    return Graph("g", "user", len(matrix), rows, pd.RangeIndex(matrix.shape[1]) if tags else None)


def uneven(size, seed=0):
    """Connected, with hubs and with strengths."""
    rng = np.random.default_rng(seed)
    reach = rng.pareto(1.5, size) + 0.3
    matrix = np.triu(
        (rng.random((size, size)) < np.outer(reach, reach) * 2 / size) * rng.integers(1, 4, (size,) * 2), 1
    )
    matrix = matrix + np.eye(size, k=1)
    return matrix + matrix.T


def scaled(matrix):
    left, right = ((degree + degree[degree > 0].mean()) ** -0.5 for degree in (matrix.sum(1), matrix.sum(0)))
    return left[:, None] * matrix * right


def assert_matches_dense(found, adjacency, count):
    laplacian = np.eye(len(adjacency)) - adjacency
    values = np.linalg.eigvalsh(laplacian)[:count]
    vectors = found.vectors / np.sqrt(adjacency.any(1).sum())
    np.testing.assert_allclose(found.values, values[values < 1 - 1e-4], atol=1e-4)
    np.testing.assert_allclose(laplacian @ vectors, vectors * found.values, atol=2e-4)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(len(found.values)), atol=1e-3)


@pytest.mark.parametrize("size", [60, DENSE_NODES + 100])
def test_links_with_uneven_degrees_match_a_dense_solver(size):
    matrix = uneven(size)
    assert_matches_dense(smoothest(graph_of(matrix), 20), scaled(matrix), 20)


def test_many_components_match_a_dense_solver():
    matrix = block_diag(uneven(20), np.zeros((3, 3)), *[uneven(4, seed % 3) for seed in range(12)])
    assert_matches_dense(smoothest(graph_of(matrix), 100), scaled(matrix), 100)


def test_repeated_eigenvalues_within_a_component_are_all_found():
    matrix = block_diag(0, *[1 - np.eye(30)] * 15)
    matrix[0, 1::30] = matrix[1::30, 0] = 1
    assert_matches_dense(smoothest(graph_of(matrix), 15), scaled(matrix), 15)


@pytest.mark.parametrize("shape", [(40, 8), (30, 70), (600, 450), (450, 600)])
def test_tags_match_the_dense_graph_that_they_stand_for(shape):
    rng = np.random.default_rng(0)
    matrix = (rng.random(shape) < 6 / min(shape) * rng.random(shape[1])) * 1.0
    matrix[:, 0] = 1
    assert_matches_dense(smoothest(graph_of(matrix, tags=True), 12), scaled(matrix) @ scaled(matrix).T, 12)


def test_tiny_components_do_not_use_up_the_budget():
    found = smoothest(graph_of(block_diag(*[9 - 9 * np.eye(3)] * 30, uneven(200))), 20)
    assert len(found.values) == 20
    assert not found.vectors[:90].any()


def test_isolated_nodes_get_zeros_and_change_nothing():
    matrix = uneven(DENSE_NODES + 50)
    alone, padded = (smoothest(graph_of(one), 10).vectors for one in (matrix, np.pad(matrix, (7, 0))))
    assert not padded[:7].any()
    np.testing.assert_array_equal(padded[7:], alone)


def test_a_graph_without_links_has_no_eigenvectors():
    assert smoothest(graph_of(np.zeros((4, 4))), 10).vectors.shape == (4, 0)
