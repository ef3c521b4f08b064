"""Divide nodes into groups that hold together."""

__all__: list[str] = []
