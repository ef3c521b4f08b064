"""Kernels that place nodes in the plane."""
