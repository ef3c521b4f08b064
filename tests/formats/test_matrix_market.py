import numpy as np
import pytest
import scipy.io
from scipy.sparse import coo_array

from netcd.errors import InputError
from netcd.formats import Reading, read_tables
from netcd.formats.graphs import matrix_market
from netcd.formats.source import Source


def parse(text, **options):
    source = Source("m.mtx", f"%%MatrixMarket matrix {text}".encode())
    return matrix_market.read(source, Reading(**options))


def dense(tables, shape):
    matrix = np.zeros(shape)
    (table,) = tables.edges
    for source, target, *weight in table.frame.rows():
        row, column = int(source) - 1, int(target) - 1
        matrix[row, column] += weight[0] if weight else 1
        if table.directed is False:
            matrix[column, row] = matrix[row, column]
    return matrix


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "directed"),
    [
        ("suitesparse-karate.mtx", 34, 78, False),
        ("suitesparse-ragusa16.mtx", 24, 81, True),
        ("suitesparse-gd01b.mtx", 18, 37, True),
        ("lagraph-afiro-rectangular.mtx", 78, 102, False),
    ],
)
def test_real_files_are_the_matrices_that_scipy_finds(shared, name, nodes, edges, directed):
    tables = read_tables(shared / "formats" / name, Reading())
    assert list(tables.summary.values())[:3] == [nodes, edges, directed]
    expected = scipy.io.mmread(shared / "formats" / name, spmatrix=False).toarray()
    assert np.array_equal(dense(tables, expected.shape), expected)


@pytest.mark.parametrize("layout", [np.asarray, coo_array])
@pytest.mark.parametrize("scale", [1, 0.25])
@pytest.mark.parametrize("kind", ["general", "symmetric", "skew-symmetric", "oblong"])
def test_what_scipy_writes_comes_back(tmp_path, layout, scale, kind):
    square = np.random.default_rng(1).integers(-1, 3, (5, 5)) * scale
    forms = {"symmetric": square + square.T, "skew-symmetric": square - square.T}
    matrix = square[:3] if kind == "oblong" else forms.get(kind, square)
    path = tmp_path / "m.mtx"
    scipy.io.mmwrite(path, layout(matrix), symmetry=kind if kind in forms else "general")
    tables = read_tables(path, Reading())
    assert np.array_equal(dense(tables, matrix.shape), matrix)
    assert tables.directed == (kind in ("general", "skew-symmetric"))


def test_one_percent_sign_will_do_and_an_empty_row_is_a_node(file):
    path = file("%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n", "m.mtx")
    tables = read_tables(path, Reading())
    assert tables.nodes[0].frame.rows() == [("1",), ("2",), ("3",)]
    assert tables.edges[0].frame.rows() == [("2", "1")]


def test_a_symmetric_matrix_read_as_directed_has_both_triangles():
    tables = parse("coordinate pattern symmetric\n2 2 2\n2 1\n1 1", directed=True)
    assert sorted(tables.edges[0].frame.rows()) == [("1", "1"), ("1", "2"), ("2", "1")]


def test_two_labels_give_a_square_matrix_two_modes():
    tables = parse("coordinate real general\n2 2 1\n1 1 4", source_label="A", target_label="B")
    assert tables.summary["labels"] == {"A": 2, "B": 2}
    assert tables.edges[0].frame.rows() == [("1", "1", 4)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("coordinate complex general\n1 1 1\n1 1 1 1", "1: complex"),
        ("coordinate real odd\n1 1 0", "1: expected general"),
        ("coordinate real general", "1: no line"),
        ("coordinate real general\n2 2", "2: '2 2' does not give"),
        ("coordinate real general\n99999999999 1 0", "2: .* limit of 10,000,000"),
        ("array real general\n9999999 9999999\n1", "2: .* but 1 follow"),
        ("coordinate real symmetric\n2 3 0", "2: .* square"),
        ("coordinate real general\n2 2 2\n1 1 1", "2: 2 entries are declared, but 1"),
        ("coordinate real general\n% note\n2 2 1\n1 3 1", "4: '3' is not a column"),
        ("coordinate real general\n2 2 1\n1 2", "3: '1 2' is not a row, a column and a value"),
        ("coordinate real general\n2 2 1\n1 2 x", "3: 'x' is not a number"),
        ("coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1", "4: .* mirrors"),
    ],
)
def test_faults_name_the_file_and_line(text, message):
    with pytest.raises(InputError, match=f"m.mtx, line {message}"):
        parse(text)
