import bz2
import csv
import gzip
import io
import lzma
import zipfile
from itertools import pairwise, product

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from netcd.errors import InputError, NetcdError, UsageError
from netcd.formats import Reading, read_tables, source

CLEAN = "source,target,weight\nKöln,007,0.5\n007,NA,2\n"
ROWS = [("Köln", "007", 0.5), ("007", "NA", 2.0)]
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def zipped(data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("edges.csv", data)
    return packed.getvalue()


SAVED = {
    **{f"separator {mark!r}": CLEAN.replace(",", mark) for mark in [*"\t;| ", "   ", ", ", " \t"]},
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    **{pack.__name__: pack.compress(CLEAN.encode()) for pack in (gzip, bz2, lzma)},
    **{f"line end {end!r}": CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",\n")},
    "accents apart": CLEAN.replace("ö", "o\u0308"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "zip": zipped(CLEAN),
    "no last line end": CLEAN.strip(),
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "title": "My network\nSaved on Monday, by me\n\n" + CLEAN,
    "padded title": "My network,,\n,,\n" + CLEAN + ",,\n",
    "group headings": "Ends,,Values\n" + CLEAN,
    "comments": "# made by hand\n" + CLEAN + "# the end\n",
    "commented header": "# " + CLEAN,
    "cased header": CLEAN.replace("source,target,weight", " SOURCE , Target,Weight "),
    "column order": "weight,target,source\n0.5,007,Köln\n2,NA,007\n",
    "quoted": '"source","target","weight"\n"Köln","007","0.5"\n"007", "NA" ,"2"\n',
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, content, caplog):
    frame = read(content).edges[0].frame
    assert (frame.columns, frame.rows()) == ([":source", ":target", "weight"], ROWS)
    assert not caplog.records


@pytest.mark.parametrize(
    "content",
    ["1,2\n3,4", "a,b\nb,c", "#a,#b\n#b,#c", "user1,user2\nuser3,user4", "a,b,1\nc,d,2",
     "NA,1\n2,3", "a,b,friend\nc,d,friend", "a,b\n\ni,j\nj,a", "a,b\nfrom,to\nb,a"],
)  # fmt: skip
def test_a_first_row_of_data_is_kept(read, content):
    expected = [tuple(line.split(",")[:2]) for line in content.split()]
    assert read(content).edges[0].frame[:, :2].rows() == expected


@pytest.mark.parametrize(
    "content", ["x,y\n1,2", "source,target,2020\n1,2,5", "A small net\n1 2\n", "Net\nx,y\n1,2"]
)
def test_headers_and_titles_are_no_edges(read, content):
    assert read(content).edges[0].frame[:, :2].rows() == [("1", "2")]


def test_a_first_row_that_may_be_an_edge_is_never_dropped_on_a_guess(read, caplog):
    with pytest.raises(InputError, match=r"\(ann, bob\).*`header=True`.*`header=False`"):
        read("ann,bob\ncy,dee\n")
    assert read("ann,bob\ncy,dee\n", header=False).summary["edges"] == 2
    assert read("ann,bob\ncy,dee\n", header=True).summary["edges"] == 1
    assert not caplog.records
    assert read("ann bob\ncy dee\n").summary["edges"] == 2


def test_a_first_row_whose_id_recurs_far_below_is_an_edge(read, caplog):
    words = ["".join(letters) for letters in product("klmnop", repeat=3)]
    rows = "".join(f"{a},{b}\n" for a, b in pairwise([*words, "bob"]))
    assert read("ann,bob\n" + rows).summary["edges"] == len(words) + 1
    assert not caplog.records
    assert read("dish,spice\n" + rows).summary["edges"] == len(words)


@pytest.mark.parametrize(
    "text",
    ["Mentor Mentee\nAnn Bob\nBob Cy\n", "kinase substrate\nAKT1 MTOR\nMTOR RPS6\n",
     "student,course\nann,art\nbob,law\n", "buyer,seller,2020\n1,2,5\n3,4,7\n"],
)  # fmt: skip
def test_a_header_shows_by_its_words_or_their_form(read, text):
    assert read(text).summary["edges"] == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("source,target\n\na,b\nc,\n", "line 4, column 'target'.*blank"),
        ('source,target\n"a\nb",c\n,d\n', "line 4, column 'source'"),
        ("source,target,w\na,b,1\nc,d\n", "line 3.*column 3 is missing"),
        ("source,target\na,b\nc,d,e\n", "line 3.*column 3"),
        ("source,target\na,b,1\nc,d,2\n", "line 2.*column 3"),
        ("1 2\n3\n4 5\n", "line 2.*column 2"),
        ("source,target\n#a,b\n#c\nd,e\n", "line 3"),
        ("source,target\na,b\nsource,target\nc,d\n", "line 3 repeats the header"),
        ("source,target,x,x\na,b,1,2\n", "line 1: columns 3 and 4"),
        ("source,target,weight,Weight\na,b,1,2\n", "two columns.*'weight'"),
        ('source,target\na,"b\nc,d\n', "line 2, column 2.*quote"),
        ("Saved,2024\nsource,target\na,b\n", "line 2.*skip_lines=1"),
        ("", "no rows"),
        (",,\n,,\n", "no rows"),
        ("a\nb\n", "one column"),
        (CLEAN.encode("utf-16-le"), "`encoding`"),
        pytest.param(gzip.compress(CLEAN.encode())[:-9], "unpack", id="cut gzip"),
        pytest.param("1," * 20_000 + "1\n", "limit of 20,000", id="wide"),
    ],
)
def test_a_broken_file_is_refused_with_its_place(read, content, message):
    with pytest.raises(InputError, match=rf"edges\.csv.*{message}|{message}.*edges\.csv"):
        read(content)


def test_the_size_limit_counts_unpacked_bytes(read, monkeypatch):
    monkeypatch.setattr(source, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="limit of 1,000 bytes"):
        read(gzip.compress(b"1,2\n" * 1000))


def test_a_missing_file_suggests_the_near_one(read, tmp_path):
    read(CLEAN)
    with pytest.raises(InputError, match=r"Did you mean 'edges\.csv'"):
        read_tables(tmp_path / "edge.csv", Reading())


def test_what_the_user_says_wins(read):
    content = "1:2\nŁódź:Brno\n".encode("cp1250")
    tables = read(content, encoding="cp1250", separator=":", skip_lines=1, columns="to, from")
    assert tables.edges[0].frame.rows() == [("Brno", "Łódź")]


@pytest.mark.parametrize("options", [{"encoding": "zip"}, {"separator": "ab"}, {"label": " "}])
def test_senseless_options_are_refused(options):
    with pytest.raises(UsageError):
        Reading(**options)


def test_quotes_within_a_cell_are_text(read):
    tables = read('source\ttarget\n5" disk\t"Al" Bo\nc\t6" disk\n')
    assert tables.edges[0].frame.rows() == [('5" disk', '"Al" Bo'), ("c", '6" disk')]


ids = st.text('ab01.,;|\t"\n#% é', min_size=1, max_size=6).filter(lambda s: s.strip(' \t\n",;|'))


@reusing_files
@given(st.lists(st.tuples(ids, ids), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_quoted_ids_come_back_as_written(read, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(
        [("source", "target"), *rows]
    )
    assert read(text.getvalue()).edges[0].frame.rows() == rows


@reusing_files
@given(st.lists(st.sampled_from([*'a1,,;\t "#\n\n', "id", "source,target", "1.5", "1/2/2020"])))
def test_any_text_gives_whole_tables_or_a_clear_error(read, pieces):
    for files in (["".join(pieces)], [None, "".join(pieces)]):
        try:
            tables = read(*files)
        except NetcdError:
            continue
        keys = tables.nodes[0].frame[":key"].to_list()
        assert all(keys)
        assert len(set(keys)) == len(keys)


@pytest.mark.parametrize("name", ["\u22122.5", "a\u2192b", "\u2713", "x\u00b2", "charset=cp1252 é"])
def test_valid_utf8_is_never_read_as_another_encoding(read, name):
    assert read(f"source,target\n{name},b\n").edges[0].frame.rows() == [(name, "b")]


def test_a_title_that_may_be_a_broken_row_is_named(read, caplog):
    assert read("New York\nBoston,Rome\nRome,Oslo\n").summary["edges"] == 2
    assert "line 2, below a title" in caplog.text
