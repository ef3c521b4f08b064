"""Which method does best, and whether methods agree. A lead within the noise is called so."""

from collections.abc import Iterable, Mapping
from math import hypot, isfinite, sqrt
from typing import Any

from netcd.core.plurals import counted
from netcd.embeddings._evaluate import BASELINE
from netcd.links._predictor_specs import POPULARITY
from netcd.report.cells import figure, listed
from netcd.report.wording import quoted, share, told_apart
from netcd.results import Predictions, Table

NOISE = 2
"""The standard errors by which a lead must be ahead."""
_CLOSE, _BROAD = 0.8, 0.5
_CHANCE_ARI = 0.05
_LEAST_GAIN = 0.02
"""The share of the baseline's error that a model must save."""

Row = Mapping[str, Any]


def agreement(correlations: Iterable[tuple[str, str, float | None]]) -> str:
    """Of the rank correlations of pairs of measures, the lowest decides."""
    known = [(rho, a, b) for a, b, rho in correlations if rho is not None and isfinite(rho)]
    if not known:
        return "no two measures could be compared"
    rho, first, second = min(known)
    if rho < _BROAD:
        most = " most" * (len(known) > 1)
        return f"{first} and {second} differ{most} on the order (rank correlation {rho:.2f})"
    how = "closely" if rho >= _CLOSE else "broadly"
    floor = f"{int(100 * rho + 1e-9) / 100:.2f}{' or more' * (len(known) > 1 and rho < 1 - 1e-9)}"
    return f"the measures agree {how} on the order (rank correlation {floor})"


def of_measures(result: Table) -> str:
    return agreement(result.frame.select("first", "second", "spearman").iter_rows())


def of_groupings(result: Table) -> str:
    def pair(row: Row) -> str:
        ari, names = row["ari"], f"{quoted(row['first'])} and {quoted(row['second'])}"
        if ari >= 1:
            return f"{names} give the same groups"
        how = "closely" if ari >= _CLOSE else "in part"
        how = "little or no more than by chance" if ari < _CHANCE_ARI else how
        return f"{names} agree {how} (ARI {told_apart(min(ari, 0.9999), 1)[0]})"

    rows = result.frame.sort("ari", descending=True, maintain_order=True).to_dicts()
    if len(rows) == 1:
        return pair(rows[0])
    if rows[-1]["ari"] >= 1:
        return "all the groupings give the same groups"
    return f"at best, {pair(rows[0])}; at worst, {pair(rows[-1])}"


def of_predictors(result: Table) -> str:
    repeats = result.details.get("repeats", 1)
    trials = max(result.details.get("held_out", 1) * repeats, 1)

    def error(row: Row) -> float:
        """From the splits' spread, and at least what so few hidden edges allow."""
        auc = (row["auc"] * trials + 1) / (trials + 2)
        return max((row.get("auc_sd") or 0) / sqrt(repeats), sqrt(auc * (1 - auc) / trials))

    def ahead(first: Row, second: Row) -> bool:
        return bool(first["auc"] - second["auc"] > NOISE * hypot(error(first), error(second)))

    rows = result.frame.sort("auc", descending=True, maintain_order=True).to_dicts()
    usual = next((row for row in rows if row["method"] == POPULARITY), None)
    others = [row for row in rows if row is not usual]
    if not others or usual is None:
        return f"{quoted(rows[0]['method'])} has an AUC of {rows[0]['auc']:.2f}"
    best = others[0]
    name, (own, base) = quoted(best["method"]), told_apart(best["auc"], usual["auc"])
    # Popularity is not the only baseline: it may do worse than guessing.
    if all(row["auc"] - 0.5 <= (NOISE + 1) * error(row) for row in rows):
        return f"no predictor clearly beats a coin's toss by AUC (at best {rows[0]['auc']:.2f})"
    if best["auc"] <= usual["auc"]:
        text = f"no predictor beats popularity by AUC ({base}, against {own} for {name})"
    elif not ahead(best, usual):
        text = f"{name} leads popularity by AUC ({own} against {base}), but within the noise"
    else:
        near = [quoted(row["method"]) for row in others[1:] if not ahead(best, row)]
        text = f"{name} has the best AUC and beats popularity ({own} against {base})"
        if near:
            rivals = listed(near) if len(near) < 3 else f"{len(near)} other predictors"
            text += f", with {rivals} within the noise of it"
    # AUC judges all pairs, and can hide what happens at the top of each list.
    top = max(others, key=lambda row: row["ndcg"])
    first, second = (usual, top) if best["auc"] > usual["auc"] else (top, usual)
    judged = max(result.details.get("sources_ranked", 1) * repeats, 1)
    # The variance of a figure between 0 and 1 is at most mean * (1 - mean).
    spread = sum(row["ndcg"] * (1 - row["ndcg"]) for row in (first, second))
    if first["ndcg"] - second["ndcg"] > NOISE * sqrt(max(spread, 0) / judged):
        higher, lower = told_apart(first["ndcg"], second["ndcg"])
        text += (
            f"; yet in each node's best {result.details['k']} suggestions, "
            f"{quoted(first['method'])} does best (NDCG {higher}, against {lower} for "
            f"{quoted(second['method'])})"
        )
    return text


def of_embeddings(result: Table) -> str:
    labelled = max(result.details["labelled"])
    frame = result.frame.filter(labelled=labelled)
    rows = frame.sort("micro_f1", descending=True, maintain_order=True).to_dicts()
    usual = next(row for row in rows if row["embedding"] == BASELINE)
    best, *others = (row for row in rows if row is not usual)

    def ahead(other: Row) -> bool:
        spread = hypot(*(row.get("micro_f1_sd") or 0 for row in (best, other)))
        lead = best["micro_f1"] - other["micro_f1"]
        return bool(lead > NOISE * spread / sqrt(result.details["repeats"]))

    own, base = told_apart(best["micro_f1"], usual["micro_f1"])
    opening = f"with {share(labelled)} of the nodes labelled, "
    figures = f"the most frequent class (Micro-F1 {own} against {base})"
    if not ahead(usual):
        return f"{opening}no embedding clearly beats guessing {figures}"
    near = [quoted(row["embedding"]) for row in others if not ahead(row)]
    close = f", with {listed(near)} within the noise of it" if near else ""
    first = "does best and " * bool(others)
    return f"{opening}{quoted(best['embedding'])} {first}beats guessing {figures}{close}"


def of_predictions(result: Predictions) -> str:
    details, name = result.details, quoted(result.known.name)
    made = f"{name} was predicted for {counted(result.values.count(), 'node')}"
    if "baseline" not in details:
        return f"{made}, with no test on held-out nodes"
    if "micro_f1" in details:
        own, base = details["micro_f1"], details["baseline"]["micro_f1"]
        error = sqrt((own * (1 - own) + base * (1 - base)) / details["labelled"])
        verdict = "clearly better than" if own - base > NOISE * error else "within the noise of"
        return (
            f"the model finds the classes in {name} with a Micro-F1 of {share(own)} on held-out "
            f"nodes, {verdict if own > base else 'no better than'} always guessing the most "
            f"frequent ones ({share(base)})"
        )
    if "accuracy" in details:
        own, base = details["accuracy"], details["baseline"]["accuracy"]
        error = sqrt((own * (1 - own) + base * (1 - base)) / max(result.known.count(), 1))
        verdict = "clearly better than" if own - base > NOISE * error else "within the noise of"
        return (
            f"the model gets {name} right for {share(own)} of held-out nodes, "
            f"{verdict if own > base else 'no better than'} always guessing the most frequent "
            f"class ({share(base)})"
        )
    own, base = details["rmse"], details["baseline"]["rmse"]
    verdict = "less than" if own < (1 - _LEAST_GAIN) * base else "hardly less than"
    return (
        f"on held-out nodes the model misses {name} by {figure(own)} (RMSE), "
        f"{verdict if own < base else 'no less than'} always guessing the mean ({figure(base)})"
    )
