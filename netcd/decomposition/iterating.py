"""The parameters of decompositions that start at random or improve step by step."""

from typing import Annotated

from netcd.parameters import Help

Seed = Annotated[int, Help("The same seed gives the same result.", at_least=0)]
Tolerance = Annotated[float, Help("Stop when a step changes less than this share.", above=0)]
MaxIterations = Annotated[int, Help("Give up, with a warning, after this many steps.", at_least=1)]
