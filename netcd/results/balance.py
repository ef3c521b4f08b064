"""The structural balance of a signed network."""

from dataclasses import dataclass

from netcd.results.significance import Significance


@dataclass(frozen=True, eq=False, repr=False)
class Balance(Significance):
    """The share of balanced triangles and the count of each kind, against shuffled signs.

    Without triangles there is no row for the share. The summary has the frustration.
    """
