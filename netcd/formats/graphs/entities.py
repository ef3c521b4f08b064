"""Characters that GML and Pajek spell as `&quot;`, `&#252;` or `&#xFC;`."""

import re
import sys
from html.entities import html5

_ENTITY = re.compile(r"&(?:#([0-9]{1,7});|#[xX]([0-9a-fA-F]{1,6});|(\w+;))")


def unescaped(text: str) -> str:
    """Unlike `html.unescape`, this leaves `?a=1&copy=2` alone and keeps control characters."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    decimal, hexadecimal, name = entity.groups()
    if name:
        return html5.get(name, entity[0])
    code = int(decimal) if decimal else int(hexadecimal, 16)
    return chr(code) if 0 < code <= sys.maxunicode and not 0xD800 <= code < 0xE000 else entity[0]
