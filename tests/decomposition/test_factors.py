import re
import sys
from dataclasses import replace

import click
import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

import netcd
from netcd.decomposition import apply, lda, nmf, pca, save_model, svd
from netcd.decomposition._data import Data
from netcd.decomposition._results import factors
from netcd.errors import InputError, UsageError
from netcd.results.factors import Factors, Mode

PLANTED = {"n07": ("x3", 9), "n41": ("x10", -8), "n23": ("x18", 7)}


@pytest.fixture
def people(file):
    """Sixty nodes of rank two and a little noise, three of them with one attribute out of line."""
    random = np.random.default_rng(0)
    cells = 3 * random.normal(size=(60, 2)) @ random.normal(size=(2, 20))
    cells += random.normal(0, 0.1, cells.shape)
    for node, (attribute, by) in PLANTED.items():
        cells[int(node[1:]), int(attribute[1:])] += by
    frame = pl.DataFrame(cells, [f"x{j}" for j in range(20)])
    ids = pl.Series("id", [f"n{i:02}" for i in range(60)])
    return file(frame.insert_column(0, ids).write_csv(), "people.csv")


@pytest.fixture
def on_people(cli, people):
    common = ["decomposition", "svd", "--nodes", people, "--attributes", "x*", "--rank", 2]
    return lambda *more: cli(*common, *more)


@pytest.fixture
def club(db, fixtures):
    folder = fixtures / "films" / "club"
    db.import_file(
        edges=[f"User-RATED->Film={folder / 'ratings.csv'}"], nodes=[f"Film={folder / 'films.csv'}"]
    )
    return ["decomposition", "svd", "--type", "RATED", "--weight", "stars", "--rank", 3]


@pytest.fixture
def six(file):
    return netcd.read(file("source,target\na,b\nc,d\ne,f"))


def some_rows(network, **kind):
    """Data on four of six nodes, and factors that are neither orthogonal nor a good fit."""
    random = np.random.default_rng(1)
    cells = random.normal(size=(4, 5)) * (random.random((4, 5)) < 0.6)
    data = Data(network, csr_array(cells), np.array([0, 2, 3, 5]), pl.Series(list("vwxyz")), **kind)
    return data, random.normal(size=(4, 2)), np.array([2, 0.5]), random.normal(size=(5, 2))


@pytest.mark.parametrize("kind", [{}, {"shift": np.arange(5.0)}, {"missing": True}])
def test_residuals_error_and_interestingness_are_those_of_the_dense_matrices(six, kind):
    data, left, weights, right = parts = some_rows(six, **kind)
    result, cells, rebuilt = factors(*parts), data.dense(), left * weights @ right.T
    gaps = (cells - rebuilt) * (cells != 0 if data.missing else 1)
    for scores, expected in ((result.residuals, gaps), (result.interestingness, rebuilt)):
        lengths = dict(zip("acdf", np.linalg.norm(expected, axis=1), strict=True))
        assert scores.to_dict() == pytest.approx(lengths)
    error = np.linalg.norm(gaps) / np.linalg.norm(cells)
    assert result.summary["relative_error"] == pytest.approx(error)
    assert np.allclose(result.loadings_frame()["interestingness"], np.linalg.norm(rebuilt, axis=0))
    for node, because in result.residuals.to_frame().select("node", "because").iter_rows():
        assert because[0] == "vwxyz"[np.abs(gaps["acdf".index(node)]).argmax()]


@pytest.fixture
def documents(file):
    """Counts of two topics in documents of very unlike length. The short d00 is off topic."""
    random = np.random.default_rng(0)
    rates = np.kron(np.eye(2), np.ones(15))[np.arange(80) % 2] + 0.02
    rates = np.c_[rates, np.zeros((80, 5))] * np.geomspace(3, 300, 80)[:, None]
    rates[0] = np.r_[np.zeros(30), np.full(5, 3)]
    counts = random.poisson(rates)
    frame = pl.DataFrame(counts, [f"w{j:02}" for j in range(35)])
    ids = pl.Series("id", [f"d{i:02}" for i in range(80)])
    return netcd.read(nodes=file(frame.insert_column(0, ids).write_csv())), counts


def test_residuals_of_counts_are_shares_of_the_rows_lengths(documents, tmp_path):
    network, counts = documents
    result, axes = svd(network, attributes="w*", rank=2), np.linalg.svd(counts)[2][:2]
    shares = np.linalg.norm(counts - counts @ axes.T @ axes, axis=1) / np.linalg.norm(
        counts, axis=1
    )
    assert result.residuals.values == pytest.approx(shares)
    assert next(iter(result.summary["outliers"])) == "d00"
    save_model(result, tmp_path / "model")
    assert apply(network, model=tmp_path / "model").residuals.values == pytest.approx(shares)
    lengths = counts.sum(axis=1)
    assert np.corrcoef(pca(network, attributes="w*", rank=2).residuals.values, lengths)[0, 1] < 0


@pytest.mark.parametrize(("method", "options"), [(nmf, {"variant": "kl"}), (lda, {})])
def test_a_model_of_counts_places_its_nodes_as_they_were_fitted(
    documents, tmp_path, method, options
):
    fitted = method(documents[0], attributes="w*", rank=2, **options)
    save_model(fitted, tmp_path / "model")
    gaps = apply(documents[0], model=tmp_path / "model").coordinates - fitted.coordinates
    assert np.linalg.norm(gaps) < 1e-3 * np.linalg.norm(fitted.coordinates)


def test_the_automatic_rank_looks_past_a_large_mean(file):
    random = np.random.default_rng(0)
    cells = 100 + random.normal(size=(80, 3)) @ random.normal(size=(3, 20))
    frame = pl.DataFrame(cells + random.normal(0, 0.05, cells.shape)).with_row_index("id")
    network = netcd.read(nodes=file(frame.write_csv()))
    assert svd(network, attributes="column*", rank="auto").summary["rank"] == 4


def test_an_exact_fit_has_no_outliers(people):
    result = svd(netcd.read(nodes=people, attributes="x*"), attributes="x*", rank=20)
    assert result.summary["relative_error"] == 0
    assert result.summary["outliers"] == {}
    assert result.residuals.to_frame()["because"].null_count() == 60


def test_a_component_lists_its_largest_entries_by_name(six):
    data, left, weights, _ = some_rows(six)
    right = np.array([[0, 1, -3, 2, 0], [1, 1, 0, 0, 0]]).T
    first, second = factors(data, left, weights, right).summary["components"]
    assert list(first["attributes"].items()) == [("x", -3), ("y", 2), ("w", 1)]
    assert list(second["attributes"]) == ["v", "w"]
    assert list(first["nodes"]) == ["acdf"[row] for row in np.argsort(-np.abs(left[:, 0]))]


def test_modes_of_a_tensor_may_differ_in_size_and_be_nodes(six):
    modes = {
        "targets": Mode(six.ids, np.eye(6, 2), np.arange(6)),
        "types": Mode(pl.Series(["KNOWS", "LIKES", "OWES"]), np.eye(3)),
    }
    result = Factors(six, np.ones((6, 2)), np.array([2.0, 1.0]), modes)
    assert result.components.to_frame()["targets"].to_list() == ["a (+1)", "b (+1)", ""]
    assert result.loadings_frame().shape == (9, 5)
    with pytest.raises(UsageError, match="gives no denoised data"):
        result.denoised()


def test_planted_anomalies_rank_first_with_their_attributes(on_people):
    rows = on_people("--show", "residuals", "--top", 3).rows
    found = {row["node"]: re.match(r"(\w+) \((.*?)\)", row["because"]).groups() for row in rows}
    assert found.keys() == PLANTED.keys()
    for node, (attribute, by) in PLANTED.items():
        assert found[node][0] == attribute
        assert 0.5 < float(found[node][1]) / by <= 1  # the components take up a part
    assert list(on_people("--json").json["summary"]["outliers"])[:3] == list(found)


def test_coordinates_times_loadings_are_the_denoised_data(on_people, tmp_path):
    paths = {option: tmp_path / f"{option}.csv" for option in ("output", "loadings", "denoised")}
    assert on_people(*(f"--{option}={path}" for option, path in paths.items())).code == 0
    left, right = (pl.read_csv(paths[part])["x1", "x2"].to_numpy() for part in list(paths)[:2])
    assert np.allclose(left @ right.T, pl.read_csv(paths["denoised"])[:, 1:].to_numpy())


def test_denoised_data_is_in_the_units_of_the_file(on_people, people, tmp_path):
    path = tmp_path / "denoised.parquet"
    assert on_people("--scale", "zscore", "--rank", 20, "--denoised", path).code == 0
    assert np.allclose(pl.read_parquet(path)[:, 1:], pl.read_csv(people)[:, 1:])


def test_a_saved_model_finds_the_same_outliers(cli, on_people, people, tmp_path):
    model, part = tmp_path / "model.npz", ["--show", "residuals", "--top", 3]
    fitted = on_people("--save-model", model, *part).rows
    applied = cli("decomposition", "apply", "--model", model, "--nodes", people, *part).rows
    assert [row["because"] for row in applied] == [row["because"] for row in fitted]


def test_denoised_data_that_would_not_fit_in_memory_is_refused(six):
    size = 10**6
    network = replace(six, nodes=six.nodes[np.zeros(size, int)])
    data = Data(network, csr_array((size, size)), np.arange(size), network.ids)
    result = factors(data, np.ones((size, 1)), np.ones(1), np.ones((size, 1)))
    with pytest.raises(InputError, match="The denoised data would have"):
        result.denoised()


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--loadings", "out.txt"], "Cannot tell a format"),
        (["--denoised", "nowhere/out.csv"], "Check --denoised"),
        (["--save-model", "nowhere/model.npz"], "Check --save-model"),
        (["-o", "out.csv", "--loadings", "./out.csv"], "both name"),
        (["--show", "components", "--write"], "cannot be written"),
    ],
)
def test_bad_outputs_are_refused_before_the_input_is_read(cli, options, complaint):
    outcome = cli("decomposition", "svd", "--file", "absent.csv", *options)
    assert (outcome.code, complaint in outcome.err) == (2, True), outcome.err


def test_a_part_that_the_method_lacks_is_refused_and_nothing_is_saved(on_people, tmp_path):
    outcome = on_people("--show", "bumpiness", "--loadings", tmp_path / "loadings.csv")
    assert outcome.code == 2
    assert "svd gives no bumpiness" in outcome.err
    assert not (tmp_path / "loadings.csv").exists()


@pytest.mark.parametrize("part", ["coordinates", "components", "residuals"])
def test_a_terminal_of_80_columns_shows_whole_numbers(on_people, monkeypatch, part):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    lines = click.unstyle(on_people("--show", part, "--rank", 15, "--top", 3).out).splitlines()
    assert max(map(len, lines)) <= 80
    assert len(lines) == 5 or sum(line.startswith("Component") for line in lines) == 3
    assert all(line.count("(") == line.count(")") for line in lines)


def test_each_part_is_stored_on_the_rows_alone(db, file):
    db.import_file(file("source,target\na,b\nc,d\ne,f"))
    parts = some_rows(db.project())
    result = factors(*parts, clusters=["+0", None, "-", "+0"], scores={"bumpiness": np.arange(4)})
    for name, part in {"c": result.clusters, "b": result.bumpiness, "v": result}.items():
        db.write(part, name)
        stored = db.query(f"MATCH (n:Node) WHERE n.{name} IS NOT NULL RETURN n.id, n.{name}")
        assert dict(row.values() for row in stored) == part.to_dict()
    assert result.clusters.to_dict() == {"a": "+0", "d": "-", "f": "+0"}
    assert result.bumpiness.to_dict() == {"a": 0, "c": 1, "d": 2, "f": 3}
    assert list(result.to_dict()) == list("acdf")


def test_a_two_mode_write_stores_the_vectors_of_both_sides(db, cli, club):
    users = cli(*club, "--rows", "User", "--write").rows
    films = cli(*club, "--rows", "Film").rows
    assert (len(users), len(films)) == (60, 40)
    query = "MATCH (n:User|Film) RETURN labels(n)[0] + ':' + coalesce(n.id, n.user, n.film), n.svd"
    stored = dict(row.values() for row in db.query(query))
    for row in users + films:
        shown = [float(row[f"x{k}"]) for k in (1, 2, 3)]
        assert np.allclose(np.abs(stored[row["node"]]), np.abs(shown), atol=1e-6)


@pytest.mark.large
def test_coras_words_are_decomposed_from_the_database_and_written_back(db, cli, shared):
    cora = shared / "data" / "cora"
    options = {"nodes": cora / "cora.content.gz", "node_columns": "id,w*,subject"}
    db.import_file(cora / "cora.cites", **options)
    command = ["decomposition", "svd", "--label", "Node", "--attributes", "w*", "--rank", 7]
    summary = cli(*command, "--write", "--json").json["summary"]
    assert cli(*command, "--show", "residuals", "--write").code == 0

    network = netcd.read(cora / "cora.cites", attributes="w*", **options)
    words = netcd.features.attribute_matrix(network, ["w*"]).to_numpy()
    squares, axes = (part[..., :-8:-1] for part in np.linalg.eigh(words.T @ words))
    assert summary["weights"] == pytest.approx(np.sqrt(squares), rel=1e-4)
    stored = {
        row["n.id"]: row for row in db.query("MATCH (n:Node) RETURN n.id, n.svd, n.svd_residuals")
    }
    vectors = np.array([stored[node]["n.svd"] for node in network.ids])
    assert np.allclose(np.abs(vectors), np.abs(words @ axes), atol=1e-2)
    residuals = np.linalg.norm(words - words @ axes @ axes.T, axis=1) / np.linalg.norm(
        words, axis=1
    )
    assert np.allclose(
        [stored[node]["n.svd_residuals"] for node in network.ids], residuals, atol=1e-2
    )
