"""Significance, mixing, cuts, backbones and unusual substructures."""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.structure._backbone import backbone
    from netcd.structure._balance import balance
    from netcd.structure._biconnected import articulation_points, biconnected_components
    from netcd.structure._bridges import bridges
    from netcd.structure._mixing import mixing
    from netcd.structure._outliers import outliers
    from netcd.structure._robustness import robustness
    from netcd.structure._significance import significance
    from netcd.structure._temporal_motifs import temporal_motifs
    from netcd.structure._triads import triads
    from netcd.structure._unusual import unusual
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = [
    "articulation_points",
    "backbone",
    "balance",
    "biconnected_components",
    "bridges",
    "mixing",
    "outliers",
    "robustness",
    "significance",
    "temporal_motifs",
    "triads",
    "unusual",
]
