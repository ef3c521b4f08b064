"""The parameters of every method that takes attributes."""

from typing import Annotated, Literal

from netcd.core.parameters import Help

Preparation = Literal["zscore", "nonzero-zscore", "range", "log", "cube-root", "tfidf", "rank"]
Imputation = Literal["mean", "median", "zero"]

Patterns = Annotated[
    tuple[str, ...],
    Help("The node properties to use: names, or patterns such as 'x*'.", metavar="PATTERN"),
]
Scale = Annotated[tuple[Preparation, ...], Help("Scale the attributes, in the order given.")]
Impute = Annotated[Imputation | None, Help("Fill in missing values. Without it they are refused.")]
