"""A file's bytes, decompressed within a limit, and their decoded text."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import sys
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from netcd.core.file_guard import note_input
from netcd.errors import InputError, suggest
from netcd.mentions import arg

MOST_BYTES = 2**30
_BLOCK = 2**22
_USUAL_RATIO = 20
_PACKINGS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d1AY&SY": bz2, rb"\xfd7zXZ\x00": lzma}
DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@dataclass(frozen=True)
class Source:
    """The unpacked content of a file, and what messages call it."""

    name: str
    data: bytes

    @classmethod
    def of_file(cls, name: str) -> "Source":
        """The file of that name; `-` is standard input."""
        note_input("/dev/stdin" if name == "-" else name)
        name, data = ("standard input", _piped()) if name == "-" else (name, _stored(name))
        try:
            return cls(name, _unpacked(name, data))
        except DAMAGE as error:
            raise InputError(f"Cannot unpack {name}: {error}.", "Is the file complete?") from None

    @property
    def suffix(self) -> str:
        """The extension that tells of the content: `.csv` for `EDGES.CSV.GZ`."""
        return Path(re.sub(r"\.(gz|bz2|xz|zip)$", "", self.name.lower())).suffix

    def decoded(self, encoding: str | None) -> tuple[str, str]:
        """The text, without a byte-order mark, and the name of its encoding."""
        hint = (
            f"If it is text, name its encoding with {arg('encoding')}, such as utf-16-le or cp1250."
        )
        try:  # Valid UTF-8 hardly ever arises by chance.
            text, encoding = self.data.decode(encoding or "utf-8"), encoding or "utf-8"
        except UnicodeError as error:
            if encoding:
                line = self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
                raise InputError(f"{self.name}, line {line} is not {encoding}.", hint) from None
            text, encoding = self._guessed(hint)
        if (at := text.find("\0")) >= 0:
            count, line = text.count("\0"), text.count("\n", 0, at) + 1
            raise InputError(
                f"{self.name}, line {line} holds a zero byte, which {encoding} text does not "
                f"(there are {count:,} zero bytes in all).",
                hint if count * 10 > len(text) else "Remove them, as with tr -d '\\000'.",
            )
        return text.lstrip("\ufeff"), encoding

    def _guessed(self, hint: str) -> tuple[str, str]:
        from charset_normalizer import from_bytes

        match = from_bytes(
            self.data, cp_isolation=["utf_16", "cp1252"], threshold=1.0, preemptive_behaviour=False
        ).best()
        if match is None:
            raise InputError(
                f"{self.name} is not UTF-8, UTF-16 or Windows-1252 text.", hint
            ) from None
        return str(match), match.encoding.replace("_", "-")


def _stored(name: str) -> bytes:
    path = Path(name).expanduser()
    try:
        check_size(name, path.stat().st_size)
        with path.open("rb") as stream:
            return _limited(name, stream)
    except FileNotFoundError:
        near = [file.name for file in path.parent.glob("*")]
        hint = suggest(path.name, near, most=5) if near else None
        raise InputError(f"There is no file {name}.", hint) from None
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None


def _piped() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is piped to standard input.", "Pipe a file in, or name one.")
    return _limited("standard input", sys.stdin.buffer)


def _unpacked(name: str, data: bytes) -> bytes:
    for signature, packing in _PACKINGS.items():
        if re.match(signature, data):
            return _inflated(name, packing, data)
    if data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            files = [n for n in archive.namelist() if not re.search(r"/$|^__MACOSX/", n)]
            if len(files) == 1:
                return member_of(name, archive, archive.getinfo(files[0]))
    return data


def member_of(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """A file in an archive. Reading fails if it understates its size."""
    check_size(name, member.file_size)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks those whole, before it looks at the size.
        raise InputError(f"{name} is a zip archive that does not use Deflate.", "Unpack it first.")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _inflated(name: str, packing: Any, data: bytes) -> bytes:
    """What grows far more than text does is measured before it is kept."""
    usual = _BLOCK + _USUAL_RATIO * len(data)
    with packing.open(io.BytesIO(data)) as stream:
        content = io.BytesIO()
        while block := stream.read(_BLOCK):
            check_size(name, stream.tell())
            if stream.tell() <= usual:
                content.write(block)
        stream.seek(content.tell())
        shutil.copyfileobj(stream, content, _BLOCK)
    return content.getvalue()


def _limited(name: str, stream: Any) -> bytes:
    content = io.BytesIO()
    while block := stream.read(_BLOCK):
        content.write(block)
        check_size(name, content.tell())
    return content.getvalue()


def check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{name} holds more than the limit of {MOST_BYTES:,} bytes.",
            "Split it, and load the parts with `netcd import --append`.",
        )
