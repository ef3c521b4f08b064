"""Which format a file has."""

import re

from netcd.formats.reading import Format, Reading
from netcd.formats.source import Source

# Formats by their first bytes. Many would pass for a whitespace list, and give nonsense.
_SIGNATURES: dict[Format, bytes] = {
    "xlsx": rb"PK\x03\x04",
    "parquet": rb"PAR1\x15",
    "graphml": rb"(?is)\s*<.*<graphml",
    "gexf": rb"(?is)\s*<.*<gexf",
    "json": rb'\s*(\{\s*"|\[\s*[{\[])',
    "gml": rb"(?i)(\s*(Creator|Version|#)[^\n]*\n)*\s*graph\s*\[",
    "pajek": rb"(?i)(\s*%[^\n]*\n)*\s*\*(vertices|network)\s",
    "mtx": rb"(?i)%+MatrixMarket",
}
_SUFFIXES: dict[str, Format] = {".graphml": "graphml", ".gexf": "gexf", ".gml": "gml"}


def format_of(source: Source, reading: Reading) -> Format:
    if reading.format is not None:
        return reading.format
    opening = source.data[:4096].removeprefix(b"\xef\xbb\xbf")
    found = (name for name, signature in _SIGNATURES.items() if re.match(signature, opening))
    return next(found, _SUFFIXES.get(source.suffix, "csv"))
