"""The parameters of decompositions that start at random or improve step by step."""

from typing import Annotated

from netcd.parameters import Help
from netcd.parameters import Seed as Seed

Tolerance = Annotated[float, Help("Stop when a step changes less than this share.", above=0)]
MaxIterations = Annotated[int, Help("Give up, with a warning, after this many steps.", at_least=1)]
