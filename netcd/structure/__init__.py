"""Find small parts of a network that are unlike the rest."""

from netcd.structure.localised import unusual

__all__ = ["unusual"]
