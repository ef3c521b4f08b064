"""Suggest the edges that a network lacks."""

from netcd.links.preferential_attachment import preferential_attachment

__all__ = [
    "preferential_attachment",
]
