"""Studies: a TOML file of imports, projections and steps, checked whole and run as one."""

from netcd.study.checking import check
from netcd.study.drafting import draft
from netcd.study.mistakes import InvalidStudyError, Mistake, RefusedError
from netcd.study.outcome import Outcome
from netcd.study.running import run

__all__ = ["InvalidStudyError", "Mistake", "Outcome", "RefusedError", "check", "draft", "run"]
