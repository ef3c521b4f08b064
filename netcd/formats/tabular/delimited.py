"""CSV, TSV and whitespace lists: from text to a grid."""

import io
import logging
import re
from collections import Counter

import polars as pl

from netcd.core.plurals import counted
from netcd.errors import EmptyError, InputError
from netcd.formats.cells import FORMULA_START, unguarded
from netcd.formats.inferred import note
from netcd.formats.options import SEPARATOR_NAMES, Reading
from netcd.formats.source import Source
from netcd.formats.tabular.grid import MOST_COLUMNS, Grid, check_width, composed, first, ragged
from netcd.formats.tabular.names import names_ends

log = logging.getLogger(__name__)

_QUOTED = r'"(?:[^"]|"")*"'
# A mark with text right behind it may start an id, such as #tag.
_COMMENT = r"(?:#+|%+|//)(?: .*)?"
MOST_LINE_BYTES = 2**25
_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 2**19


def read_grid(source: Source, reading: Reading, *, one_column: bool) -> Grid:
    """Split a file into cells. `one_column` says that a bare list of ids would make sense."""
    text, encoding = plain_text(source, reading)
    skipped = min(reading.skip_lines or 0, len(text))
    text = "".join(text.split("\n", skipped)[skipped:]).rstrip("\n\x1a") + "\n"
    comments, text = _without_preamble(text)
    start = skipped + len(comments) + 1
    comments = [line for line in comments if line.strip()]
    if not text.strip():
        raise EmptyError(f"{source.name} holds no rows.")
    stated = [found[1] for line in comments if (found := re.fullmatch(r'"?sep=(.)"?', line))]
    separator = reading.separator or (stated[0] if stated else None)
    separator = separator or _separator(text, one_column, source.suffix)
    width = _sampled_width(text, separator)
    check_width(source.name, width)
    if comments and reading.header is not False:
        heading = comments[-1].lstrip("#%/ ")
        names = heading.split(separator if separator != " " else None)
        if len(names) == width and names_ends(names):
            text, start = f"{heading}\n{text}", start - 1
    cells, lines, widths = _regular(text, separator, width) or _irregular(
        source.name, text, separator, start
    )
    if cells.is_empty():
        raise EmptyError(f"{source.name} holds no rows.")
    name = {mark: name for name, mark in SEPARATOR_NAMES.items()}.get(separator, repr(separator))
    kind = {" ": "whitespace list", "\t": "TSV"}.get(separator, "CSV")
    if any(re.match(r"# (Nodes: \d|(Und|D)irected graph)", line) for line in comments):
        kind = "SNAP list"
    detected: tuple[str, ...] = (kind, f"{name}-separated", encoding)
    if re.search(rb"'[=+\-@]", source.data) and _is_guarded(cells):
        cells = pl.DataFrame([unguarded(column) for column in cells])
        detected += ("apostrophes before =, +, - and @ taken off",)
    if remarks := sum(bool(re.fullmatch(_COMMENT, line)) for line in comments):
        detected += (f"{remarks} opening comment {'line' if remarks == 1 else 'lines'}",)
    return Grid(source.name, cells, lines + start, widths, detected, tuple(comments), separator)


def _is_guarded(cells: pl.DataFrame) -> bool:
    """Whether every cell that would run as a formula has an apostrophe, as in netcd's output."""
    texts = pl.concat(cells.get_columns())
    bare = texts.filter(texts.str.contains(f"^{FORMULA_START}"))
    numbers = not bare.cast(pl.Float64, strict=False).has_nulls()
    return numbers and texts.str.contains(f"^'+{FORMULA_START}").any()


def check_lines(source: Source) -> None:
    """Text takes several times its size to split, so one endless line is refused first."""
    data, step = source.data, MOST_LINE_BYTES
    for start in range(0, len(data) - step, step):
        if data.find(b"\n", start, start + step) < 0 > data.find(b"\r", start, start + step):
            line = data.count(b"\n", 0, start) + 1
            raise InputError(
                f"{source.name}, line {line} is longer than the limit of {step:,} bytes."
            )


def plain_text(source: Source, reading: Reading) -> tuple[str, str]:
    """The text with one kind of line end and without a Markdown fence, and its encoding."""
    check_lines(source)
    text, encoding = source.decoded(reading.encoding)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if fenced := re.fullmatch(r"(?s)```\w*(\n.*\n)```\s*", text):
        text = fenced[1]
    return composed(text), encoding


def ragged_rows(file: str, text: str, separator: str | None) -> pl.DataFrame:
    """The `line` and `cells` of each row, where rows may have any length."""
    text = re.sub(rf"(?m)^[ \t]*{_COMMENT}$", "", text)
    if not re.search(r"(?m)^(?![^\s:]+:(?:\s|$)|\s*$)", text):  # Every row is like a: b c
        text = re.sub(r"(?m)^([^\s:]+):", r"\1 " if separator is None else rf"\1{separator}", text)
        text = text if separator else text.replace(",", " ")
    bare = re.sub(_QUOTED, "", text[:_SAMPLE_CHARACTERS])
    separator = separator or next((mark for mark in "\t;,|" if mark in bare), " ")
    if separator == "\t" and re.search(r"\t\d+ \d+", bare):  # A tab after the node alone.
        separator = " "
    rows = _records(text, separator).filter(_has_content(separator))
    cells = rows.select("line", cell=_split(separator, '"' in text)).explode("cell")
    lines = cells["line"] + 1
    values = _unquoted(cells.select(pl.col("cell").str.strip_chars()), file, lines)
    return values.with_columns(lines).group_by("line", maintain_order=True).agg(cells="cell")


def _without_preamble(text: str) -> tuple[list[str], str]:
    """The comments and empty lines at the top, and the rest."""
    preamble = re.match(rf'(?:(?:{_COMMENT}|"?sep=[ -~\t]"?|[^\S\n]*)\n)*+', text)
    end = preamble.end() if preamble else 0
    return text[:end].split("\n")[:-1], text[end:]


def _sampled_widths(text: str, separator: str) -> list[int]:
    sample = text[: text.find("\n", _SAMPLE_CHARACTERS) + 1 or None]
    sample = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*+"', "x", sample) if '"' in sample else sample
    lines = sample.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    rows = [line for line in lines if line.strip(" \t,;|")]
    rows = [row for row in rows if not re.fullmatch(_COMMENT, row)] or [""]
    if separator == " ":
        return pl.Series(rows).str.count_matches(r"\S+").to_list()
    return [row.count(separator) + 1 for row in rows]


def _sampled_width(text: str, separator: str) -> int:
    return Counter(_sampled_widths(text, separator)).most_common(1)[0][0]


def _separator(text: str, one_column: bool, suffix: str) -> str:
    """The mark that splits most lines alike; of equals, the one that is rarest within values."""
    shares = {}
    for mark in "\t;,| ":
        widths = _sampled_widths(text, mark)
        alike = Counter(width for width in widths if width > 1).most_common(1)
        shares[mark] = alike[0][1] / len(widths) if alike else 0
        if one_column and widths[0] == 1 and shares[mark] < 1 and _is_one_name(text):
            shares[mark] = 0
    spaces = shares.pop(" ")
    best = max(shares, key=shares.__getitem__)
    if one_column:
        # "Ann Lee" is one id unless the file is plainly a whitespace list.
        listed = spaces > 0.9 and (suffix not in (".csv", ".tsv") or text.lstrip()[0].isdigit())
        spaces = spaces if listed else 0
    if spaces > shares[best] and (spaces == 1 or shares[best] < 0.3):
        return " "
    return best if shares[best] > (0.3 if one_column else 0) else ("\t" if one_column else ",")


def _is_one_name(text: str) -> bool:
    return bool(re.match(r'(?i)"?(id|name|node|key|label)"? *\n', text))


_Rows = tuple[pl.DataFrame, pl.Series, pl.Series]


def _regular(text: str, separator: str, width: int) -> _Rows | None:
    """The cells of a tidy file, several times faster; None for any other.

    Tidy means one full row on every line, no padding or comments, and quotes only round cells.
    """
    mark = f"\\x{ord(separator):02x}"
    edge = rf'[^\s"{mark}]'
    plain = f"{edge}+" if separator == " " else rf'(?:{edge}(?:[^"\n{mark}]*{edge})?)?'
    opening = rf'(?:"(?:[^"\n]|"")+"|[^\s"#%/{mark}](?:[^"\n{mark}]*{edge})?)'
    tidy = rf'\A(?:{opening}(?:{mark}(?:"(?:[^"\n]|"")*"|{plain}))*\n)*\z'
    data = text.encode()
    # Most large files hold only whole numbers, which is far quicker to see.
    digits = not data.translate(None, b"0123456789\n" + separator.encode())
    if width < 1 or not (digits or pl.Series([text]).str.contains(tidy)[0]):
        return None
    try:
        cells = pl.read_csv(
            io.BytesIO(data),
            has_header=False,
            separator=separator,
            schema={f"column{i + 1}": pl.String for i in range(width)},
            empty_string_is_null=False,
        )
    except pl.exceptions.PolarsError:
        return None
    if digits and any((column.str.len_bytes().fill_null(0) == 0).any() for column in cells):
        return None
    # Polars refuses long rows and pads short ones, which only a count of separators reveals.
    marks = text.count(separator)
    if '"' in text:
        marks -= sum(cells.select(pl.all().str.count_matches(separator, literal=True).sum()).row(0))
    if marks != cells.height * (width - 1):
        return None
    rows = cells.height
    return cells, pl.int_range(rows, eager=True), pl.repeat(width, rows, eager=True)


def _irregular(file: str, text: str, separator: str, start: int) -> _Rows:
    """The cells of any file, with each row's line (from 0) and width."""
    rows = _records(text, separator)
    record, fields = pl.col("record"), pl.col("fields")
    rows = rows.filter(_has_content(separator))
    filled = rows.height
    if separator == " ":
        rows = rows.filter(~record.str.contains(rf"^\s*{_COMMENT}\s*$"))
    _check_before_splitting(file, rows["record"], separator)
    split = _split(separator, '"' in text)
    rows = rows.with_columns(fields=split).with_columns(width=fields.list.len())
    if rows.is_empty():
        return pl.DataFrame(), rows["line"], rows["width"]
    marked = record.str.contains(r"^\s*(?:#|%|//)")
    unmarked = rows.filter(~marked)
    usual = (rows if unmarked.is_empty() else unmarked)["width"].mode().sort()[-1]
    rows = rows.filter(~marked | (pl.col("width") == usual) | ~_is_remark(record))
    if filled > rows.height:
        note(file, f"{counted(filled - rows.height, 'comment line')} among the rows skipped")
    if (row := first(rows["record"].str.contains(r"^\s*(?:#+|%+|//) "))) is not None:
        line = rows["line"][row] + start
        log.warning("%s, line %d looks like a comment, but fits and is read as data.", file, line)
    widest = rows["width"].arg_max() or 0
    width = rows["width"][widest] if rows.height else 0
    check_width(file, width)
    if width * rows.height > 4 * rows["width"].sum() + 50 * MOST_COLUMNS:
        raise ragged(f"{file}, line {rows['line'][widest] + start}", width, usual)
    cells = rows.select(
        fields.list.get(i, null_on_oob=True).fill_null("").str.strip_chars().alias(f"column{i + 1}")
        for i in range(width)
    )
    if '"' in text:
        cells = _unquoted(cells, file, rows["line"] + start)
    return cells, rows["line"], rows["width"].cast(pl.Int64)


def _check_before_splitting(file: str, records: pl.Series, separator: str) -> None:
    """A cell takes far more memory than its separator, so long rows are counted first."""
    long = records.filter(records.str.len_bytes() > MOST_COLUMNS).str.replace_all(_QUOTED, "x")
    if separator == " ":
        widths = long.str.count_matches(r"\S+")
    else:
        widths = long.str.count_matches(separator, literal=True) + 1
    check_width(file, max(widths, default=0))


def _has_content(separator: str) -> pl.Expr:
    return pl.col("record").str.contains(rf'[^\s"\x{ord(separator):02x}]')


def _split(separator: str, quoted: bool) -> pl.Expr:
    record = pl.col("record")
    if separator == " ":
        return record.str.extract_all(rf"{_QUOTED}\s|\S+")
    if not quoted:
        return record.str.split(separator)
    fields = record.str.extract_all(rf"{_field(separator)}[\x{ord(separator):02x}\n]")
    return fields.list.eval(pl.element().str.head(-1))


def _is_remark(record: pl.Expr) -> pl.Expr:
    """Whether a marked line that does not fit the table is prose, and no broken row of #tags."""
    return record.str.contains(rf"^\s*(?:{_COMMENT}\s*$|\S+ +\S)")


def _field(separator: str) -> str:
    mark = f"\\x{ord(separator):02x}"
    return rf"(?:[^\S\n{mark}]*{_QUOTED}[^\S\n{mark}]*|[^{mark}\n]*)"


def _records(text: str, separator: str) -> pl.DataFrame:
    """The text of each row and its line; a row runs on while a quoted cell is open."""
    whole = pl.Series("record", [text])
    if '"' not in text:
        records = whole.str.split("\n").explode()
        return records.to_frame().with_columns(line=pl.int_range(pl.len()))
    field = _field(separator)
    records = whole.str.extract_all(rf"{field}(?:\x{ord(separator):02x}{field})*\n").explode()
    spans = records.str.count_matches("\n", literal=True).cast(pl.Int64)
    return records.to_frame().with_columns(line=spans.cum_sum() - spans)


def _unquoted(cells: pl.DataFrame, file: str, lines: pl.Series) -> pl.DataFrame:
    """Take off the quotes round cells. Those within a cell, as in 5" disk, are text."""
    columns = []
    for position, column in enumerate(cells, 1):
        if column.str.starts_with('"').any():
            if (row := first(column.str.contains(r'^"(?:[^"]|"")*$'))) is not None:
                raise InputError(
                    f"{file}, line {lines[row]}, column {position}: a quote is never closed.",
                    'Close it, and double any quote within quotes: "a ""b"" c".',
                )
            inner = column.str.slice(1).str.head(-1).str.replace_all('""', '"', literal=True)
            column = inner.zip_with(column.str.contains(f"^{_QUOTED}$"), column)
        columns.append(column)
    return pl.DataFrame(columns)
