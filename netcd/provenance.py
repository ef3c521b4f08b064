"""Whether a result follows from edges, and so cannot be tested against them."""

from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from typing import Any

from netcd import catalog
from netcd.core.method_facts import facts_of
from netcd.core.parameters import declared
from netcd.features.references import ReferenceHelp, properties_named


def reads_edges(
    run: Mapping[str, Any], types: Collection[str] = (), from_edges: Collection[str] = ()
) -> bool:
    """Whether a run, as it goes on record, saw edges of these types, or else of any.

    It did if it read one of the node properties `from_edges`. In doubt, it did.
    """
    own_types = run["projection"].get("types")
    reachable = not (types and own_types and set(types).isdisjoint(own_types))
    method, _ = catalog.recorded(run["method"])
    if method is None:
        return reachable
    parameters = declared(method)
    given = {k: v for k, v in run["parameters"].items() if v and k in parameters}
    if reachable and given.keys().isdisjoint(facts_of(method).instead_of_edges):
        return True
    patterns = list(given.get("attributes", ()))
    for name, value in given.items():
        if not isinstance(parameters[name].help, ReferenceHelp):
            continue
        many = parameters[name].many
        for reference in value if many else [value]:
            if isinstance(reference, Mapping):
                if "method" in reference and reads_edges(reference, types, from_edges):
                    return True
                continue
            named = properties_named(method, {name: [reference] if many else reference})
            if reachable and not named:  # a method, which ran on the same network
                return True
            patterns += named
    return any(
        fnmatchcase(name.casefold(), pattern.casefold()) or name == pattern
        for name in from_edges
        for pattern in patterns
    )
