"""Makers of small files that stand for far more than netcd reads."""

import io
import zipfile

import openpyxl
import polars as pl

MIB = 2**20
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
ENTITIES = f'<!DOCTYPE x [<!ENTITY e0 "ha">{LAUGHS}]>'


def packed(packing, unit, mebibytes, start=b"a"):
    """In gzip, bzip2 and xz, one stream can follow another."""
    return packing.compress(start) + packing.compress(unit * (MIB // len(unit))) * mebibytes


def zipped(parts, method=zipfile.ZIP_DEFLATED, declared=None):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", method) as writer:
        for name, content in parts.items():
            writer.writestr(name, content)
            writer.getinfo(name).file_size = declared or len(content)
    return archive.getvalue()


def workbook(cells, *, rows=1, prolog="", text="a", **packing):
    """One sheet of equal rows, whose cells can refer to one shared text."""
    saved = io.BytesIO()
    openpyxl.Workbook().save(saved)
    with zipfile.ZipFile(saved) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = f"{prolog}<worksheet><sheetData>{f'<row>{cells}</row>' * rows}</sheetData></worksheet>"
    parts["xl/worksheets/sheet1.xml"] = sheet
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{text}</t></si></sst>"
    return zipped(parts, **packing)


def parquet(rows=1, **columns):
    saved = io.BytesIO()
    frame = pl.DataFrame({name: [value] for name, value in columns.items()})
    frame[[0] * rows].write_parquet(saved, statistics=False)
    return saved.getvalue()


def with_footer(change, data):
    start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    footer = change(data[start:-8])
    return data[:start] + footer + len(footer).to_bytes(4, "little") + b"PAR1"


def long_list(**columns):
    """A list of 1,001 items whose count, a Thrift integer, is raised to 2**34."""
    return with_footer(
        lambda footer: footer.replace(b"\x16\xd2\x0f", b"\x16\x80\x80\x80\x80\x80\x01"),
        parquet(**columns, items=[True] * 1001),
    )


def deep_schema():
    """Only a footer: 16,384 groups named g, each the one child of the last, and no rows."""
    schema = b"\x19\xfc\x80\x80\x01" + b"\x35\x00\x18\x01g\x15\x02\x00" * 2**14
    footer = b"\x15\x02" + schema + b"\x16\x00\x19\x0c\x00"
    return with_footer(lambda _: footer, parquet(source="a"))
