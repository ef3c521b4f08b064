"""Search, summarise and embed the text on nodes."""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.text._discover import discover
    from netcd.text._search import search
    from netcd.text._summarize import summarize
    from netcd.text._word2vec import nearest_words, word2vec
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = ["discover", "nearest_words", "search", "summarize", "word2vec"]
