"""An `Analysis` as HTML, Word, Excel, CSV, Parquet and figures. It computes no statistic.

Each format's library is imported only when that format is written.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from nearmean.analysis import Analysis
from nearmean.analysis.grouped import Grouped
from nearmean.analysis.options import home_expanded
from nearmean.report.exports import write_labelled, write_rows
from nearmean.report.files import FIGURES, ROW_SUFFIXES, check_file, check_output, check_size, whole_file
from nearmean.report.writers import AnalysisWriter, GroupedWriter, Writer

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = [
    "FIGURES",
    "ROW_SUFFIXES",
    "check_file",
    "check_output",
    "check_size",
    "notebook_html",
    "plot",
    "whole_file",
    "write",
    "write_labelled",
    "write_rows",
]


def _writer(analysis: Analysis | Grouped) -> Writer:
    return GroupedWriter(analysis) if isinstance(analysis, Grouped) else AnalysisWriter(analysis)


def write(analysis: Analysis | Grouped, *paths: str | Path) -> list[Path]:
    """Write the format that each suffix names, or the figures into a folder. Returns the files written."""
    writer = _writer(analysis)
    table = writer.table
    for path in paths:
        check_output(path, analysis.inputs)
        check_size(path, table.original_rows, len(table.original), in_memory=not table.is_sample)
    return [file for path in paths for file in writer.write(home_expanded(path))]


def plot(analysis: Analysis, name: str, ax: "Axes | None" = None) -> "Figure":
    """Draw one of FIGURES on `ax`, or on a new figure. "choice" and "iterations" replace `ax` by panels."""
    from nearmean.report.figures import Lettering, draw

    return draw(Lettering(analysis), name, ax)


def notebook_html(analysis: Analysis | Grouped) -> str:
    from nearmean.report.page.assets import framed

    return framed(_writer(analysis).page())
