"""Search and summarise the text on nodes."""

from netcd.text.discovery import discover
from netcd.text.searching import search
from netcd.text.summaries import summarize

__all__ = ["discover", "search", "summarize"]
