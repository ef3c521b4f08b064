"""Communities followed from one window of time to the next."""

import logging
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any

import numpy as np
import polars as pl

from netcd.communities._events import events_of
from netcd.communities._leiden import INERTIA, AnyResolution, Inertia, Objective, leiden
from netcd.communities._matching import Matcher
from netcd.communities._window_start import starting_groups
from netcd.construct.windows import Windows
from netcd.core.logs import muted
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.core.windowing import Every, Growing, Span, Windowing
from netcd.features.over_time import in_windows
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Clusters, Partition, Tracking
from netcd.results.tracking import EVENTS, LASTING

log = logging.getLogger(__name__)

Threshold = Annotated[
    float, Help("The Jaccard similarity at which two groups match.", above=0, at_most=1)
]
MaxGap = Annotated[
    int, Help("How many windows a community may miss and still keep its id.", at_least=0)
]
MinSize = Annotated[int, Help("List the events of communities that reach this size.", at_least=1)]


@Facts(title="Tracked communities")
@method(weights="signed")
def track(
    network: Network,
    *,
    every: Every,
    span: Span = None,
    growing: Growing = False,
    threshold: Threshold = 0.3,
    max_gap: MaxGap = 2,
    min_size: MinSize = 4,
    quality: Objective = "modularity",
    resolution: AnyResolution = None,
    inertia: Inertia = INERTIA,
    seed: Seed = 0,
) -> Tracking:
    """Follow communities over time: births, deaths, merges and splits.

    Leiden runs on each window, starting from the last. A group takes the id of the earlier
    community whose members are most like its own. An id is never reused.

    >>> edges = [(0, 1, {"t": 1}), (2, 3, {"t": 1}), (2, 3, {"t": 2}), (4, 5, {"t": 2})]
    >>> network = netcd.from_networkx(nx.MultiGraph(edges), time="t")
    >>> netcd.communities.track(network, every=1).frame["community"].to_list()
    [0, 0, 1, 1, 1, 1, 2, 2]

    Greene, Doyle and Cunningham, Tracking the evolution of communities in dynamic social networks
    (2010).
    """
    windowing = Windowing(every, span, growing)
    search = partial(leiden, quality=quality, resolution=resolution, inertia=inertia, seed=seed)

    def from_scratch(window: Network) -> Partition:
        with muted():
            return search(window)

    cold = in_windows(network, windowing, from_scratch)
    whole, starts = cold.network, cold.frame["window"].unique(maintain_order=True)
    position = pl.col("node").replace_strict(whole.ids, np.arange(whole.node_count))
    rows = cold.frame.sort(pl.col("window").rle_id(), position)
    cold_groups = rows.select("window", "community").partition_by("window", as_dict=True)

    matcher, ids, figures = Matcher(whole.node_count, threshold, min_size, max_gap), [], []
    with muted():
        windows = Windows(network, windowing)
        for index, start in enumerate(windows.starts):
            if (start,) in cold_groups:
                window, groups = windows[index], cold_groups[start,]["community"].to_numpy()
                last = starting_groups(window.network, matcher.latest(window.positions), groups)
                if last.max() >= 0:
                    warm = Clusters(window.network, pl.Series(last).replace(-1, None))
                    found = search(window.network, start=warm)
                    groups = found.values
                    figures.append({"window": start, **found.details})
                ids.append(matcher.match(window.positions, groups))

    events = events_of(ids, matcher.merges, matcher.splits, min_size)
    events = events.drop("step").insert_column(0, starts.gather(events["step"]))
    rows = rows.with_columns(community=np.concatenate(ids))
    counts = {plural: int((events["event"] == kind).sum()) for kind, plural in EVENTS.items()}
    details = {**cold.details, "communities": rows["community"].n_unique(), **counts}
    if len(ids) > 1:
        details["persistence"] = _persistence(ids)
    _note(details)
    by_window = pl.DataFrame(figures, cold.windows.schema)
    return Tracking(
        whole,
        rows.sort(pl.col("window").rle_id(), "community", maintain_order=True),
        cold.windows.update(by_window, on="window"),
        Partition,
        events,
        windowing=windowing,
        details=details,
    )


def _persistence(ids: list[Array]) -> float:
    """The share of the rows after the first window whose community is older than their window."""
    highest = np.maximum.accumulate([members.max() for members in ids])
    old = [members <= before for members, before in zip(ids[1:], highest, strict=False)]
    return float(np.concatenate(old).mean())


def _note(details: Mapping[str, Any]) -> None:
    log.info(
        "Windows: %s. Births: %s, deaths: %s, merges: %s, splits: %s.",
        *(f"{details[name]:,}" for name in ("windows", "births", "deaths", "merges", "splits")),
    )
    if details.get("persistence", 1) < LASTING:
        log.info(
            "Few communities outlast their window (persistence %.2f). Windows that overlap show "
            "slower change: try a longer %s.",
            *(details["persistence"], arg("span")),
        )
