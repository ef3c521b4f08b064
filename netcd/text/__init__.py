"""Search and summarise the text on nodes."""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.text._discover import discover
    from netcd.text._search import search
    from netcd.text._summarize import summarize
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = ["discover", "search", "summarize"]
