"""The parameters of a drawing, and what can be checked of them without a network."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Annotated, Any

from matplotlib.colors import Colormap, is_color_like

from netcd.core.network import Array
from netcd.core.parameters import Help
from netcd.errors import ExclusionError, UsageError
from netcd.features.node_sets import NodeSet
from netcd.features.references import PROPERTY, ReferenceHelp
from netcd.figures.colors import Scale, checked_palette
from netcd.figures.page import inches
from netcd.figures.style import DPI, WIDTH
from netcd.figures.values import is_method, require_reference
from netcd.mentions import arg
from netcd.results import Embedding, NodeResult

_MOST_PIXELS = 2e8
_LARGEST_NODE = 200


def _values(text: str, metavar: str = "X", **more: Any) -> Help:
    """A plain name is no property's, and `check` says whether it is anything else."""
    return ReferenceHelp(text, metavar=metavar, to_methods=lambda _: True, **more)


_ByNode = Mapping[Any, Any] | Sequence[Any] | Array

Color = Annotated[
    str | NodeResult | _ByNode | None,
    _values("A method, property:NAME or one colour. By default the labels, or else leiden."),
]
Size = Annotated[
    str | float | NodeResult | _ByNode | None,
    _values(
        "A centrality, property:NAME or a diameter in points. By default the neighbours.",
        takes="scores",
    ),
]
Colors = Annotated[
    Sequence[Any] | str | Mapping[Any, Any] | Colormap,
    _values("A colormap, a colour, VALUE=COLOR, or property:NAME that holds colours.", "COLORS"),
]
ColorScale = Annotated[
    Scale | None,
    Help(
        "One of categories, linear, sqrt and log. By default as the values suit.", metavar="SCALE"
    ),
]
LabelTop = Annotated[
    int | None,
    Help("Label this many of the largest nodes. By default as there is room.", at_least=0),
]
LabelNodes = Annotated[
    Sequence[str], NodeSet("Label these: a node, a label, @FILE or 'where:age >= 18'.")
]
LabelBy = Annotated[
    str | NodeResult | _ByNode | None,
    _values("The labels' text: property:NAME. By default names, or else keys."),
]
Positions = Annotated[
    str | Embedding | _ByNode | None,
    ReferenceHelp(
        "A stored layout: property:NAME. By default a new one.", metavar="X", to_methods=False
    ),
]
Across = Annotated[
    str | NodeResult | _ByNode | None,
    _values("Place nodes by this, such as property:longitude.", takes="scores"),
]
Up = Annotated[
    str | NodeResult | _ByNode | None,
    _values("And by this, such as property:latitude.", takes="scores"),
]
Arrows = Annotated[bool | None, Help("Show direction. By default where there is room.")]
Rasterize = Annotated[
    bool | None, Help("Edges and nodes as an image in SVG and PDF. By default above 10,000.")
]
ShowLegend = Annotated[bool, Help("Explain colours, sizes and widths.")]
Title = Annotated[str | None, Help("A heading.", metavar="TEXT")]
Width = Annotated[str | float, Help("In inches, or as 89mm or 12cm.", metavar="LENGTH")]
Height = Annotated[str | float | None, Help("By default as the drawing needs.", metavar="LENGTH")]
Dpi = Annotated[int, Help("Pixels to an inch.", at_least=30, at_most=2400)]
FontSize = Annotated[float, Help("In points.", at_least=2, at_most=72)]


def one_color(color: Any) -> bool:
    if isinstance(color, tuple):
        return all(isinstance(part, float) for part in color) and is_color_like(color)
    return isinstance(color, str) and is_color_like(color) and not is_method(color)


def one_size(size: Any) -> float | None:
    if isinstance(size, str | Real):
        with suppress(ValueError):
            return float(size)
    return None


def page_size(given: Mapping[str, Any]) -> tuple[float, float | None, float]:
    """Width and height in inches, and dpi."""
    width, dpi = inches(given.get("width", WIDTH), arg("width")), given.get("dpi", DPI)
    height = None if given.get("height") is None else inches(given["height"], arg("height"))
    if width * (height or width) * dpi**2 > _MOST_PIXELS:
        raise UsageError(
            f"The figure would have more than {_MOST_PIXELS:,.0f} pixels.",
            f"Lower {arg('dpi')} or {arg('width')}.",
        )
    return width, height, dpi


def check(given: Mapping[str, Any]) -> None:
    """Refuse arguments of `draw` that no network could make right."""
    page_size(given)
    color, size = given.get("color"), given.get("size")
    palette = checked_palette(given.get("palette"))
    if not one_color(color):
        require_reference(color, arg("color"), ", a colour")
    elif palette is not None or given.get("color_scale"):
        raise ExclusionError(f"{color!r} is one colour for all, and takes no palette or scale.")
    by_value = isinstance(palette, Mapping | str)
    if by_value and given.get("color_scale") not in (None, "categories"):
        raise ExclusionError("A palette that gives each value its colour takes no numeric scale.")
    if (diameter := one_size(size)) is None:
        require_reference(size, arg("size"), ", a number")
    elif not 0 < diameter <= _LARGEST_NODE:
        raise UsageError(f"{arg('size')} must be above 0 and at most {_LARGEST_NODE} points.")
    for name in ("x", "y", "label_by"):
        require_reference(given.get(name), arg(name))
    x, y, positions = (given.get(name) for name in ("x", "y", "positions"))
    if (x is None) != (y is None):
        raise UsageError(f"{arg('x')} and {arg('y')} go together.")
    if x is not None and positions is not None:
        raise ExclusionError(f"{arg('positions')} and {arg('x')} exclude each other.")
    if isinstance(positions, str) and not positions.startswith(PROPERTY):
        raise UsageError(f"A stored layout is written {PROPERTY}{positions}.")
