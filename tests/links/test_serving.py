import gc
import pickle
import re
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import neo4j
import networkx as nx
import pytest

import netcd
from netcd import links
from netcd.errors import ConflictError
from netcd.links import _low_rank

STORED = "MATCH (:N {id: 'a'})-[r:MAY]->(t) RETURN t.id AS to, properties(r) AS all ORDER BY to"


def test_requests_share_a_fit_until_their_options_differ(monkeypatch):
    fits, fit = [], _low_rank._decomposed
    monkeypatch.setattr(_low_rank, "_decomposed", lambda *a, **k: fits.append(1) or fit(*a, **k))
    graph = nx.karate_club_graph()
    network = netcd.from_networkx(graph)
    found = [links.low_rank(network, for_=n, rank=r) for n, r in [(0, 3), (5, 3), (5, 4), (9, 3)]]
    assert len(fits) == 2
    anew = links.low_rank(netcd.from_networkx(graph), for_=9, rank=3)
    assert found[-1].to_dict() == anew.to_dict()


@pytest.mark.parametrize("name", ["adamic_adar", "low_rank", "katz", "rooted_pagerank"])
def test_a_kept_fit_neither_holds_the_network_nor_travels_with_it(name):
    network, method = netcd.from_networkx(nx.karate_club_graph()), getattr(links, name)
    options = {"for_": 4, "exclude": [1], "explain": True}
    expected = method(network, **options).to_dict()
    assert method(pickle.loads(pickle.dumps(network)), **options).to_dict() == expected
    gc.disable()
    try:
        network = netcd.from_networkx(nx.karate_club_graph())
        method(network, **options)
        alive = weakref.ref(network)
        del network
        assert alive() is None
    finally:
        gc.enable()


@pytest.mark.changes_schema
def test_explanations_are_stored_and_owned_like_scores(db, file):
    db.import_file(file("source,target\na,b\na,c\nb,d\nc,d\nx,y"), label="N")
    network = db.project(directed=False)
    asked = {"pairs": [("a", "d"), ("a", "x")]}
    explained = links.common_neighbors(network, explain=True, **asked)
    db.write(explained, "MAY")
    stored = list(db.query(STORED))
    assert [row["all"] for row in stored] == [
        {"score": 2, "rank": 1, "explanation": "via b; c", "via": ["b", "c"], "shares": [1, 1]},
        {"score": 0, "rank": 2, "explanation": "no path of 2 to 6 steps", "via": [], "shares": []},
    ]
    assert not any(db.write(explained, "MAY").changes["changed"].values())
    db.write(links.common_neighbors(network, **asked), "MAY")
    assert [set(row["all"]) for row in db.query(STORED)] == [{"score", "rank"}] * 2
    db.undo()
    assert list(db.query(STORED)) == stored

    db.query("MATCH ()-[r:MAY {rank: 1}]->() SET r.shares = [9.0]", write=True)
    other = links.jaccard(network, explain=True, **asked)
    with pytest.raises(ConflictError):
        db.write(other, "MAY")
    db.write(other, "MAY", keep_edits=True)
    assert db.query(STORED)[0]["all"]["shares"] == [9]


def test_the_documented_service_follows_an_application_that_writes(db, server, fixtures):
    page, names = (fixtures.parent / "docs" / "recommending.md").read_text("utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    ratings = fixtures / "films" / "club" / "ratings.csv"
    db.import_file(ratings, source_label="User", target_label="Film", type="RATED")
    login, done = server.start(), threading.Event()
    with neo4j.GraphDatabase.driver(login.uri, auth=("neo4j", login.password)) as driver:
        service = names["Recommender"](driver)

        def films(user, seen=()):
            return tuple(row["target"] for row in service.suggest(user, seen))

        def write(text):
            with driver.session() as session:
                session.run(text).consume()

        def serve():
            answers = set()
            while not done.wait(0.005):
                answers.add(films(1))
            return answers

        assert not service.refresh()
        right = [films(1)]
        best = right[0][0].removeprefix("Film:")
        assert films(1, [best, "new"])[:3] == right[0][1:]
        assert films("new") == ()
        changes = [
            f"MATCH (u:User {{id: '1'}}), (f:Film {{id: '{best}'}}) "
            "CREATE (u)-[:RATED {stars: 5}]->(f), (:User {id: 'new'})-[:RATED {stars: 5}]->(f)",
            "MATCH (:User {id: '1'})-[r:RATED]->() SET r.stars = 6 - r.stars",  # no count changes
        ]
        with ThreadPoolExecutor(2) as pool:
            serving = [pool.submit(serve) for _ in range(2)]
            try:
                for change in changes:
                    write(change)
                    assert service.refresh()
                    assert not service.refresh()
                    right.append(films(1))
            finally:
                done.set()
        assert len(set(right)) == 3
        assert f"Film:{best}" not in right[1]
        assert len(films("new")) == 4
        assert all(set() < thread.result() <= set(right) for thread in serving)
