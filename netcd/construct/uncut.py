"""A network with times remembers what it was before the filters that each window applies anew."""

from netcd.core.network import Network, annotated


def remembering(cut: Network, whole: Network) -> Network:
    """Not a field, so that a network which is derived from `cut` does not inherit it."""
    return cut if cut is whole or cut.projection.time is None else annotated(cut, _uncut=whole)


def uncut(network: Network) -> Network:
    """Before `backbone`, `around` and `largest_component`."""
    whole: Network | None = vars(network).get("_uncut")
    if whole is None:
        return network
    return annotated(
        whole, projection=network.projection, inputs=network.inputs, origin=network.origin
    )
