"""`@inner`, for a function that only kernels call.

It counts no references, and without wrappers for Python it compiles much sooner.
"""

from numba import njit

inner = njit(
    nogil=True,
    error_model="numpy",
    forceinline=True,
    _nrt=False,
    no_cpython_wrapper=True,
    no_cfunc_wrapper=True,
)
