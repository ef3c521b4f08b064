"""Describe a network, and each group of its nodes, in figures."""

from netcd.profiling.profiles import profile

__all__ = ["profile"]
