"""What a run of a study did, and the files that it saves."""

import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from netcd import __version__
from netcd.decomposition import save_model
from netcd.exporting.matrices import save_matrix
from netcd.exporting.rows import save_rows, to_json
from netcd.figures.style import save_figure
from netcd.results import Factors, Matrix, Result
from netcd.study.errors import error_context
from netcd.study.model import Step, Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from netcd.store.importing.importer import Imported
    from netcd.store.writing.base import Written

log = logging.getLogger(__name__)


@dataclass(repr=False)
class Outcome:
    """In a dry run, what would have been imported, written and saved."""

    study: Study
    dry_run: bool
    results: dict[str, Result] = field(default_factory=dict)
    """By step. A dry run has none for a step that waits for an import."""
    written: dict[str, "Written"] = field(default_factory=dict)
    """By step."""
    imports: list["Imported"] = field(default_factory=list)
    seconds: float = 0.0
    figures: dict[str, "Axes"] = field(default_factory=dict)
    """By step, for those that draw."""

    def __repr__(self) -> str:
        return f"<Outcome of {self.study.path.name}: {', '.join([*self.results, *self.figures])}>"

    @property
    def report(self) -> Path | None:
        return None if self.study.heading.report is None else Path(self.study.heading.report)

    def to_dict(self) -> dict[str, Any]:
        """`run`, `summary`, and in `rows` one for each step: what the command prints as JSON."""
        study = self.study
        return {
            "run": {
                "study": str(study.path),
                "title": study.heading.title,
                "params": study.params,
                "version": __version__,
                "seconds": self.seconds,
            },
            "summary": {
                "status": "dry run" if self.dry_run else "done",
                "imports": [asdict(report) for report in self.imports],
                "report": study.heading.report,
            },
            "rows": [self._row(step) for step in study.steps],
        }

    def save(self) -> None:
        """The steps' outputs, and the report."""
        for step in self.study.steps:
            for key, path in step.handling.files.items():
                if self.dry_run:
                    log.info("Would save %s.", path)
                    continue
                with error_context(f"{step.key}.{key}"):
                    if step.draws:
                        save_figure(self.figures[step.name], path)
                    else:
                        _save(step, key, self.results[step.name], path)
        if self.report and self.dry_run:
            log.info("Would save the report as %s.", self.report)
        elif self.report:
            from netcd.report import save_report

            title = self.study.heading.title
            networks = {step.name: step.on for step in self.study.steps}
            save_report(self.report, self.results, title=title, networks=networks)

    def _row(self, step: Step) -> dict[str, Any]:
        result, written = self.results.get(step.name), self.written.get(step.name)
        run = result.run if result else None
        done = "written" if written and not self.dry_run else "computed"
        return {
            "step": step.name,
            "method": step.handling.method,
            "on": step.on,
            "status": done if result or step.name in self.figures else "waiting",
            "nodes": result and result.network.node_count,
            "edges": result and result.network.edge_count,
            "seconds": run and run.seconds,
            "write": list(written.names if written else step.stores),
            "written": written and written.written,
            "cleared": written and written.cleared,
            "changes": written and written.changes,
            "run": written and written.run,
            "output": step.handling.output,
            "summary": result and result.summary,
        }


def _save(step: Step, key: str, result: Result, path: Path) -> None:
    if key == "output":
        result = step.handling.picked(result)
    if isinstance(result, Factors) and key == "save-model":
        save_model(result, path)
    elif isinstance(result, Matrix) and path.suffix.lower() != ".json":
        save_matrix(result, path)
    else:
        if isinstance(result, Factors) and key == "loadings":
            frame = result.loadings_frame()
        else:
            frame = result.to_frame()
        about = {"run": result.run and result.run.to_dict(), "summary": result.summary}
        save_rows(frame, path, lambda: to_json(about | {"rows": frame.to_dicts()}))
