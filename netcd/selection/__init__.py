"""Choose nodes that are central, and not all alike."""

from netcd.selection.top import top

__all__ = [
    "top",
]
