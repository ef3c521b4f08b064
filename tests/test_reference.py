"""The generated references are complete, and every method's example is run."""

import doctest
import inspect
import sys

import netcd
from netcd import catalog
from netcd.core.parameters import declared
from netcd.core.windowing import Windowing
from scripts.manual import cli_reference, markup, python_reference

METHODS = [(f, word, m) for f in catalog.FAMILIES for word, m in catalog.methods(f).items()]


def entry(text, heading):
    return text.partition(heading)[2].partition("\n## ")[0]


def test_the_python_reference_has_every_public_name_and_parameter():
    pages = {path: text for path, (_, text) in python_reference.pages().items()}
    whole = "".join(pages.values())
    for name in netcd.__all__:
        assert inspect.ismodule(getattr(netcd, name)) or f"{{ #netcd.{name} }}" in whole
    for family, _, method in METHODS:
        text = entry(pages[f"python/netcd.{family}.md"], f"#netcd.{family}.{method.__name__} }}")
        assert (">>>" in text) == (">>>" in method.__doc__)
        for name, parameter in declared(method).items():
            assert f"| `{name}` |" in text
            assert parameter.required or f"| `{parameter.default!r}` |" in text
    assert markup.escaped(declared(netcd.centrality.pagerank)["damping"].help.text) in whole


def test_the_cli_reference_has_every_method_with_its_options():
    pages = cli_reference.pages()
    for family, word, method in METHODS:
        group = catalog.FAMILIES[family]
        text = entry(pages[f"cli/{group}.md"][1], f"## netcd {group} {word}\n")
        own = declared(method).keys() - declared(Windowing).keys()  # those are shared options
        assert text.count("\n| `-") >= len(own), word
        assert "shared.md#which-network" in text


def test_formulas_stay_text_and_examples_become_code():
    text = markup.docstring("a*b*c <i> `x_*`\n\n>>> f()  # doctest: +SKIP\n1")
    assert text == "a\\*b\\*c &lt;i> `x_*`\n\n```pycon\n>>> f()\n1\n```"


def test_doctest_finds_the_example_of_every_method():
    """It passes over a function whose decorator leaves it in another module."""
    for _, word, method in METHODS:
        if ">>>" in method.__doc__:
            found = doctest.DocTestFinder().find(sys.modules[method.__module__])
            assert method.__doc__ in [test.docstring for test in found], word
