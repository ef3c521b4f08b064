"""Suggest the edges that a network lacks."""

__all__: list[str] = []
