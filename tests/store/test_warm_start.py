import pytest

from netcd import communities, study
from netcd.communities import _search
from netcd.communities._grouping import numbered
from netcd.errors import InputError

TRIANGLES = "source,target\na,b\nb,c\nc,a\nc,d\nd,e\ne,f\nf,d\n"
GROUPS = dict(zip("abcdef", [0, 0, 0, 1, 1, 1], strict=True))
STUDY = """format = 1
[[imports]]
file = "edges.csv"
directed = false
replace = true
[projections.all]
[steps.groups]
method = "communities.leiden"
start = "property:{start}"
write = "group"
"""
COLD = "starts cold"


@pytest.fixture
def triangles(db, file):
    db.import_file(path := file(TRIANGLES), directed=False)
    return path


@pytest.fixture
def starts(monkeypatch):
    """The groups that each search began from."""
    seen, read = [], _search._starting_groups

    def noting(network, reference):
        start = read(network, reference)
        seen.append(None if start is None else numbered(start).tolist())
        return start

    monkeypatch.setattr(_search, "_starting_groups", noting)
    return seen


def test_one_command_serves_the_first_night_and_the_next(db, triangles, cli, stored, starts):
    command = ["communities", "leiden", "--start", "property:group", "--write", "group"]
    for extra, cold in ([["--dry-run"], True], [[], True], [[], False]):
        outcome = cli(*command, *extra)
        assert (outcome.code, COLD in outcome.err) == (0, cold)
        if not extra:
            assert db.explain("group").network.state == "unchanged"
    assert starts == [None, None, [*GROUPS.values()]]
    assert stored("group") == GROUPS


def test_a_start_that_the_run_does_not_supply_is_an_error(db, triangles, cli):
    leiden = ["communities", "leiden", "--start", "property:group"]
    for extra in ([], ["--write", "groups"], ["--write", "group", "--file", triangles]):
        outcome = cli(*leiden, *extra)
        assert (outcome.code, "no node property 'group'" in outcome.err) == (1, True)
    assert len(db.runs()) == 1


def test_python_names_the_property_as_optional(db, triangles, stored, starts):
    for _ in range(2):
        network = db.project(optional_attributes=["group"])
        with pytest.raises(InputError, match="'gruop'"):
            communities.leiden(network, start="property:gruop")
        db.write(communities.leiden(network, start="property:group"), "group")
    assert starts == [None, [*GROUPS.values()]]
    with pytest.raises(InputError, match="Bring it along"):
        communities.leiden(db.project(), start="property:group")


def test_nodes_that_all_lack_a_stored_property_start_cold(db, triangles, starts):
    db.query("MATCH (n:Node {id: 'f'}) SET n.group = 7", write=True)
    network = db.project(optional_attributes=["group"], around="a")
    assert communities.leiden(network, start="property:group").summary["communities"] == 1
    assert starts == [None]


def test_one_study_serves_the_first_night_and_the_next(db, file, stored, starts):
    file(TRIANGLES)
    with pytest.raises(InputError, match="'gruop'"):
        study.run(file(STUDY.format(start="gruop"), "study.toml"), db=db)
    for _ in range(2):
        study.run(file(STUDY.format(start="group"), "study.toml"), db=db)
    assert starts == [None, [*GROUPS.values()]]
    assert stored("group") == GROUPS
