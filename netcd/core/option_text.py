"""A method's options as text after its name, as in `katz:beta=0.01`."""

import re
from collections.abc import Mapping
from typing import Any

from netcd.core.parameters import Parameter
from netcd.errors import UsageError, suggest

_NEXT_OPTION = re.compile(r",(?=\s*[\w-]+\s*=)")


def settings_in(name: str, text: str) -> dict[str, str]:
    """Each parameter's name and its value, still as text. `name` is the method's."""
    settings = {}
    for setting in _NEXT_OPTION.split(text) if text.strip() else []:
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise UsageError(
                f"The option {setting!r} of {name} has no value.",
                "Write METHOD:NAME=VALUE,NAME=VALUE, as in katz:beta=0.01 or svd:rank=20.",
            )
        settings[key.lstrip("-").replace("-", "_")] = value
    return settings


def options_in(name: str, text: str, parameters: Mapping[str, Parameter]) -> dict[str, Any]:
    """The settings as checked arguments."""
    options = {}
    for key, value in settings_in(name, text).items():
        if key not in parameters:
            raise UsageError(f"{name} has no option {key!r}.", suggest(key, parameters))
        parameter = parameters[key]
        values = [_typed(parameter, part.strip()) for part in value.split(",")]
        options[key] = parameter.checked(values if parameter.many else _typed(parameter, value))
    return options


def _typed(parameter: Parameter, text: str) -> Any:
    """A text that is no number stays text, for the parameter's own check to refuse."""
    if parameter.kind is bool:
        if text.lower() not in ("true", "false"):
            raise UsageError(f"{parameter.name} must be true or false, not {text!r}.")
        return text.lower() == "true"
    try:
        return parameter.kind(text) if parameter.kind in (int, float) else text
    except ValueError:
        return text
