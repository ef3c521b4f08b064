"""Networks whose nodes have known classes, in the property `CLASSES`."""

from typing import Any

from harness import data_file

import netcd

CLASSES = "group"


def blogcatalog(**options: Any) -> netcd.Network:
    """10,312 bloggers, each with a list of some of 39 interests."""
    edges, nodes = data_file("blogcatalog/edges.csv.gz"), data_file("blogcatalog/labels.csv")
    return netcd.read(edges, nodes=nodes, collect=CLASSES, **{"directed": False} | options)


def cora(**options: Any) -> netcd.Network:
    """2,708 papers, each on one of 7 subjects. The attributes are their words, `w*`."""
    edges, nodes = data_file("cora/cora.cites"), data_file("cora/cora.content.gz")
    usual = {"directed": False, "attributes": "w*"}
    return netcd.read(edges, nodes=nodes, node_columns=f"id,w*,{CLASSES}", **usual | options)


def pubmed() -> netcd.Network:
    """19,717 papers, each on one of 3 kinds of diabetes."""
    edges, nodes = data_file("pubmed/edges.csv"), data_file("pubmed/labels.csv")
    return netcd.read(edges, nodes=nodes, node_columns=f"id,{CLASSES}", directed=False)
