import numpy as np

TRIANGLES = "source,target\na,b\nb,c\nc,a\nc,d\nd,e\ne,f\nf,d\n"


def test_one_command_writes_a_layout_and_then_goes_on_from_it(db, cli, file):
    db.import_file(file(TRIANGLES), directed=False)
    found = []
    for seed in ("0", "1"):
        outcome = cli("embeddings", "layout", "--start", "xy", "--write", "xy", "--seed", seed)
        assert outcome.code == 0, outcome.err
        assert ("starts cold" in outcome.err) == (seed == "0")
        found.append(np.array(db.project(attributes=["xy"]).nodes["xy"].to_list()))
    assert found[0].shape == (6, 2)
    assert np.abs(found[1] - found[0]).max() < 0.2
