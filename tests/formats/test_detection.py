import gzip
import io
import zipfile

import pytest

from netcd.errors import InputError
from netcd.formats import Reading, read_tables
from netcd.formats.detection import format_of
from netcd.formats.source import Source

REMARK = "a remark on <gexf > " * 1000
OPENINGS = [
    ("graphml", f'<?xml version="1.0"?><!-- {REMARK} -->\n<!DOCTYPE g [<!ENTITY a "b">]><graphml>'),
    ("gexf", '\n<g:gexf xmlns:g="x"><meta>from <graphml> </meta>'),
    ("json", ' {\n "nodes": []}'),
    ("json", '[{"source": 1}]'),
    ("json", '[["a", "b"]]'),
    ("gml", f'# {REMARK}\nCreator "me"\nVersion 1\ngraph\n[\n node [ id 1 ] ]'),
    ("pajek", f"% {REMARK}\r*Network x\r*Vertices 2\r"),
    ("mtx", "%MatrixMarket matrix coordinate real general\n"),
    *(
        ("csv", f"{cell},b\nb,c\n")
        for cell in ("<graphml>", "<html>", "{x}", "[[Page]]", "*network x", "graph [1]", "PAR1")
    ),
    ("csv", "<http://a> <http://graphml>\n"),
]


def archive(*names):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as files:
        for name in names:
            files.writestr(name, "a,b")
    return packed.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("format", "text"), OPENINGS, ids=range(len(OPENINGS)))
def test_the_content_tells_the_format(format, text, encoding):
    assert format_of(Source("network.csv", text.encode(encoding)), Reading()) == format


def test_the_name_tells_what_the_content_does_not():
    assert format_of(Source("A.ADJLIST.gz", b"1 2 3"), Reading()) == "adjlist"
    assert format_of(Source("a.xlsx", b"1,2"), Reading()) == "csv"


@pytest.mark.parametrize(
    ("content", "what"),
    [(b"\xd0\xcf\x11\xe0\xa1", r"\.xls"), (archive("mimetype", "content.xml"), r"\.ods"),
     (archive("a.csv", "b.csv"), "archive of 2"), (b"<!DOCTYPE html>\n<html>", "web page"),
     (b'<?xml version="1.0"?><svg/>', "XML other"), (b"digraph G {\n a -> b }", "Graphviz")],
    ids=range(6),
)  # fmt: skip
def test_what_cannot_be_read_is_named(read, content, what):
    for files in ([content], ["1,2", content]):
        with pytest.raises(InputError, match=what):
            read(*files)


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"1 2\n"))))
    assert read_tables("-", Reading()).edges[0].frame.rows() == [("1", "2")]
