"""What a selection is set beside."""

from netcd.core.network import Array
from netcd.results import Selection
from netcd.selection._top import top


def top_like(result: Selection, measure: str) -> Array:
    """As many nodes as it has, the best by a measure, under the limits that it was given."""
    asked = result.run.parameters if result.run else {}
    limits = {name: asked[name] for name in ("among", "include", "exclude") if asked.get(name)}
    return top(result.network, k=len(result.positions), relevance=measure, **limits).positions
