"""Whether statistics are more than chance, and which triads prevail."""

import polars as pl

from netcd.core.plurals import counted
from netcd.report.wording import quoted, share
from netcd.results import Table
from netcd.results.significance import Significance

_LEVEL = 0.05
_NULLS = {"rewired": "random networks with the same degrees", "permuted": "permutations"}


def of_test(result: Significance) -> str:
    """Several statistics share the level, by Bonferroni's rule."""
    frame, samples = result.frame, result.details["samples"]
    nulls = f"{samples:,} {_NULLS[result.details['null']]}"
    varying = frame.filter((pl.col("sd") > 0) | (pl.col("z") != 0))
    if varying.is_empty():
        return f"all {nulls} give the observed value, so the test can tell nothing"
    level = _LEVEL / varying.height
    top = varying.sort("p", -pl.col("z").abs(), maintain_order=True).row(0, named=True)
    name = quoted(top["statistic"])
    observed, mean, sd = (_figure(top[key]) for key in ("observed", "mean", "sd"))
    figures = f"{observed}, against {mean} ± {sd} in {nulls} (p = {top['p']:.2g})"
    if 1 / (1 + samples) > level:
        return f"{name} is {figures}, but it takes {round(1 / level):,} samples to rule out chance"
    if top["p"] > level:
        if varying.height == 1:
            return f"chance can explain {name}: {figures}"
        return f"chance can explain every statistic; the most unusual is {name}: {figures}"
    text = f"{name} is {'higher' if top['z'] > 0 else 'lower'} than chance: {figures}"
    if varying.height == 1:
        return text
    passed = int((varying["p"] <= level).sum())
    return f"{text}; allowing for {varying.height} tests, chance is ruled out for {passed}"


def of_census(result: Table) -> str:
    connected = result.frame.filter(~pl.col("triad").is_in(["003", "012", "102"]))
    if not (total := int(connected["count"].sum())):
        return "no three nodes are connected"
    name, most = connected.sort("count", descending=True, maintain_order=True).row(0)
    closed = connected.filter(pl.col("triad").str.slice(2, 1) == "0")["count"].sum()
    return (
        f"of {counted(total, 'connected triad')}, {share(most / total)} are of type {name}, "
        f"and {share(int(closed) / total)} are triangles"
    )


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
