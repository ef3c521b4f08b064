import pytest

from netcd.errors import InputError, UsageError
from netcd.text import discover


@pytest.fixture
def planted(texts, about):
    """Texts on `anchor` touch on tides or moss, which have texts of their own. Others are apart."""
    near = [f"anchor {about(topic, 4)}" for topic in ("tide", "moss") for _ in range(8)]
    kinds = [topic for topic in ("tide", "moss", "iron", "wool", "clay") for _ in range(15)]
    return texts(*near, *(about(kind, 4) for kind in kinds), kind=["anchor"] * 16 + kinds)


def test_the_topics_next_to_the_known_one_are_found_and_no_others(planted):
    result = discover(planted, known="Anchor", text="body")
    kinds = dict(zip(planted.ids, planted.nodes["kind"], strict=True))
    found = []
    for _, cluster in result.to_frame().group_by("cluster"):
        terms = cluster["terms"][0]
        (topic,) = {term[:4] for term in terms} | {kinds[node] for node in cluster["node"]}
        assert len(set(terms)) == 3
        assert cluster["rank"].to_list() == [1, 2, 3, 4, 5]
        assert cluster["score"].round(8).is_sorted(descending=True)
        found.append(topic)
    assert sorted(found) == ["moss", "tide"]
    assert {term[:4] for term in result.summary["closure"]} == {"moss", "tide"}


def test_no_node_holds_a_known_term_or_is_listed_twice(planted):
    frame = discover(
        planted, known=["anchor", "tide0"], text="body", k=4, per_cluster=99
    ).to_frame()
    bodies = dict(zip(planted.ids, planted.nodes["body"], strict=True))
    assert 2 <= frame["cluster"].n_unique() <= 4
    assert frame["node"].is_unique().all()
    for node, terms in frame.select("node", "terms").rows():
        assert {"anchor", "tide0"}.isdisjoint([*bodies[node].split(), *terms])
        assert any(term in bodies[node] for term in terms)


def test_a_second_round_reaches_the_topic_beyond_the_next(texts, about):
    kinds = ["anchor"] * 8 + ["tide"] * 16 + ["moss"] * 15 + ["iron", "wool", "clay"] * 20
    bodies = [f"anchor {about('tide', 4)}" for _ in range(8)]
    bodies += [f"{about('tide', 4)} {about('moss', 1)} shore" for _ in range(16)]
    bodies += [f"{about(kind, 4)} {'shore' * (kind == 'moss')}" for kind in kinds[24:]]
    network = texts(*bodies)

    def reached(rounds):
        found = discover(network, known="anchor", text="body", rounds=rounds, per_cluster=20)
        return {kinds[int(node[1:])] for node in found.to_dict()}

    assert reached(1) == {"tide"}
    assert reached(2) - {"tide"} == {"moss"}


def test_words_that_go_together_name_a_topic_as_one_term(texts):
    near = ["anchor, classic sci-fi", "anchor, Sci-Fi", "classic sci-fi, tide", "sci fi"]
    result = discover(texts(*near, "moss", "iron", "wool"), known="anchor", text="body")
    assert result.summary["closure"] == ["sci-fi"]
    assert result.to_dict().keys() == {"n02", "n03"}


OTHERS = ["moss", "iron", "wool", "clay", "salt", "sand"]


def test_a_word_leads_only_to_nodes_that_are_alike_in_other_words_too(texts):
    known = ["anchor, bill, harbour, tide", "anchor, bill, rope", "anchor, rope, sail"]
    related = ["rope, sail", "rope, tide, sail"]
    namesakes = ["bill the builder", "kill bill", "kill bill again", "climbing rope"]
    result = discover(texts(*known, *related, *namesakes, *OTHERS), known="anchor", text="body")
    assert result.summary["closure"] == ["rope"]
    assert result.to_dict().keys() == {"n03", "n04"}


def test_a_tag_leads_on_by_itself(texts):
    bodies = ["anchor|rope", "anchor|rope", "ladder|rope", "rope", "money for old rope"]
    result = discover(texts(*bodies, *OTHERS), known="anchor", text="body")
    assert result.to_dict().keys() == {"n02", "n03"}


def test_a_word_that_mostly_means_something_else_names_no_topic(texts):
    bodies = ["anchor|war"] * 2 + ["war|map room", "war|gun room"]
    rooms = [f"{other} room" for other in OTHERS[:3]]
    network = texts(*bodies, *rooms, *(f"{other}{n}" for other in OTHERS for n in range(5)))
    frame = discover(network, known="anchor", text="body").to_frame()
    assert frame["terms"].to_list() == [["war"]] * 2


def test_a_dead_end_gives_no_rows_and_says_so(texts, caplog):
    result = discover(texts("anchor chain", "moss"), known="anchor", text="body")
    frame = result.to_frame()
    assert result.properties("topic")[0].to_list() == [None, None]
    assert frame.is_empty()
    assert frame.columns == ["cluster", "terms", "node", "rank", "score"]
    assert "are on 1 of the nodes, whose median length in words is 2" in caplog.text
    assert "edge_text" in caplog.text


@pytest.mark.parametrize(
    ("bodies", "rounds", "reason"),
    [
        (["anchor chain", "anchor rope"], 1, "Every node holds a known term"),
        (["anchor|tide", "anchor|tide", "tide", "moss"], 2, "topics lead no further"),
    ],
)
def test_other_dead_ends_name_their_own_cause(texts, caplog, bodies, rounds, reason):
    assert (
        discover(texts(*bodies), known="anchor", text="body", rounds=rounds).to_frame().is_empty()
    )
    assert reason in caplog.text


def test_years_and_sequel_numerals_lead_nowhere(texts):
    network = texts(*["anchor II 1990 tide"] * 2, "tide", "moss II 1990", "iron", "wool", "clay")
    assert discover(network, known="anchor", text="body").summary["closure"] == ["tide"]


def test_a_write_stores_the_name_of_the_topic_and_clears_the_last(db, cli, fixtures):
    assert cli("import", "--nodes", str(fixtures / "notes" / "notes.csv")).code == 0
    stored = "MATCH (n) WHERE n.topic IS NOT NULL RETURN n.title AS title, n.topic AS topic"
    asked = ["text", "discover", "--known", "sourdough", "--text", "body", "--write", "topic"]
    assert len(cli(*asked).rows) == len(db.query(stored)) > 2
    assert cli(*asked, "--per-cluster", "1").code == 0
    assert {row["title"]: row["topic"] for row in db.query(stored)} == {
        "Yoghurt": "lactic bacteria, ferment, acid",
        "Baguette": "dough, bake, flour",
    }


def test_it_needs_a_term_that_some_node_holds(planted):
    with pytest.raises(UsageError, match="`known`"):
        discover(planted, known=[], text="body")
    with pytest.raises(InputError, match="Did you mean 'anchor'"):
        discover(planted, known="ankhor", text="body")


def test_a_word_on_one_of_several_matches_leads_nowhere(texts):
    bodies = ["anchor pride prejudice", "anchor chain", "pride prejudice", "pride prejudice film"]
    assert discover(texts(*bodies, *OTHERS), known="anchor", text="body").summary["closure"] == []
    both = discover(texts(*bodies, *OTHERS), known=["anchor", "chain"], text="body")
    assert both.summary["closure"]
