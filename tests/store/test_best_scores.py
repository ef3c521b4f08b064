from netcd.centrality import closeness


def test_only_the_best_are_written_and_an_undo_brings_back_the_earlier_ones(db, path_graph, stored):
    network = db.project()
    db.write(closeness(network, best=3))
    assert db.write(closeness(network, best=1)).cleared == 2
    assert stored("closeness_best") == {"b": 0.75}
    assert db.explain("closeness_best").values.state == "current"
    db.undo()
    assert stored("closeness_best") == {"a": 0.5, "b": 0.75, "c": 0.75}
    db.write(closeness(network, best=3).ranks())
    assert stored("closeness_best_rank") == {"a": 3, "b": 1, "c": 1}
