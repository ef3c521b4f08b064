import csv
import io
import random

import pytest

import netcd


@pytest.fixture
def texts(file):
    """A network without edges, whose nodes n00, n01 ... hold these texts as `body`."""

    def make(*bodies, **columns):
        out = io.StringIO()
        keys = [f"n{number:02}" for number in range(len(bodies))]
        rows = zip(keys, bodies, *columns.values(), strict=True)
        csv.writer(out).writerows([("id", "body", *columns), *rows])
        return netcd.read(nodes=file(out.getvalue(), "texts.csv"))

    return make


@pytest.fixture
def notes(fixtures):
    return netcd.read(fixtures / "notes" / "links.csv", nodes=fixtures / "notes" / "notes.csv")


@pytest.fixture
def about():
    """Words of a planted topic: `about("tide", 4)` gives four of tide0 to tide7."""
    chance = random.Random(0)
    return lambda topic, count: " ".join(f"{topic}{n}" for n in chance.sample(range(8), count))
