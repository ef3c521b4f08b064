"""The file of a model: a line with its version, a line of JSON, and then 8-byte numbers.

The JSON decides how many numbers there are, so nothing is allocated on a file's word alone.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import numpy as np
import polars as pl

from netcd.core.file_guard import note_input
from netcd.core.memory import check_memory
from netcd.core.network import Array
from netcd.decomposition._bumps import BumpRule
from netcd.decomposition._fold_in import Fold, Mixture, Rule
from netcd.decomposition._recipes import Recipe
from netcd.decomposition._seen_rows import Seen
from netcd.decomposition._sources import AttributeSource, EdgeSource, MatrixKind
from netcd.decomposition._svd_missing import Ridge
from netcd.errors import InputError
from netcd.exporting.files import replacing
from netcd.features.encoding import Kind
from netcd.features.options import Imputation, Preparation
from netcd.features.rank_scaling import RankTable
from netcd.features.rows import as_array
from netcd.features.scaling import ScalingStep
from netcd.mentions import arg

VERSION = 3

_FIRST_LINE = re.compile(rb"netcd model (\d{1,9})\n")
_NUMBERS = np.dtype("<f8")


@dataclass(frozen=True, eq=False)
class BasisChange:
    """What the fitted coordinates and loadings are multiplied by, and the weights that result."""

    coordinates: Array
    loadings: Array
    weights: Array

    def then(self, other: "BasisChange") -> "BasisChange":
        return BasisChange(
            self.coordinates @ other.coordinates, self.loadings @ other.loadings, other.weights
        )


@dataclass(frozen=True, eq=False)
class Model:
    method: str
    recipe: Recipe
    weights: Array
    right: Array
    fold: Fold
    seen: Callable[[], Seen] | None = None
    """Gives the rows that it was fitted to, which takes time. Formats 1 and 2 do not say."""
    change: BasisChange | None = None
    """Rows are placed on the fitted components, even if the result shows some or mixtures."""

    @property
    def loadings(self) -> Array:
        return self.right @ self.change.loadings if self.change else self.right

    @property
    def updatable(self) -> bool:
        plain = isinstance(self.fold, np.ndarray) and np.array_equal(self.fold, self.right)
        return self.method in ("svd", "pca") and plain and not self.change


def write_model(model: Model, path: str | PathLike[str], inputs: Iterable[Path]) -> None:
    path, recipe, fold = Path(path).expanduser(), model.recipe, model.fold
    vectors = [v for step in recipe.steps for v in (step.origins, step.factors)]
    arrays = [model.weights, *vectors, recipe.centre, model.right]
    if isinstance(fold, Ridge):
        rule: Any = fold.regularization
    elif isinstance(fold, Mixture):
        rule = asdict(fold)
    elif isinstance(fold, BumpRule):
        rule = vars(fold) | {"profiles": fold.profiles is not None}
        arrays += [] if fold.profiles is None else [fold.profiles]
    elif isinstance(fold, str):
        rule = fold
    else:
        rule = "product"
        arrays.append(as_array(fold))
    tables = [step.ranks for step in recipe.steps if step.ranks]
    arrays += [array for table in tables for array in (table.sizes, table.values, table.ranks)]
    if change := model.change:
        arrays += [change.coordinates, change.loadings, change.weights]
    seen = model.seen() if model.seen and model.updatable else {}
    arrays += seen.values()
    header = {
        "method": model.method,
        "rank": len(model.weights),
        "fold": rule,
        "ties" if isinstance(recipe.source, EdgeSource) else "attributes": asdict(recipe.source),
        "columns": recipe.columns.to_list(),
        "steps": [step.name for step in recipe.steps],
        "emphasized": recipe.emphasized,
        "emphasis": recipe.emphasis,
        "amounts": recipe.amounts,
        "rank_tables": [len(table.values) for table in tables],
        "shown": len(change.weights) if change else None,
        "seen": {label: len(hashes) for label, hashes in seen.items()},
    }
    with replacing([path], "the model", inputs) as [draft], draft.open("wb") as file:
        file.write(f"netcd model {VERSION}\n{json.dumps(header)}\n".encode())
        for array in arrays:
            file.write(array.astype(_NUMBERS).tobytes())


def read_model(name: str | PathLike[str]) -> Model:
    path = Path(name).expanduser()
    note_input(path)
    try:
        with path.open("rb") as file:
            _require_version(path, file.readline(32))
            size = path.stat().st_size / _NUMBERS.itemsize
            check_memory(f"The model in {path}", size, 32, "Fit one of a lower rank.")
            return _model(json.loads(file.readline()), np.frombuffer(file.read(), _NUMBERS))
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}.", f"Check {arg('model')}."
        ) from None
    except (ArithmeticError, AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise InputError(
            f"The model in {path} is damaged or cut short.", "Save it again."
        ) from None


def _require_version(path: Path, line: bytes) -> None:
    if not (found := _FIRST_LINE.fullmatch(line)):
        raise InputError(
            f"{path} is not a netcd model.",
            f"Make one with {arg('save_model', 'FILE', python='`save_model`')}.",
        )
    if int(found[1]) > VERSION:
        raise InputError(
            f"The model in {path} has format {int(found[1])}, newer than this netcd's {VERSION}.",
            "Upgrade netcd, or fit the model again.",
        )


def _model(header: dict[str, Any], numbers: Array) -> Model:
    names, rule = [_one_of(Preparation, name) for name in header["steps"]], header["fold"]
    columns = pl.Series("feature", list(map(str, header["columns"])), pl.String)
    width, rank = len(columns), int(header["rank"])
    sizes = [rank, *[width] * (2 * len(names) + 1), *[width * rank] * (1 + (rule == "product"))]
    profiled = isinstance(rule, dict) and bool(rule.get("profiles"))
    sizes += [width * 2 * rank] * profiled
    tables, shown = header.get("rank_tables", []), header.get("shown")
    sizes += [size for length in tables for size in (width, int(length), int(length))]
    sizes += [] if shown is None else [rank * int(shown), rank * int(shown), int(shown)]
    counts = header.get("seen", {})
    sizes += map(int, counts.values())
    if len(tables) != names.count("rank"):
        raise ValueError
    if min(sizes) < 1 or sum(sizes) != len(numbers) or not np.isfinite(numbers).all():
        raise ValueError
    arrays = iter(np.split(numbers.astype(np.float64), np.cumsum(sizes)[:-1]))
    weights = next(arrays)
    steps = [ScalingStep(name, next(arrays), next(arrays)) for name in names]
    emphasized, emphasis = list(map(str, header["emphasized"])), _positive(header["emphasis"])
    amounts = bool(header.get("amounts"))
    recipe = Recipe(_source(header), columns, steps, emphasized, emphasis, next(arrays), amounts)
    right = next(arrays).reshape(width, rank)
    if rule == "product":
        fold: Fold = next(arrays).reshape(width, rank)
    elif isinstance(rule, dict) and "forks" in rule:
        fold = BumpRule.checked(rule, rank, next(arrays).reshape(width, -1) if profiled else None)
    elif isinstance(rule, dict):
        fold = Mixture(0.0 if rule["prior"] == 0 else _positive(rule["prior"]))
    else:
        fold = _one_of(Rule, rule) if isinstance(rule, str) else Ridge(_positive(rule))
    steps = [replace(s, ranks=_rank_table(arrays)) if s.name == "rank" else s for s in steps]
    change = None
    if shown is not None:
        coordinates, loadings = next(arrays).reshape(rank, -1), next(arrays).reshape(rank, -1)
        change = BasisChange(coordinates, loadings, next(arrays))
    seen = {label: next(arrays) for label in counts}
    recipe = replace(recipe, steps=steps)
    method = str(header["method"])
    return Model(method, recipe, weights, right, fold, seen.copy if seen else None, change)


def _rank_table(arrays: Iterator[Array]) -> RankTable:
    sizes, values, ranks = next(arrays), next(arrays), next(arrays)
    if sizes.min() < 1 or (sizes % 1).any() or sizes.sum() != len(values):
        raise ValueError
    return RankTable(sizes.astype(np.int64), values, ranks)


def _source(header: dict[str, Any]) -> AttributeSource | EdgeSource:
    if edges := header.get("ties"):
        rows = None if edges["rows"] is None else str(edges["rows"])
        return EdgeSource(_one_of(MatrixKind, edges["kind"]), rows, bool(edges["missing"]))
    found = header["attributes"]
    kinds = {name: _one_of(Kind, kind) for name, kind in found["kinds"].items()}
    middles = {name: (float(a), float(b)) for name, (a, b) in found["middles"].items()}
    numbers = {name for name, kind in kinds.items() if kind == "number"}
    if not kinds or numbers - middles.keys() or not np.isfinite(list(middles.values())).all():
        raise ValueError
    return AttributeSource(kinds, found["impute"] and _one_of(Imputation, found["impute"]), middles)


def _one_of(choices: Any, value: Any) -> Any:
    if value not in get_args(choices):
        raise ValueError
    return value


def _positive(value: Any) -> float:
    if not 0 < float(value) < np.inf:
        raise ValueError
    return float(value)
