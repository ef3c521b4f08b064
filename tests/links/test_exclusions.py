import json

import networkx as nx
import pytest

import netcd
from netcd import links
from netcd.errors import UsageError

METHODS = [name for name in links.__all__ if name not in ("evaluate", "learned", "weight")]


@pytest.fixture(scope="module")
def club():
    return netcd.from_networkx(nx.Graph(nx.karate_club_graph().edges))


@pytest.fixture
def ratings(file):
    edges = nx.bipartite.gnmk_random_graph(12, 12, 50, seed=1).edges
    rows = "\n".join(f"{user},{film - 12}" for user, film in edges)
    return netcd.read(file(f"source,target\n{rows}"), source_label="User", target_label="Film")


def listed(result):
    return result.to_frame().select("source", "target").rows()


@pytest.mark.parametrize("name", METHODS)
def test_the_next_best_take_the_places_of_the_excluded(club, name):
    method = getattr(links, name)
    options = {"embedding": "spectral", "dimensions": 4} if name == "embedding" else {}
    whole = listed(method(club, for_="4", k=34, **options))
    gone = [whole[0][1], whole[2][1]]
    expected = [pair for pair in whole if pair[1] not in gone][:3]
    assert len(expected) == 3
    for exclude in ([*gone, "newer"], {4: {*map(int, gone), 99}, "newer": ["1"], 5: whole[1][1]}):
        assert listed(method(club, for_="4", k=3, exclude=exclude, **options)) == expected
    assert listed(method(club, for_="4", k=34, **options)) == whole


def test_an_undirected_pair_does_not_come_back_from_its_other_end(club):
    whole = listed(links.adamic_adar(club, k=200))
    source, target = whole[0]
    for exclude in ({source: [target]}, {target: [source]}):
        assert listed(links.adamic_adar(club, k=5, exclude=exclude)) == whole[1:6]
    without = [pair for pair in whole if source not in pair]
    assert listed(links.adamic_adar(club, k=5, exclude=source)) == without[:5]
    assert not listed(links.adamic_adar(club, exclude=club.ids))


def test_a_key_of_two_labels_needs_no_label(ratings):
    whole = listed(links.adamic_adar(ratings, per_node=12))
    user, film = whole[0]
    found = links.adamic_adar(ratings, per_node=12, exclude={user[5:]: [film[5:]]})
    assert listed(found) == whole[1:]
    found = links.adamic_adar(ratings, per_node=12, exclude=film[5:])
    assert listed(found) == [pair for pair in whole if pair[1] != film]


def test_peers_stay_peers(ratings):
    whole = listed(links.pathsim(ratings, for_="User:1", k=4))
    assert listed(links.pathsim(ratings, for_="User:1", k=3, exclude=whole[0][1])) == whole[1:]


def test_diversified_lists_and_asked_pairs_leave_them_out(club):
    gone = listed(links.jaccard(club, for_="4", k=1))[0][1]
    found = listed(links.jaccard(club, for_="4", k=3, diversify="mmr", exclude=[gone]))
    assert len(found) == 3
    assert ("4", gone) not in found
    found = links.jaccard(club, pairs=[(4, gone), (4, 33)], exclude={4: [gone]}, explain=True)
    assert listed(found) == [("4", "33")]


def test_the_command_line_takes_keys_names_conditions_and_files(file, cli):
    edges = file("source,target\n" + "\n".join(f"hub,{node}" for node in "abcdefg"))
    nodes = file("id,name,age\nb,Bob,30\ng,Gus,9", "nodes.csv")
    words = ["links", "jaccard", "--file", edges, "--nodes", nodes, "--undirected", "--for", "a"]
    files = {"list.txt": "c\nnewer", "seen.csv": "source,target\na,d\nb,e", "empty.txt": ""}
    for text in ["bob", "where:age < 18", *(f"@{file(t, name)}" for name, t in files.items())]:
        words += ["--exclude", text]
    outcome = cli(*words)
    assert [row["target"] for row in outcome.rows] == ["e", "f"]
    assert "lacks: 1, such as 'newer'" in outcome.err


def test_only_a_short_list_goes_on_record(club):
    assert links.jaccard(club, exclude=["1"]).run.parameters["exclude"] == ("1",)
    for exclude in (range(100, 5000), {4: range(100, 5000)}):
        assert len(json.dumps(links.jaccard(club, exclude=exclude).run.to_dict())) < 600


def test_a_list_of_pairs_is_refused(club):
    with pytest.raises(UsageError, match="in place of a node"):
        links.jaccard(club, exclude=[("1", "2")])
