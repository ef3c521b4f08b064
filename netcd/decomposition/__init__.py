"""Factor attributes, matrices and tensors into a few components."""

__all__: list[str] = []
