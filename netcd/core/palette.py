"""The colours of every figure and report."""

PALETTE = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#56b4e9",
    "#cc79a7",
    "#332288",
    "#f0e442",
    "#882255",
    "#5c4a00",
)
"""For categories. Okabe and Ito's seven, and three dark ones, stay apart for colour-blind readers."""

INK = "#1c2530"
"""Text and outlines."""

MUTED = "#c4c8cd"
"""What has no colour of its own."""
