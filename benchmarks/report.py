"""Sections of a benchmark: running them, judging them by their targets, and the page of results.

A new benchmark lists its `Section`s, calls `main`, and puts a pair of markers for each in the page.
"""

import argparse
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from harness import cell, geometric_mean, machine, table, versions

RESULTS = Path(__file__).with_name("results.json")
PAGE = Path(__file__).parents[1] / "docs" / "performance.md"

STOPPED = ">"


class Time(NamedTuple):
    seconds: float
    mark: str = ""
    """`STOPPED` for a peer that had already lost before it was accurate enough."""


Row = dict[str, Time]
Results = dict[str, dict[str, Any]]
"""By section and case, the times and the setting of one run."""


@dataclass(frozen=True)
class Section:
    name: str
    cases: Sequence[str]
    run: Callable[[str, bool], Row]
    """Given a case and whether to spare no time, checks the results and times each library."""
    peers: Sequence[str]
    mean_target: float
    worst_target: float
    unit: str = "s"
    asides: Sequence[str] = ()
    """Further times to show, which do not count towards the ratio."""
    borrowed: Mapping[str, str] = field(default_factory=dict)
    """For an aside that another section measures, the name of that section."""

    def ratios(self, results: Results) -> dict[str, float]:
        """For each case that was run, how many times faster netcd is than the fastest peer."""
        rows = {case: row for case in self.cases if (row := _row(results, self.name, case))}
        return {
            case: min(row[peer].seconds for peer in self.peers if peer in row)
            / row["netcd"].seconds
            for case, row in rows.items()
        }

    def table(self, results: Results) -> str:
        ratios, scale = self.ratios(results), {"s": 1, "ms": 1000}[self.unit]
        columns = {}
        for name in ("netcd", *self.peers, *self.asides):
            source = self.borrowed.get(name, self.name)
            times = [_row(results, source, case).get(name) for case in ratios]
            if any(times):
                columns[name] = [t and t.mark + cell(t.seconds * scale) for t in times]
        rows = zip(ratios, *columns.values(), ratios.values(), strict=True)
        return table([f"{self.name} ({self.unit})", *columns, "times faster"], rows)

    def overview(self, results: Results) -> list[Any]:
        ratios = self.ratios(results)
        worst = min(ratios, key=ratios.get)
        part = f", on {len(ratios)} of {len(self.cases)}" * (len(ratios) < len(self.cases))
        lowest = f"{cell(ratios[worst])} ({worst})"
        return [self.name + part, geometric_mean(ratios.values()), lowest]

    def verdict(self, results: Results) -> list[Any]:
        ratios = self.ratios(results)
        mean, worst = geometric_mean(ratios.values()), min(ratios, key=ratios.get)
        met = "yes" if mean >= self.mean_target and ratios[worst] >= self.worst_target else "no"
        return [self.name, self.mean_target, self.worst_target, met]


def _row(results: Results, section: str, case: str) -> Row:
    times = results.get(section, {}).get(case, {}).get("times", {})
    return {name: Time(*time) for name, time in times.items()}


def blocks(benchmark: str, sections: Sequence[Section], results: Results) -> dict[str, str]:
    """A table for each section that has results, and one that sums up those of several rows."""
    sections = [section for section in sections if section.ratios(results)]
    rows = [section.overview(results) for section in sections if len(section.cases) > 1]
    overview = [table(["Times faster", "geometric mean", "worst"], rows)] if rows else []
    settings = {run["setting"] for section in sections for run in results[section.name].values()}
    return {section.name: section.table(results) for section in sections} | {
        f"{benchmark}-overview": "\n\n".join([*overview, *sorted(settings)])
    }


def judge(work: str, target: str, met: bool) -> None:
    """Verdicts are only printed. The page has the figures alone."""
    print(f"{work}, {target}: {'met' if met else 'missed'}")


def write(texts: Mapping[str, str], path: Path = PAGE) -> None:
    """Put each text between `<!-- NAME -->` and `<!-- /NAME -->` in the page."""
    page = path.read_text("utf-8")
    for name, text in texts.items():
        place = re.search(f"<!-- {name} -->(.*?)<!-- /{name} -->", page, re.DOTALL)
        if not place:
            raise SystemExit(f"{path} has no markers for {name}.")
        page = f"{page[: place.start(1)]}\n{text}\n{page[place.end(1) :]}"
    path.write_text(page, "utf-8")


def _keep(results: Results) -> Results:
    """Lay these results over those of earlier runs."""
    kept = json.loads(RESULTS.read_text("utf-8")) if RESULTS.exists() else {}
    for section, cases in results.items():
        kept.setdefault(section, {}).update(cases)
    RESULTS.write_text(json.dumps(kept, indent=1) + "\n", "utf-8")
    return kept


def main(
    benchmark: str,
    sections: Sequence[Section],
    packages: Sequence[str],
    growth: Callable[[], str] | None = None,
) -> None:
    """`growth` makes a table of time against size, for the markers `BENCHMARK-growth`."""
    names = [section.name for section in sections] + (["growth"] if growth else [])
    parser = argparse.ArgumentParser(description=f"Check and time {benchmark} beside its peers.")
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(names)}; by default all")
    parser.add_argument("--only", nargs="+", metavar="ROW", help="such as pubmed")
    parser.add_argument("--full", action="store_true", help="run slow peers to the end")
    parser.add_argument("--write", action="store_true", help=f"update docs/{PAGE.name}")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(names):
        parser.error(f"there is no section {min(unknown)}; choose from {', '.join(names)}")
    plan = [
        (section, case)
        for section in sections
        for case in section.cases
        if section.name in (arguments.sections or names) and case in (arguments.only or [case])
    ]
    if unknown := set(arguments.only or ()) - {case for _, case in plan}:
        parser.error(f"these sections have no row {min(unknown)}")

    setting = f"Measured on {machine()}, with {versions(['netcd', *packages])}."
    results: Results = {}
    for section, case in plan:
        started = perf_counter()
        times = section.run(case, arguments.full)
        results.setdefault(section.name, {})[case] = {"times": times, "setting": setting}
        print(f"{section.name}, {case}: checked and timed in {perf_counter() - started:.0f} s")
        if arguments.write:  # after every row, so that an interrupted run loses nothing
            write(blocks(benchmark, sections, _keep(results)))
    if results:
        print("", *blocks(benchmark, sections, results).values(), sep="\n\n")
        verdicts = [section.verdict(results) for section in sections if section.name in results]
        print("", table(["Targets", "geometric mean", "worst", "met"], verdicts), sep="\n")
    if growth and "growth" in (arguments.sections or names) and not arguments.only:
        print("", grown := growth(), sep="\n")
        if arguments.write:
            write({f"{benchmark}-growth": grown})
