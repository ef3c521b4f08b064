"""One name has one type and meaning in all methods, and what holds an earlier name still opens."""

import json
import shlex
from collections import defaultdict

import pytest

import netcd
from netcd import catalog, study
from netcd.cli.command_line import command_line
from netcd.core.parameters import declared
from netcd.core.renamed import RENAMED, migrated_run
from netcd.errors import UsageError
from netcd.store import Record

PARAMETERS = defaultdict(list)
for family in catalog.FAMILIES:
    for method in catalog.methods(family).values():
        for parameter in declared(method).values():
            PARAMETERS[parameter.name].append(parameter)

# Each exception has its number of types, so that one more is noticed too.
SEVERAL_TYPES = {
    "groups": (2, "communities.compare also takes any result for nodes"),
    "measures": (2, "embeddings.centrality takes only the names of centralities"),
    "methods": (2, "selection.compare also takes finished selections"),
    "rank": (2, "a decomposition also takes auto"),
    "scale": (2, "a tensor's cells take one step, and attributes a list of them"),
    "window": (2, "the field's word both for a context in a walk and for a span of time"),
    "within": (2, "hops in coverage, a distance in single-link; --hops and --radius are taken"),
}
MEANINGS = {
    "among": "only",
    "candidates": "only these",
    "damping": "follows an edge",
    "direction": "directed",
    "diversity": "relevance alone",
    "flow": "influence",
    "groups": "community method",
    "impute": "missing values",
    "max_size": "the most",
    "relevance": "centrality",
    "repeats": "to average",
    "samples": "this many",
    "tol": "stop when",
}
"""Words that every help text of the name has. Four names keep the field's several meanings with
one type: alpha (each paper's symbol), depth (of a tree or a retrieval), kernel (of an SVM or an
affinity) and predict (an edge type or a node property)."""
NEAR_TWINS = {
    ("embedding", "embeddings"): "one or several, and --embedding for both",
    ("negative", "negatives"): "NetMF's shift is a real number, and skip-gram's draws a count",
}

OLD = [(method, old, new) for method, names in RENAMED.items() for old, new in names.items()]
VALUES = {"size": 2, "kind": "kl", "sample": 3}
EDGES = "source,target\na,b\nb,c\nc,d\nd,e\ne,f\nf,a\na,c\nb,d\nc,e\nd,f\n"


def test_a_name_has_one_type():
    types = {name: {(p.kind, p.many) for p in found} for name, found in PARAMETERS.items()}
    mixed = {name: len(found) for name, found in types.items() if len(found) > 1}
    assert mixed == {name: count for name, (count, _) in SEVERAL_TYPES.items()}


@pytest.mark.parametrize(("name", "words"), MEANINGS.items())
def test_a_name_that_recurs_has_one_meaning(name, words):
    assert len(PARAMETERS[name]) > 1
    assert [p.help.text for p in PARAMETERS[name] if words not in p.help.text.lower()] == []


def test_no_two_names_differ_only_in_number():
    assert {(name, f"{name}s") for name in PARAMETERS if f"{name}s" in PARAMETERS} == {*NEAR_TWINS}


@pytest.mark.parametrize(("method", "old", "new"), OLD)
def test_python_and_the_command_line_suggest_the_new_name(file, cli, method, old, new):
    path, words = file(EDGES), method.split(".")
    with pytest.raises(UsageError) as refused:
        catalog.find(*words)(netcd.read(path), **{old: VALUES[old]})
    assert refused.value.hint == f"Did you mean {new!r}?"
    assert old not in PARAMETERS
    answer = cli(*words, "--file", path, f"--{old}", VALUES[old])
    assert answer.code == 2
    assert f"--{new.replace('_', '-')}" in answer.err.partition("Did you mean")[2]


@pytest.mark.parametrize(("method", "old", "new"), OLD)
def test_only_a_study_of_format_1_takes_the_old_name(file, method, old, new):
    file(EDGES)
    text = f'[projections.all]\nfile = "edges.csv"\n[steps.one]\nmethod = "{method}"\n'
    text += {"kind": "rank = 2\n", "sample": 'methods = ["jaccard"]\n'}.get(old, "")
    text += f"{old} = {VALUES[old]!r}\n"
    outcome = study.run(file("format = 1\n" + text, "study.toml"))
    assert outcome.results["one"].run.parameters[new] == VALUES[old]

    [mistake] = study.check(file("format = 2\n" + text, "study.toml"))
    assert mistake.key == f"steps.one.{old}"
    assert mistake.hint == f"Did you mean {new.replace('_', '-')!r}?"
    [mistake] = study.check(file(f"format = 1\n{text}{new} = {VALUES[old]!r}", "study.toml"))
    assert "the same key" in mistake.message


def stored(method, parameters):
    run = {"method": method, "parameters": parameters, "projection": {}}
    details = json.dumps({"run": run, "name": "x", "summary": {}})
    return Record.from_stored(
        {"format": 1, "kind": "properties", "what": method, "properties": ["x"], "details": details}
    )


@pytest.mark.parametrize(
    ("method", "parameters", "line"),
    [
        ("communities.teams", {"size": 2}, "communities teams --max-size 2"),
        ("decomposition.nmf", {"kind": "kl"}, "decomposition nmf --variant kl"),
        (
            "decomposition.nmf_clusters",
            {"kind": "kl"},
            "decomposition nmf --variant kl --show clusters",
        ),
    ],
)
def test_a_stored_run_is_repeated_with_the_new_name(method, parameters, line):
    assert shlex.split(command_line(stored(method, parameters))) == [
        "netcd",
        *line.split(),
        *("--write", "x"),
    ]


def test_a_run_among_the_arguments_is_migrated_and_other_names_are_left():
    teams = {"method": "communities.teams", "parameters": {"size": 2}}
    found = stored("selection.per_community", {"groups": teams, "size": 1}).details["run"]
    assert found["parameters"] == {"groups": teams | {"parameters": {"max_size": 2}}, "size": 1}


@pytest.mark.parametrize(("stored", "metric"), [({}, "euclidean"), ({"metric": None}, None)])
def test_a_run_from_before_the_choice_of_metric_repeats_with_the_one_it_used(stored, metric):
    run = migrated_run({"method": "classify.knn", "parameters": {"k": 5} | stored})
    assert run["parameters"] == {"k": 5, "metric": metric}
