"""Networks from and to NetworkX, igraph, SciPy, data frames and arrays.

`from_*` gives a `Network` to analyse, and `tables_from_*` gives what `Database.import_tables`
stores. Labels and types travel in the attributes `:label`, `:labels` and `:type`.
"""

from netcd.interop.edge_arrays import from_arrays
from netcd.interop.frames import from_frames, tables_from_frames, to_frames
from netcd.interop.igraph_graphs import from_igraph, tables_from_igraph, to_igraph
from netcd.interop.networkx_graphs import from_networkx, tables_from_networkx, to_networkx
from netcd.interop.scipy_matrices import from_scipy, tables_from_scipy, to_scipy

__all__ = [
    "from_arrays",
    "from_frames",
    "from_igraph",
    "from_networkx",
    "from_scipy",
    "tables_from_frames",
    "tables_from_igraph",
    "tables_from_networkx",
    "tables_from_scipy",
    "to_frames",
    "to_igraph",
    "to_networkx",
    "to_scipy",
]
