import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array, diags_array
from threadpoolctl import threadpool_limits

from netcd.errors import UndefinedError
from netcd.executor import running
from netcd.features.kmeans import kmeans
from netcd.linalg import eigen
from netcd.linalg.eigen import eigenpairs
from netcd.linalg.subspace_iteration import filtered_vectors

GRAPHS = {
    "small": nx.karate_club_graph,
    "hubs": lambda: nx.barabasi_albert_graph(500, 3, seed=1),
    "ring": lambda: nx.cycle_graph(320),
    "star": lambda: nx.star_graph(400),
    "cube": lambda: nx.hypercube_graph(9),
    "copies": lambda: nx.disjoint_union_all([nx.karate_club_graph()] * 12),
    "no edges": lambda: nx.empty_graph(400),
}


def laplacian(graph):
    return csr_array(nx.laplacian_matrix(graph), dtype=float)


@pytest.mark.parametrize(
    ("end", "semidefinite"), [("largest", False), ("smallest", False), ("smallest", True)]
)
@pytest.mark.parametrize("name", GRAPHS)
def test_eigenpairs_equal_lapacks_with_every_copy_of_a_repeated_value(name, end, semidefinite):
    matrix = laplacian(GRAPHS[name]())
    values, vectors, ended = eigenpairs(matrix, 9, end, semidefinite=semidefinite)
    every = np.linalg.eigvalsh(matrix.toarray())
    assert values == pytest.approx(every[:9] if end == "smallest" else every[:-10:-1], abs=1e-7)
    assert vectors.T @ vectors == pytest.approx(np.eye(9), abs=1e-7)
    assert matrix @ vectors == pytest.approx(vectors * values, abs=1e-5)
    assert ended.residual < 1e-5
    assert (vectors.max(axis=0) >= -vectors.min(axis=0) * (1 - 1e-5)).all()


@pytest.mark.parametrize("end", ["largest", "smallest"])
@pytest.mark.parametrize("name", GRAPHS)
def test_the_solver_for_large_matrices_equals_lapack_on_any_threads(name, end, monkeypatch):
    monkeypatch.setattr(eigen, "_FILTERED_FROM_CELLS", 0)
    matrix = laplacian(GRAPHS[name]())
    with running(threads=3):
        values, vectors, _ = eigenpairs(matrix, 20, end)
    every = np.linalg.eigvalsh(matrix.toarray())
    assert values == pytest.approx(every[:20] if end == "smallest" else every[:-21:-1], abs=1e-7)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(20), atol=1e-7)
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-5)
    with running(threads=1):
        assert np.array_equal(vectors, eigenpairs(matrix, 20, end).vectors)


def test_filtering_needs_no_help_with_an_outlying_and_a_repeated_eigenvalue():
    diagonal = np.r_[2, [1.2] * 6, np.linspace(1.1, 0.1, 600)]
    vectors, _ = filtered_vectors(diags_array(diagonal, format="csr"), 12, 1e-9, 100)
    assert diagonal @ vectors**2 == pytest.approx(diagonal[:12], abs=1e-12)


def test_a_long_path_has_its_known_smallest_eigenvalues():
    n = 20_000
    values = eigenpairs(laplacian(nx.path_graph(n)), 4, "smallest", semidefinite=True).values
    assert values == pytest.approx(2 - 2 * np.cos(np.pi * np.arange(4) / n), rel=1e-6, abs=1e-14)


@pytest.mark.parametrize("name", ["star", "cube"])
def test_the_basis_of_a_repeated_eigenvalue_is_the_same_on_every_run(name):
    matrix = laplacian(GRAPHS[name]())
    first, second = (eigenpairs(matrix, 5, "largest").vectors for _ in range(2))
    assert np.array_equal(first, second)


def test_running_out_of_iterations_is_an_error():
    with pytest.raises(UndefinedError, match="did not converge"):
        eigenpairs(laplacian(nx.path_graph(2000)), 3, "largest", max_iterations=2)


def test_kmeans_is_the_same_on_any_number_of_threads():
    points = np.random.default_rng(0).random((2000, 3))
    groups = kmeans(points, 6, seed=2**40)
    with threadpool_limits(1):
        assert np.array_equal(groups, kmeans(points, 6, seed=2**40))


def test_kmeans_keeps_equal_rows_together():
    groups = kmeans(np.array([[0.0], [1], [0], [1]]), 3)
    assert groups[0] == groups[2] != groups[1] == groups[3]
