"""An `Analysis` as HTML, Word, Excel, CSV, Parquet and figures. It computes no statistic.

Each format's library is imported only when that format is written.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from nearmean.analysis.grouped import Grouped
from nearmean.analysis.options import home_expanded
from nearmean.report.exports import write_labelled, write_rows
from nearmean.report.files import FIGURES, ROW_SUFFIXES, check_file, check_output, check_size, whole_file
from nearmean.report.grouped import GroupedWriter, framed
from nearmean.report.writer import OutputWriter

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from nearmean.analysis import Analysis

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


def _writer(analysis: "Analysis | Grouped") -> OutputWriter | GroupedWriter:
    return GroupedWriter(analysis) if isinstance(analysis, Grouped) else OutputWriter(analysis)


def write(analysis: "Analysis | Grouped", *paths: str | Path) -> list[Path]:
    """Write the format that each suffix names, or the figures into a folder. Returns the files written."""
    table, writer = analysis.whole if isinstance(analysis, Grouped) else analysis.table, _writer(analysis)
    for path in paths:
        check_output(path, analysis.inputs)
        check_size(path, table.original_rows, len(table.original), in_memory=not table.is_sample)
    return [file for path in paths for file in writer.write(home_expanded(path))]


def plot(analysis: "Analysis", name: str, ax: "Axes | None" = None) -> "Figure":
    """Draw one of FIGURES on `ax`, or on a new figure. "choice" and "iterations" replace `ax` by panels."""
    from nearmean.report.figures import Lettering, draw

    return draw(Lettering(analysis, analysis.language), name, ax)


def notebook_html(analysis: "Analysis | Grouped") -> str:
    return framed(_writer(analysis).page())
