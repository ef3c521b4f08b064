"""Columns that keep stored values exactly, so that they can be compared and stored again.

Values of one ordinary type make a column of that type. Any others make a binary column of JSON,
in which a value that JSON lacks is an object that names its type.
"""

import json
from collections.abc import Callable, Sequence
from datetime import date, datetime, time
from typing import Any

import numpy as np
import polars as pl
import pytz
from neo4j import spatial, vector
from neo4j.time import Date, DateTime, Duration, Time

from netcd.store.temporal import Temporal, iso_text, with_offset, with_pytz

_SCALARS: dict[type, Any] = {bool: pl.Boolean, int: pl.Int64, float: pl.Float64, str: pl.String}
_FROM_NATIVE: dict[type, Any] = {date: Date, datetime: DateTime, time: Time}
_TEMPORAL: dict[str, Any] = {kind.__name__: kind for kind in (Date, DateTime, Time)}
_SAFE_ZONES = (None, "UTC")
"""Polars gives other zones back as a `ZoneInfo`, and may not know them at all."""
_POINTS: dict[int, Any] = {
    7203: spatial.CartesianPoint,
    9157: spatial.CartesianPoint,
    4326: spatial.WGS84Point,
    4979: spatial.WGS84Point,
}


def from_driver(name: str, values: Sequence[Any]) -> pl.Series:
    kinds = set(map(type, values)) - {type(None)}
    if not kinds:
        return pl.Series(name, values, pl.Null)
    kind = kinds.pop() if len(kinds) == 1 else None
    if kind in _SCALARS:
        return pl.Series(name, values, _SCALARS[kind])
    if kind is list:  # Neo4j stores no list of mixed types
        inner = {type(value[0]) for value in values if value}
        if inner == {float} and len({len(value or ()) for value in values}) == 1:
            return pl.Series(name, np.array(values)).arr.to_list()  # vectors, three times as fast
        if len(inner) == 1 and (dtype := _SCALARS.get(inner.pop())):
            return pl.Series(name, values, pl.List(dtype))
    if kind is Date or (kind is DateTime and _fit_one_column(values)):
        return pl.Series(name, [None if v is None else v.to_native() for v in values])
    return _as_json(name, values)


def to_driver(column: pl.Series) -> list[Any]:
    """To be stored again."""
    return _values(column, _sendable)


def as_read(column: pl.Series) -> list[Any]:
    """As a query gave them."""
    return _values(column, _decoded)


def _values(column: pl.Series, decode: Callable[[dict[str, Any]], Any]) -> list[Any]:
    if getattr(getattr(column.dtype, "inner", column.dtype), "time_zone", None) not in _SAFE_ZONES:
        column = _as_json(column.name, column.to_list())
    if column.dtype != pl.Binary:
        return column.to_list()
    return [None if text is None else json.loads(text, object_hook=decode) for text in column]


def as_stored(column: pl.Series) -> pl.Series:
    """With the width that Neo4j gives its numbers."""
    dtype = getattr(column.dtype, "inner", column.dtype)
    wide = pl.Int64 if dtype.is_integer() else pl.Float64 if dtype.is_float() else None
    if wide is None:
        return column
    return column.cast(pl.List(wide) if column.dtype.is_nested() else wide)


def alike(columns: Sequence[pl.Series]) -> list[pl.Series]:
    """The columns under one type. 1 and 1.0 stay different."""
    dtypes = {column.dtype for column in columns if column.count()} or {pl.Null()}
    if len(dtypes) > 1:
        return [c if c.dtype == pl.Binary else _as_json(c.name, c.to_list()) for c in columns]
    dtype = dtypes.pop()
    return [c if c.count() else pl.Series(c.name, [], dtype).clear(len(c)) for c in columns]


def comparable(frames: Sequence[pl.DataFrame], names: Sequence[str]) -> list[pl.DataFrame]:
    """The frames, each with these columns and with one type for each."""
    frames = list(frames)
    for name in names:
        columns = [f[name] if name in f else pl.Series(name).clear(f.height) for f in frames]
        frames = [f.with_columns(c) for f, c in zip(frames, alike(columns), strict=True)]
    return frames


def concat(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    if len(frames) == 1:
        return frames[0]
    names = list(dict.fromkeys(name for frame in frames for name in frame.columns))
    if not any(frame.height for frame in frames):
        return pl.DataFrame(schema={n: t for f in frames for n, t in f.schema.items()})
    return pl.concat(frame.select(names) for frame in comparable(frames, names))


def _fit_one_column(moments: Sequence[DateTime | None]) -> bool:
    present = [moment for moment in moments if moment is not None]
    zones = {moment.tzinfo and (_zone_name(moment) or False) for moment in present}
    return (
        len(zones) == 1
        and zones.pop() in _SAFE_ZONES
        and not any(m.nanosecond % 1000 for m in present)
    )


def _zone_name(moment: Any) -> str | None:
    return getattr(moment.tzinfo, "zone", None) or getattr(moment.tzinfo, "key", None)


def _as_json(name: str, values: Sequence[Any]) -> pl.Series:
    texts = [None if value is None else json.dumps(_encoded(value)).encode() for value in values]
    return pl.Series(name, texts, pl.Binary)


def _encoded(value: Any) -> Any:
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is list:
        return list(map(_encoded, value))
    if kind is Temporal:
        return {"Temporal": [value.tag, *value.fields]}
    if kind is datetime:
        value = with_pytz(value)
    if kind in _FROM_NATIVE:
        value = _FROM_NATIVE[kind].from_native(value)
    if isinstance(value, Date | DateTime | Time):
        zone = _zone_name(value) if isinstance(value, DateTime) else None
        return {type(value).__name__: [iso_text(value), zone]}
    if isinstance(value, Duration):
        return {"Duration": list(value)}
    if isinstance(value, spatial.Point):
        return {"Point": [value.srid, *value]}
    if isinstance(value, vector.Vector):
        return {"Vector": [value.dtype.value, value.to_native()]}
    return {"Bytes": list(value)}


def _sendable(tagged: dict[str, Any]) -> Any:
    value = _decoded(tagged)
    return value.to_driver() if isinstance(value, Temporal) else value


def _decoded(tagged: dict[str, Any]) -> Any:
    ((kind, parts),) = tagged.items()
    if kind in _TEMPORAL:
        moment = _TEMPORAL[kind].from_iso_format(parts[0])
        if parts[1]:
            return moment.as_timezone(pytz.timezone(parts[1]))
        return with_offset(moment) if kind == "DateTime" else moment
    if kind == "Temporal":
        return Temporal(parts[0], tuple(parts[1:]))
    if kind == "Duration":
        return Duration(months=parts[0], days=parts[1], seconds=parts[2], nanoseconds=parts[3])
    if kind == "Point":
        return _POINTS[parts[0]](parts[1:])
    return vector.Vector(parts[1], parts[0]) if kind == "Vector" else bytes(parts)
