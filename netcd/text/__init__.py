"""Search and summarise the text on nodes."""

__all__: list[str] = []
