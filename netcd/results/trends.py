"""What comparing the windows of a result gives."""

from typing import ClassVar

from netcd.results.table import Table


class RankChanges(Table):
    """The nodes that rose or fell, the strongest change first."""

    _key_figures: ClassVar[tuple[str, ...]] = ("rose", "fell")


class UnusualWindows(Table):
    """Every window, the one least like its neighbours first."""

    _key_figures: ClassVar[tuple[str, ...]] = ("unusual",)
