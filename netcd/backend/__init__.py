"""A NetworkX backend."""
