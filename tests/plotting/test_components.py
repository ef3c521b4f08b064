"""The pictures of a decomposition show what NumPy finds."""

import tracemalloc

import numpy as np
import pytest
from scipy.sparse import random_array

import netcd
from netcd.decomposition import nmf, pca, svd
from netcd.errors import UsageError
from netcd.report.charts import charts_of, components, specs

CELLS = np.random.default_rng(0).integers(1, 10, (11, 8)).astype(float)
U, S, VT = np.linalg.svd(CELLS, full_matrices=False)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    rows = [f"n{node:02},{','.join(map(str, row))}" for node, row in enumerate(CELLS)]
    path = tmp_path_factory.mktemp("table") / "nodes.csv"
    path.write_text("\n".join(["id,a,b,c,d,e,f,g,h", *rows]))
    return netcd.read(nodes=path, attributes=list("abcdefgh"))


@pytest.fixture(scope="module")
def result(table):
    return svd(table, attributes=list("abcdefgh"), rank=4)


def close(values):
    return pytest.approx(values, rel=6e-3, abs=1e-4)


def image(ax):
    """With its rows and columns put back in the data's order."""
    rows, columns = (
        np.argsort([label.get_text() for label in labels])
        for labels in (ax.get_yticklabels(), ax.get_xticklabels())
    )
    return np.asarray(ax.images[0].get_array())[rows][:, columns]


def test_the_scree_plot_goes_on_with_the_next_singular_values(result):
    ax = result.plot()
    assert [bar.get_height() for bar in ax.patches] == close(S)
    assert [bar.get_center()[0] for bar in ax.patches] == close(range(1, 9))
    assert list(ax.lines[0].get_xdata()) == [4.5, 4.5]


def test_after_an_nmf_come_the_singular_values_of_its_residual(table):
    result = nmf(table, attributes=list("abcdefgh"), rank=2)
    rest = np.linalg.svd(CELLS - result.denoised().to_numpy(), compute_uv=False)
    assert [bar.get_height() for bar in result.plot().patches[2:]] == close(rest[:6])


def test_further_values_are_computed_only_for_the_scree_plot(result, monkeypatch):
    monkeypatch.delattr(components, "singular_triplets")
    assert result.plot(kind="sorted").images


def test_nodes_axes_and_attributes_are_drawn_in_the_chosen_components(result):
    dots, *axes = result.plot(components=(4, 2)).lines
    assert abs(dots.get_xydata()) == close(abs(U * S)[:, [3, 1]])
    signs = np.sign(dots.get_xydata()[0] * U[0, [3, 1]])
    ends = np.array(sorted(line.get_xydata()[1].tolist() for line in axes))
    true = np.array(sorted((VT[[3, 1]].T * signs).tolist()))
    assert ends / np.linalg.norm(ends) == close(true / np.linalg.norm(true))
    [dots] = result.plot(kind="attribute-map", components=(4, 2)).lines
    assert dots.get_xydata() == close((VT.T * S)[:, [3, 1]] * signs)


def test_three_components_are_projected_along_the_three_drawn_axes(result):
    dots, *lines = result.plot(components=(2, 3, 4), angle=50).lines
    camera = np.linalg.lstsq(result.coordinates[:, 1:], dots.get_xydata(), rcond=None)[0]
    assert result.coordinates[:, 1:] @ camera == close(dots.get_xydata())
    for row, line in zip(camera, lines, strict=False):
        end = line.get_xydata()[1]
        assert end / np.linalg.norm(end) == close(row / np.linalg.norm(row))


def test_the_images_hold_the_data_and_a_rank_one_term(result):
    ax = result.plot(kind="sorted", components=2)
    assert image(ax) == close(CELLS)
    order = [int(label.get_text()[1:]) for label in ax.get_yticklabels()]
    assert order == np.argsort(-result.coordinates[:, 1]).tolist()
    term = S[2] * np.outer(U[:, 2], VT[2])
    assert image(result.plot(kind="component", components=3)) == close(term)


def test_a_large_centred_matrix_is_pooled_without_its_zeros():
    cells = random_array((3000, 3000), density=0.001, rng=0, format="csr")
    result = pca(netcd.from_scipy(cells, directed=True), rank=2)
    with specs.within(specs.Settings(cells=30, kind="sorted", components=(1,))):
        tracemalloc.start()
        drawn = dict(charts_of(result))["sorted"].spec["data"][0]["z"]
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 3000 * 3000
    rows = np.argsort(-result.coordinates[:, 0], kind="stable")[:100]
    columns = np.argsort(-result.loadings["columns"].values[:, 0], kind="stable")
    blocks = result.fit.data.dense_rows(rows)[:, columns].reshape(100, 30, 100).mean(axis=(0, 2))
    assert np.nan_to_num(np.array(drawn[0], float)) == pytest.approx(blocks, rel=6e-3, abs=1e-9)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"components": (1, 5)}, "no component 5"),
        ({"components": (1, 2, 3, 4)}, "at most 3"),
        ({"components": (0, 1)}, "whole numbers from 1"),
        ({"components": "12"}, "whole numbers from 1"),
        ({"components": 1, "kind": "scree"}, "takes no components"),
        ({"angle": 10}, "three components"),
    ],
)
def test_components_that_cannot_be_drawn_are_refused(result, arguments, words):
    with pytest.raises(UsageError, match=words):
        result.plot(**arguments)
