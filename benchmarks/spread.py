"""Coverage and spread of every selection method with its default settings, beside plain top-k."""

import argparse
from pathlib import Path

import report
from harness import load, table

import netcd

PAGE = Path(__file__).parents[1] / "docs" / "campaign.md"
NETWORKS = ("ca-GrQc", "facebook-combined")
K = 50


def judged(name: str) -> str:
    result = netcd.selection.compare(load(name), k=K)
    rows = result.to_frame().sort("spread", descending=True, maintain_order=True).to_dicts()
    if rows[0]["spread"] > next(row["spread"] for row in rows if row["method"] == "influence"):
        raise SystemExit(f"On {name}, {rows[0]['method']} spreads further than influence.")
    communities = f"communities, of {result.summary['communities']}"
    return table(
        [name, "within 1 hop", "within 2 hops", "density", communities, "spread"],
        [
            [
                row["method"],
                f"{row['coverage_1']:.1%}",
                f"{row['coverage_2']:.1%}",
                f"{row['density']:.3f}",
                row["communities"],
                f"{row['spread']:,.0f} ± {row['spread_high'] - row['spread']:.1f}",
            ]
            for row in rows
        ],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help=f"update docs/{PAGE.name}")
    arguments = parser.parse_args()
    tables = {f"spread-{name}": judged(name) for name in NETWORKS}
    print(*tables.values(), sep="\n\n")
    if arguments.write:
        report.write(tables, PAGE)
