"""The parts of a model's weights or tree that fit a screen."""

import polars as pl

INTERCEPT = "(intercept)"

_MOST_CLASSES = 10


def strongest(weights: pl.DataFrame, rows: int) -> pl.DataFrame:
    """At most so many weights, shared among the first classes: those of the largest effect."""
    weights = weights.drop_nulls("effect")
    if "class" not in weights.columns:
        return weights.head(rows)
    parts = weights.partition_by("class")[: min(_MOST_CLASSES, rows)]
    return pl.concat(part.head(rows // len(parts)) for part in parts)


def main_branches(tree: pl.DataFrame, rows: int) -> pl.DataFrame:
    """About so many branches, shared among the first trees: those of the largest splits."""
    trees = tree.partition_by("class")[: 1 + rows // 5] if "class" in tree.columns else [tree]
    kept = []
    for one in trees:
        splits = one.filter(~pl.col("leaf")).sort("nodes", descending=True, maintain_order=True)
        opened = splits["branch"].head(max((rows // len(trees) - 1) // 2, 1)).to_list()
        kept.append(one.filter(pl.col("parent").is_null() | pl.col("parent").is_in(opened)))
    return pl.concat(kept)
