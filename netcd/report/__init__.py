"""Results as one HTML page that works offline."""

from netcd.report.page import check_report_path, save_report

__all__ = ["check_report_path", "save_report"]
