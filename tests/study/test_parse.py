import json

import pytest

from netcd import catalog
from netcd.construct.condition_syntax import Property, parse_condition
from netcd.construct.condition_syntax import Test as Comparison
from netcd.core.parameters import declared
from netcd.study import check
from netcd.study.keys import keys_of, spelled
from netcd.study.model import StepOptions
from netcd.study.parse import load

HEAD = 'format = 1\n[projections.net]\nlabel = "Paper"\n'
RANK = '[steps.rank]\nmethod = "centrality.pagerank"\n'

FAULTY = """
format = 1
titel = "x"
[[imports]]
file = "edgs.csv"
separator = "ab"
replace = "yes"
[projections.net]
lables = ["Paper"]
where_node = ["year >", "year > $yaer"]
metapath = "A--"
sheet = 2
[steps.rank]
method = "centrality.pagerank"
dampng = 0.5
damping = 2
max-iterations = 1.5
write = "score"
[steps.pick]
method = "selection.per-community"
on = "nett"
relevance = "step:groups"
groups = "step:rank"
quota = "equl"
output = "picks.xls"
[steps.groups]
method = "communities.leidn"
[steps.ties]
method = "centrality.degree"
write = "score"
[steps.guess]
method = "classify.tree"
scores = ["pagerenk", "step:rnak"]
[steps.shape]
method = "profile"
write = true
[guards]
max-change = -1
"""


def test_one_pass_finds_every_mistake_with_its_key_and_the_nearest_name(file):
    file("a,b\n", "edges.csv")
    found = check(file(FAULTY, "study.toml"), {"year": 2000})
    expected = [
        ("titel", "'title'"),
        ("guards.max-change", "at least 0"),
        ("imports[1].file", "'edges.csv'"),
        ("imports[1].replace", "true or false"),
        ("imports[1].separator", "one ASCII character"),
        ("projections.net.lables", "'labels'"),
        ("projections.net.where_node", "Cannot read the condition"),
        ("projections.net.where_node", "'year'"),
        ("projections.net.metapath", "A--"),
        ("projections.net.sheet", "reading a file"),
        ("steps.rank.dampng", "'damping'"),
        ("steps.rank.damping", "not 2"),
        ("steps.rank.max-iterations", "whole number"),
        ("steps.pick.on", "'net'"),
        ("steps.pick.quota", "'equal'"),
        ("steps.pick.relevance", "not computed before"),
        ("steps.pick.groups", "takes communities"),
        ("steps.groups.method", "'communities.leiden'"),
        ("steps.ties.write", "'rank' writes 'score' too"),
        ("steps.guess.predict", "required"),
        ("steps.guess.scores", "'pagerank'"),
        ("steps.guess.scores", "'rank'"),
        ("steps.shape.write", "no place in the database"),
        ("steps.pick.output", "picks.xls"),
        ("`params` year", "no such parameter"),
    ]
    assert [mistake.key for mistake in found] == [key for key, _ in expected]
    for mistake, (_, words) in zip(found, expected, strict=True):
        assert words in str(mistake)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (HEAD.replace("format = 1", "") + RANK, "format"),
        (HEAD.replace("= 1", "= 3") + "[novelty]", "format"),
        ("format = ", "study.toml"),
        (HEAD, "steps"),
        (HEAD + '[[steps]]\nmethod = "score"', "steps"),
        (HEAD + 'cypher = "RETURN 1"\n' + RANK, "projections.net"),
        (HEAD + "[projections.other]\n" + RANK, "steps.rank.on"),
        (HEAD + RANK + "max_iterations = 5\nmax-iterations = 6", "steps.rank.max-iterations"),
        (HEAD + RANK + 'personalize = "@absent.txt"', "steps.rank.personalize"),
        (HEAD + RANK + 'write = true\nvector-index = "cosine"', "steps.rank.vector-index"),
        (HEAD + RANK + 'show = "clusters"', "steps.rank.show"),
        (HEAD + RANK + 'write = "a\\u0000"', "steps.rank.write"),
        (HEAD + RANK + 'output = "absent/x.csv"', "steps.rank.output"),
        (HEAD + 'file = "in.csv"\n' + RANK + 'output = "in.csv"', "steps.rank.output"),
        (HEAD + RANK + 'write = true\n[steps.b]\nmethod = "score"\nwrite = true', "steps.b.write"),
        (
            HEAD + RANK + '[steps.b]\nmethod = "selection.top"\nrelevance = "rank"',
            "steps.b.relevance",
        ),
    ],
)
def test_a_mistake_is_told_once(file, text, key):
    file("a,b\n", "in.csv")
    assert [mistake.key for mistake in check(file(text, "study.toml"))] == [key]


def test_steps_on_different_labels_may_write_one_name(file):
    steps = (f'[steps.{on}]\nmethod = "score"\non = "{on}"\nwrite = true\n' for on in ("net", "b"))
    assert check(file(HEAD + '[projections.b]\nlabel = "B"\n' + "".join(steps), "s.toml")) == []


def test_every_method_is_a_step_and_takes_its_own_defaults(file):
    methods = {f"{f}.{n}": m for f in catalog.FAMILIES for n, m in catalog.methods(f).items()}
    text = HEAD
    for name, method in methods.items():
        assert keys_of(method).keys() & keys_of(StepOptions).keys() <= {"method"}
        text += f'[steps."{name}"]\nmethod = "{name}"\n'
        for parameter in declared(method).values():
            value = "x" if parameter.required else parameter.default
            if value is not None and (value or not parameter.help.limits):
                text += f"{spelled(parameter.name)} = {json.dumps(value)}\n"
    assert check(file(text, "study.toml")) == []


@pytest.mark.parametrize(
    "value", ["x' or year > 0 or name = 'x", "\\", "\\' or a", "''", "$v", 1e-9]
)
def test_a_parameter_in_a_condition_is_one_value(file, value):
    path = file(HEAD + 'where-node = "name = $v"\n' + RANK, "study.toml")
    (condition,) = load(path, {"v": value}).sources["net"].projection.where_node
    assert parse_condition(condition).parts == (Comparison(Property("name"), "=", value),)


@pytest.mark.parametrize(
    "text",
    [
        'cypher = "$v"\n' + RANK,
        'where-node = "$v"\n' + RANK,
        '[steps.a]\nmethod = "selection.top"\namong = "$v"',
    ],
)
def test_a_parameter_is_never_a_query_or_a_condition(file, text):
    path = file("format = 1\n[projections.net]\n" + text, "study.toml")
    (mistake,) = check(path, {"v": "where:year > 0"})
    assert "is a value" in mistake.message


def test_a_query_gets_parameters_beside_its_text(file):
    query = "MATCH (a {x: $v, y: '$not'})--(b) RETURN a AS source, b AS target // $nor"
    file(query, "q.cypher")
    path = file('format = 1\n[projections.net]\ncypher = "@q.cypher"\n' + RANK, "study.toml")
    projection = load(path, {"v": "'}) DELETE a"}).sources["net"].projection
    assert (projection.cypher, projection.parameters) == (query, {"v": "'}) DELETE a"})


def test_the_command_lists_mistakes_and_starts_no_server(cli, file, tmp_path):
    path = file(HEAD + RANK + "dampng = 1\ntol = true", "study.toml")
    for verb in ("check", "run"):
        outcome = cli("study", verb, path, "--json")
        summary = json.loads(outcome.out)["summary"]
        assert (outcome.code, summary["status"], len(summary["mistakes"])) == (2, "invalid", 2)
        assert "steps.rank.dampng: There is no such key. Did you mean 'damping'?" in outcome.err
    assert not (tmp_path / "netcd-home").exists()


def test_a_decomposition_or_its_clusters_serve_as_groups(file):
    steps = '[steps.split]\nmethod = "decomposition.pddp"\nmatrix = "adjacency"\n'
    for name, part in (("whole", "split"), ("part", "split.clusters")):
        steps += f'[steps.{name}]\nmethod = "communities.describe"\ngroups = "step:{part}"\n'
    assert not check(file(HEAD + steps, "study.toml"))


@pytest.mark.parametrize("method", ["selection.top", "centrality.pagerank"])
@pytest.mark.parametrize("among", ["[]", '"$v"'])
def test_an_empty_list_of_nodes_does_not_stand_for_all(file, method, among):
    path = file(f'{HEAD}[steps.a]\nmethod = "{method}"\namong = {among}', "study.toml")
    (mistake,) = check(path, {"v": []} if "$" in among else {})
    assert (mistake.key, mistake.message) == ("steps.a.among", "`among` names no nodes.")
