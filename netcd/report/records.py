"""How a result was made, as the page tells it. Files go by their names, without their folders."""

import json
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from netcd import catalog
from netcd.core.parameters import declared, names_file
from netcd.results import Run


def record_of(run: Run | None) -> dict[str, str]:
    if run is None:
        return {}
    record = {
        "Method": run.method,
        "Parameters": parameters_of(run.method, run.parameters) or "none",
        "Projection": _settings(run.projection.stated) or "the whole network",
        "Network's fingerprint": run.fingerprint,
    }
    if end := run.convergence:
        record["Converged"] = (
            f"{'yes' if end.converged else 'no'}, with a residual of {end.residual:.1e} "
            f"after {end.iterations:,} iterations"
        )
    return record | {"Time": f"{run.seconds:.3f} s", "Version": f"netcd {run.version}"}


def parameters_of(method: str, values: Mapping[str, Any]) -> str:
    """A line for each that is set. A result among them stands as the call that made it."""
    function, _ = catalog.recorded(method)
    files = {
        name: PurePath(values[name]).name
        for name, parameter in (declared(function) if function else {}).items()
        if parameter.help.takes == "file" and isinstance(values.get(name), str)
    }
    return _settings({**values, **files})


def is_run(value: Any) -> bool:
    return isinstance(value, Mapping) and {"method", "parameters", "fingerprint"} <= value.keys()


def call_of(run: Mapping[str, Any]) -> str:
    lines = parameters_of(run["method"], run["parameters"]).splitlines()
    return f"{run['method']}({', '.join(lines)})"


def _settings(values: Mapping[str, Any]) -> str:
    stated = {name: value for name, value in values.items() if value not in (None, (), [])}
    return "\n".join(f"{name} = {_setting(value)}" for name, value in stated.items())


def _setting(value: Any) -> str:
    if is_run(value):
        return call_of(value)
    if isinstance(value, Mapping):
        pairs = (f"{_setting(key)}: {_setting(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_setting, value))}]"
    if isinstance(value, str):
        return f"@{PurePath(value[1:]).name}" if names_file(value) else value
    return json.dumps(value, ensure_ascii=False, default=str)
