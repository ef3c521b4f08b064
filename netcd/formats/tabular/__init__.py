"""Files that hold rows and columns, to node and edge tables."""

from netcd.formats.tabular.files import read_grid, read_tabular

__all__ = ["read_grid", "read_tabular"]
