"""Sizes of Neo4j's heap and page cache."""

import re

from netcd.errors import UsageError
from netcd.mentions import arg

MIB = 2**20
GIB = 2**30
_UNITS = {"m": MIB, "g": GIB, "t": 2**40}


def parse_size(text: str, name: str, least: int) -> int:
    """Bytes, in whole MiB, of `512m`, `4g`, `1.5 GB` or `2GiB`."""
    match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) *([mgt])(?:i?b)?", text.strip().lower())
    if not match:
        raise UsageError(f"{name} is {text!r}, which is not a size.", "Write it like 512m or 4g.")
    size = int(float(match[1]) * _UNITS[match[2]]) // MIB * MIB
    if size < least:
        raise UsageError(f"{name} is {text!r}, but must be at least {format_size(least)}.")
    return size


def format_size(size: int) -> str:
    """A size as Java and Neo4j both read it."""
    return f"{size // MIB}m" if size % GIB else f"{size // GIB}g"


def heap_flags(heap: int) -> list[str]:
    """Java would start small, and copy a large transaction over and over while its heap grows."""
    initial = min(heap, 4 * GIB)
    young = initial // 2 // MIB * MIB
    sizes = {"-Xmx": heap, "-Xms": initial, "-XX:NewSize=": young}
    fewer_collections = ["-XX:SurvivorRatio=3", "-XX:MaxGCPauseMillis=2000"]
    return [*(flag + format_size(size) for flag, size in sizes.items()), *fewer_collections]


def divide_memory(total: int, heap: int | None, page_cache: int | None) -> tuple[int, int]:
    """Fill in what was not chosen, leaving over half of `total` to the analysis itself."""
    # Above 31 GiB Java's pointers double in size.
    share = min(total // 4, (total - (page_cache or 0)) // 2, 31 * GIB)
    heap = heap or max(share, 256 * MIB) // MIB * MIB
    page_cache = page_cache or max(min(total // 8, (total - heap) // 2), 32 * MIB) // MIB * MIB
    if heap + page_cache >= total:
        raise UsageError(
            f"A heap of {format_size(heap)} and a page cache of {format_size(page_cache)} "
            f"do not fit in this machine's {format_size(total)} of memory.",
            f"Lower NETCD_HEAP or NETCD_PAGE_CACHE. Or lower {arg('heap')} or {arg('page_cache')}.",
        )
    return heap, page_cache
