"""The keywords of the functions that take a `Reading` or a `Projection` apart.

Written by `python scripts/write_stubs.py`.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from os import PathLike
from typing import Any, Literal, TypedDict


class FrameOptions(TypedDict, total=False):
    labels: Iterable[str] | str
    types: Iterable[str] | str
    exclude_types: Iterable[str] | str
    cypher: str | PathLike[str] | None
    parameters: Mapping[str, Any] | None
    metapath: str | None
    max_hub: int | None
    all_nodes: bool
    directed: bool | None
    weight: str | None
    weight_means: Literal["strength", "distance"]
    unweighted: bool
    default_weight: float | None
    parallel: Literal["merge", "sum", "count", "min", "max"] | None
    attributes: Iterable[str] | str
    optional_attributes: Iterable[str] | str
    edge_attributes: Iterable[str] | str
    keys: Iterable[str] | str
    where_node: Iterable[str] | str
    where_edge: Iterable[str] | str
    sign: Literal["positive", "negative", "magnitude"] | None
    time: str | None
    time_zone: str | None
    since: str | float | date | None
    until: str | float | date | None
    half_life: str | float | None
    backbone: Literal["disparity", "hypergeometric", "threshold"] | None
    backbone_alpha: float | None
    backbone_threshold: float | None
    around: Iterable[str | PathLike[str]] | str | PathLike[str]
    hops: int | None
    largest_component: bool


class ProjectionOptions(FrameOptions, total=False):
    source_label: str | None
    target_label: str | None


class ReadingOptions(TypedDict, total=False):
    nodes: Iterable[str | PathLike[str]] | str | PathLike[str]
    edges: Iterable[str | PathLike[str]] | str | PathLike[str]
    format: (
        Literal[
            "csv",
            "xlsx",
            "parquet",
            "matrix",
            "adjlist",
            "json",
            "graphml",
            "gexf",
            "gml",
            "pajek",
            "mtx",
            "xgmml",
            "sif",
            "dl",
            "lgl",
            "tgf",
            "metis",
        ]
        | None
    )
    sheet: str | int | None
    source: str | int | None
    target: str | int | None
    id: str | int | None
    columns: str | Sequence[str] | None
    node_columns: str | Sequence[str] | None
    label: str | None
    type: str | None
    source_label: str | None
    target_label: str | None
    link: Iterable[str] | str
    split: Iterable[str] | str
    collect: Iterable[str] | str
    triples: bool | None
    missing: Iterable[str] | str
    skip_blank: bool
    keep_first: bool
    skip_column: Iterable[str] | str
    name_column: Iterable[str] | str
    date_column: Iterable[str] | str
    directed: bool | None
    header: bool | None
    node_header: bool | None
    skip_lines: int | None
    encoding: str | None
    separator: str | None
    decimal: Literal["point", "comma"] | None
    date_order: Literal["dmy", "mdy", "ymd"] | None


class ReadOptions(ReadingOptions, ProjectionOptions, total=False): ...
