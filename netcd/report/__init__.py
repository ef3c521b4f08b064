"""Results as one HTML page that works offline."""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.report.page import check_report_path, save_report
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = ["check_report_path", "save_report"]
