"""Installed fonts for the characters that a text's own font lacks."""

import logging
from collections.abc import Iterable
from functools import cache

from matplotlib.font_manager import findfont, fontManager, get_font
from matplotlib.text import Text

log = logging.getLogger(__name__)


def add_fallbacks(texts: Iterable[Text]) -> set[str]:
    """Give each text the further fonts that it needs, and return the characters that none has."""
    lacking = set()
    for text in texts:
        if text.get_text().isascii():
            continue
        own = get_font(findfont(text.get_fontproperties()))
        foreign = [c for c in text.get_text() if c.isprintable() and not own.get_char_index(ord(c))]
        further = filter(None, map(_family_with, foreign))
        text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *further])))
        lacking |= {character for character in foreign if not _family_with(character)}
    return lacking


def warn_of(lacking: set[str]) -> None:
    if lacking:
        log.warning(
            "No installed TrueType font has %s, so boxes stand in. Install one that does, or save "
            "as SVG, which leaves fonts to the viewer.",
            " ".join(sorted(lacking)[:5]) + " …" * (len(lacking) > 5),
        )


def _family_with(character: str) -> str | None:
    return next((name for name, known in _characters().items() if ord(character) in known), None)


@cache
def _characters() -> dict[str, frozenset[int]]:
    """By family, the sans-serif ones first. Only TrueType outlines can be embedded as such."""
    found = {}
    for entry in sorted(fontManager.ttflist, key=lambda e: ("Sans" not in e.name, e.name, e.fname)):
        regular = entry.style == "normal" and entry.weight == 400
        if regular and entry.name not in found and not entry.name.startswith("Last Resort"):
            try:
                font = get_font(entry.fname)
            except (OSError, RuntimeError):  # removed or damaged since Matplotlib listed it
                continue
            if font.scalable and (font.get_sfnt_table("maxp") or {}).get("maxPoints"):
                found[entry.name] = frozenset(font.get_charmap())
    return found
