from typing import get_type_hints

from netcd import Network
from netcd.method import join_signatures


def test_the_dropped_first_parameter_leaves_a_shared_one_of_its_name_alone():
    def wrapper(network, **options): ...
    def own(rows: list, *, rank: int = 1): ...
    def shared(*, rows: str = ""): ...

    join_signatures(wrapper, own, shared, returns=float)
    assert get_type_hints(wrapper) == {
        "network": Network,
        "rows": str,
        "rank": int,
        "return": float,
    }
