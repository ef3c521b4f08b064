import json
import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.io import mmread
from scipy.sparse import load_npz

from netcd import matrices
from netcd.exporting.matrices import save_matrix

AWKWARD = '007,Zoë,0.1 Zoë,"a""b",3 node,007,2 node,node,1'


@pytest.mark.parametrize("kind", ["normalized_laplacian", "walk", "incidence", "pseudoinverse"])
def test_scipy_loads_the_same_values_and_the_keys_are_inside(network, tmp_path, kind):
    matrix = getattr(matrices, kind)(network(AWKWARD, lone="z"))
    save_matrix(matrix, npz := tmp_path / "m.NPZ")
    save_matrix(matrix, mtx := tmp_path / "m.mtx")
    assert_array_equal(load_npz(npz).toarray(), matrix.to_numpy())
    assert_array_equal(mmread(mtx).toarray(), matrix.to_numpy())
    for side, keys in (("row", list(matrix.rows)), ("column", list(matrix.columns))):
        assert np.load(npz)[f"{side}_keys"].tolist() == keys
        found = re.findall(rf"^% {side} \d+ (.*)", mtx.read_text("ascii"), re.MULTILINE)
        assert list(map(json.loads, found)) == keys


def test_a_pipe_gets_a_grid_or_entries_and_json_has_the_keys(cli, file):
    command = ("matrix", "laplacian", "--file", file("source,target\na,b\n"), "--undirected")
    assert cli(*command).rows == [{"": "a", "a": "1", "b": "-1"}, {"": "b", "a": "-1", "b": "1"}]
    assert (
        cli(*command, "--layout", "entries", "--top", 1).out == "row,column,value\na,a,1\na,b,-1\n"
    )
    document = cli(*command, "--json").json
    assert document["run"]["method"] == "matrices.laplacian"
    assert (document["summary"]["shape"], document["summary"]["row_keys"]) == ([2, 2], ["a", "b"])
    assert document["rows"][1] == {"row": "a", "column": "b", "value": -1}
    assert cli(*command, "-o", "m.npy").code == 2


def test_a_formula_in_a_key_stays_text_in_rows_and_header(network, tmp_path):
    save_matrix(matrices.adjacency(network("=1+1,b,-2")), path := tmp_path / "m.csv")
    assert path.read_text().splitlines() == ['"",\'=1+1,b', "'=1+1,0,-2", "b,-2,0"]


def test_a_huge_grid_is_refused_and_spoils_no_file(cli, file):
    edges = file("source,target\n" + "".join(f"a{n},b{n}\n" for n in range(2000)))
    kept = file("old", "out.csv")
    outcome = cli("matrix", "adjacency", "--file", edges, "-o", kept)
    assert (outcome.code, kept.read_text()) == (1, "old")
    assert "16,000,000 cells" in outcome.err
    assert len(cli("matrix", "adjacency", "--file", edges, "--layout", "entries").rows) == 2000
