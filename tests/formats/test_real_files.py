import pytest

from netcd.formats import Reading, read_tables

TWO = {"source_label": "A", "target_label": "B"}
EDGES = [
    ("cora/cora.cites", {}, 2708, 5429),
    ("pubmed/edges.csv", {}, 19717, 44327),
    ("pubmed/Pubmed-Diabetes.DIRECTED.cites.tab.gz", {"source": 2, "target": 4}, 19717, 44338),
    ("acm/paper_author.txt", TWO, 4019 + 7167, 13407),
    ("acm/paper_subject.txt", TWO, 4019 + 60, 4019),
    ("acm/paper_features.csv.gz", TWO, 4019 + 1902, 340377),
    ("movielens-small/ratings.csv.gz", TWO, 610 + 9724, 100836),
    ("movielens-small/tags.csv", TWO, 58 + 1572, 3683),
    ("openflights/routes.dat.gz", {"source": 3, "target": 5}, 3425, 67663),
    ("facebook-combined/facebook_combined.txt.gz", {}, 4039, 88234),
    ("facebook-pages/edges.csv.gz", {}, 22470, 171002),
    ("ca-GrQc/ca-GrQc.txt", {}, 5242, 28980),
    ("ca-CondMat/ca-CondMat.txt.gz", {}, 23133, 186936),
    ("email-Enron/email-Enron.txt.gz", {}, 36692, 367662),
    ("email-Eu-core/email-Eu-core.txt", {}, 1005, 25571),
    ("wiki-Vote/wiki-Vote.txt.gz", {}, 7115, 103689),
    ("web-NotreDame/edges.tsv.gz", {}, 325729, 1497135),
    ("CollegeMsg/CollegeMsg.txt.gz", {}, 1899, 59835),
    ("bitcoin-otc/soc-sign-bitcoinotc.csv.gz", {}, 5881, 35592),
    ("bitcoin-alpha/soc-sign-bitcoinalpha.csv.gz", {}, 3783, 24186),
    ("blogcatalog/edges.csv.gz", {}, 10312, 333983),
    ("blogcatalog/labels.csv", TWO, 10312 + 39, 14476),
    ("graphalytics/example/example-directed.e", {}, 10, 17),
]
NODES = [
    ("pubmed/labels.csv", 19717, 2),
    ("acm/paper_labels.csv", 4019, 2),
    ("movielens-small/movies.csv", 9742, 3),
    ("openflights/airports.dat.gz", 7698, 14),
    ("openflights/airlines.dat", 6162, 8),
    ("facebook-pages/target.csv.gz", 22470, 4),
    ("email-Eu-core/email-Eu-core-department-labels.txt", 1005, 2),
    ("graphalytics/example/example-directed.v", 10, 1),
]


LISTS = {
    "bfs/dir-input": (10, 17, True), "bfs/undir-input": (10, 14, False),
    "cdlp/dir-input": (8, 18, True), "cdlp/undir-input": (8, 13, False),
    "lcc/dir-input": (10, 17, True), "lcc/undir-input": (9, 12, False),
    "pr/dir-input": (50, 246, True), "pr/undir-input": (50, 113, False),
    "wcc/dir-input": (8, 10, True), "wcc/undir-input": (8, 7, False),
    "example/example-directed-input": (10, 17, True),
    "example/example-undirected-input": (9, 12, False),
}  # fmt: skip


@pytest.mark.parametrize(("file", "counts"), LISTS.items())
def test_adjacency_lists_have_their_known_counts(shared, file, counts):
    summary = read_tables(shared / "data/graphalytics" / file, Reading(format="adjlist")).summary
    assert (summary["nodes"], summary["edges"], summary["directed"]) == counts


@pytest.mark.parametrize(
    ("stem", "counts"),
    [("sssp/dir-input", (10, 13)), ("sssp/undir-input", (12, 14)),
     ("example/example-undirected", (9, 12))],
)  # fmt: skip
def test_vertex_and_edge_files_have_their_known_counts(shared, stem, counts):
    stem = shared / "data/graphalytics" / stem
    summary = read_tables(f"{stem}.e", Reading(nodes=[f"{stem}.v"])).summary
    assert (summary["nodes"], summary["edges"]) == counts


@pytest.mark.parametrize(("file", "options", "nodes", "edges"), EDGES)
def test_edge_tables_have_their_known_counts(shared, caplog, file, options, nodes, edges):
    summary = read_tables(shared / "data" / file, Reading(**options)).summary
    assert (summary["nodes"], summary["edges"]) == (nodes, edges)
    assert not caplog.records


@pytest.mark.parametrize(("file", "rows", "columns"), NODES)
def test_node_tables_have_their_known_shape(shared, caplog, file, rows, columns):
    tables = read_tables(None, Reading(nodes=shared / "data" / file))
    assert tables.nodes[0].frame.shape == (rows, columns)
    assert not caplog.records


def test_coras_words_are_named_by_a_pattern(shared):
    cora = shared / "data" / "cora"
    reading = Reading(nodes=[cora / "cora.content.gz"], node_columns="id,w*,topic")
    papers = read_tables(cora / "cora.cites", reading).nodes[0].frame
    assert papers.shape == (2708, 1435)
    assert (set(papers["w1433"]), papers["topic"].n_unique()) == ({0, 1}, 7)


def test_openflights_marks_for_missing_values_are_null(shared):
    file = shared / "data" / "openflights" / "routes.dat.gz"
    routes = read_tables(file, Reading(source=3, target=5)).edges[0].frame
    assert (routes["column4"] + routes["column6"]).null_count() == 423
