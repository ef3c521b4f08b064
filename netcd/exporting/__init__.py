"""Networks to files that other programs open, and that netcd reads back whole."""

from netcd.exporting.files import export

__all__ = ["export"]
