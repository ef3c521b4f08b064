"""Refusing a matrix that would not fit in memory, before it is made."""

import psutil

from netcd.errors import InputError

_SHARE_OF_MEMORY = 0.5


def require_room(what: str, entries: float, bytes_each: int, hint: str) -> None:
    """`bytes_each` counts the working copies too."""
    needed, room = entries * bytes_each, psutil.virtual_memory().total * _SHARE_OF_MEMORY
    if needed > room:
        raise InputError(
            f"{what} would have about {float(f'{entries:.2g}'):,.0f} entries and need "
            f"{needed / 1e9:,.0f} GB, over half of this machine's memory.",
            hint,
        )
