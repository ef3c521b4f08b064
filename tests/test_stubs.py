import ast
import re
from pathlib import Path

import pytest

import netcd
from scripts import write_stubs


def test_the_stubs_are_up_to_date():
    for path, text in write_stubs.files():
        if path.read_text("utf-8") != text:
            pytest.fail(f"{path.name} is stale. Run: {write_stubs.REGENERATE}")


def test_the_same_choices_are_in_one_order_everywhere():
    """`typing` caches unions, and takes two orders for one. The first import would then decide."""
    orders = {
        ast.literal_eval(f"({choices},)")
        for file in Path(netcd.__file__).parent.rglob("*.py")
        for choices in re.findall(r'Literal\[\s*((?:"[^"]*",\s*)+"[^"]*")', file.read_text("utf-8"))
    }
    twins = [a for a in orders for b in orders if a != b and set(a) == set(b)]
    assert orders
    assert twins == []
