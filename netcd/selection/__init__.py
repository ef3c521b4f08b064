"""Choose nodes that are central, and not all alike."""

__all__: list[str] = []
