"""Shares and names as a sentence gives them."""

from netcd.core.network import Array, Network
from netcd.report.cells import listed
from netcd.results.base import display_names

_NAMED = 3
_LONGEST = 60


def share(fraction: float) -> str:
    """A percentage that is 0% only for nothing and 100% only for everything."""
    text = f"{fraction:.0%}"
    if text == "0%" and fraction > 0:
        return "under 1%"
    return "over 99%" if text == "100%" and fraction < 1 else text


def told_apart(first: float, second: float) -> tuple[str, str]:
    """Both with two decimals, or with up to four if it takes those to show a difference."""
    texts = [(f"{first:,.{places}f}", f"{second:,.{places}f}") for places in (2, 3, 4)]
    return next((pair for pair in texts if pair[0] != pair[1]), texts[0])


def quoted(text: object) -> str:
    words = str(text)
    return f"“{words if len(words) <= _LONGEST else words[: _LONGEST - 1].rstrip() + '…'}”"


def nodes_named(network: Network, positions: Array) -> str:
    """Up to three by name, or two and how many others."""
    shown = positions if len(positions) <= _NAMED else positions[: _NAMED - 1]
    names = [
        f"node {name}" if name.isdecimal() else quoted(name)
        for name in display_names(network, shown)
    ]
    rest = len(positions) - len(shown)
    return listed(names + [f"{rest:,} others"] * bool(rest))


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
