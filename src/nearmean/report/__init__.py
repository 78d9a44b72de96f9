"""An `Analysis` as HTML, Word, Excel, CSV, Parquet and figures. It computes no statistic.

Each format's library is imported only when that format is written.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from nearmean.report.files import (
    FOLDER,
    ROW_SUFFIXES,
    check_file,
    check_output,
    check_size,
    explaining_failure,
    kind_of,
    whole_file,
)
from nearmean.wording import Language
from nearmean.wording import report as say

if TYPE_CHECKING:
    import pyarrow as pa
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from nearmean.analysis import Analysis
    from nearmean.analysis.whole import Whole
    from nearmean.report.figures import Gallery
    from nearmean.report.rows import Cells
    from nearmean.table import Table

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
    "write_all",
    "write_labelled",
    "write_rows",
]

FIGURES = ("data", "clusters", "profiles", "choice", "silhouette", "iterations", "flowchart")


def write(analysis: "Analysis", path: str | Path, language: Language | None = None) -> list[Path]:
    """Write the format that the suffix names, or the figures into a folder. Returns the files written."""
    return write_all(analysis, [path], language)


def write_all(
    analysis: "Analysis", paths: Iterable[str | Path], language: Language | None = None
) -> list[Path]:
    """As `write` for each path, with every path checked first and each figure drawn once."""
    paths, writer = list(paths), _Writer(analysis, language or analysis.language)
    for path in paths:
        check_output(path, writer.inputs)
        check_size(
            path, analysis.table.original_rows, len(analysis.table.original), in_memory=not analysis.whole
        )
    return [file for path in paths for file in writer.write(path)]


def write_labelled(
    table: "Table", added: Mapping[str, "Cells"], path: str | Path, language: Language = "en"
) -> None:
    """Write the table's original rows, with `added` columns that have a value for each kept row."""
    from nearmean.report.rows import labelled_batch, labelled_columns

    check_output(path, [table.path] if table.path else [], ROW_SUFFIXES)
    if kind_of(path) != ".xlsx":
        write_rows(path, [labelled_batch(table, added)])
        return
    from nearmean.report.workbook import write_columns

    check_size(path, table.original_rows, len(table.original), len(added))
    with whole_file(path) as draft:
        write_columns(labelled_columns(table, added), language, draft)


def write_rows(path: str | Path, batches: Iterable["pa.RecordBatch"]) -> None:
    """Write one or more batches as .csv or .parquet, holding one at a time."""
    from nearmean.report.rows import write_csv, write_parquet

    with whole_file(path) as draft:
        {".csv": write_csv, ".parquet": write_parquet}[kind_of(path)](batches, draft)


def plot(
    analysis: "Analysis", name: str, ax: "Axes | None" = None, language: Language | None = None
) -> "Figure":
    """Draw one of FIGURES on `ax`, or on a new figure. "choice" and "iterations" replace `ax` by panels."""
    from nearmean.report.figures import Pen, draw

    return draw(Pen(analysis, language or analysis.language), name, ax)


def notebook_html(analysis: "Analysis", language: Language | None = None) -> str:
    """The page in a frame, so that its styles and script touch nothing else in the notebook."""
    page = escape(_Writer(analysis, language or analysis.language).page())
    style = "width:100%;height:720px;border:1px solid #ddd"
    return f'<iframe title="nearmean" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


class _Writer:
    def __init__(self, analysis: "Analysis", language: Language) -> None:
        self.analysis, self.language = analysis, language
        start = analysis.asked.start
        self.inputs = [Path(file) for file in (analysis.path, start) if isinstance(file, str | Path)]

    @cached_property
    def gallery(self) -> "Gallery":
        from nearmean.report.figures import Gallery, Pen

        return Gallery(Pen(self.analysis, self.language))

    @property
    def added(self) -> dict[str, "Cells"]:
        return self._added(self.analysis.numbers, self.analysis.distances)

    def _added(self, numbers: "Cells", distances: "Cells") -> dict[str, "Cells"]:
        return {
            say.CLUSTER_COLUMN().render(self.language): numbers,
            say.DISTANCE_COLUMN().render(self.language): distances,
        }

    def _batches(self, whole: "Whole") -> Iterator["pa.RecordBatch"]:
        from nearmean.report.rows import conformed, labelled_batch

        rows = len(whole.specimen.kept)
        schema = labelled_batch(whole.specimen, self._added([1] * rows, [0.5] * rows)).schema
        for table, numbers, distances in whole.labelled(False):
            yield conformed(labelled_batch(table, self._added(numbers, distances)), schema)

    def write(self, path: str | Path) -> list[Path]:
        kind = kind_of(path)
        if kind == FOLDER:
            return self._figures(Path(path))
        if kind in (".csv", ".parquet") and self.analysis.whole:
            write_rows(path, self._batches(self.analysis.whole))
        elif kind in (".csv", ".parquet"):
            write_labelled(self.analysis.table, self.added, path)
        else:
            with whole_file(path) as draft:
                {".html": self._html, ".docx": self._word, ".xlsx": self._workbook}[kind](draft)
        return [Path(path)]

    def page(self) -> str:
        from nearmean.report.page import render

        return render(self.gallery)

    def _html(self, path: Path) -> None:
        path.write_text(self.page(), encoding="utf-8")

    def _word(self, path: Path) -> None:
        from nearmean.report.word import write_document

        write_document(self.gallery, path)

    def _workbook(self, path: Path) -> None:
        from nearmean.report.rows import labelled_columns
        from nearmean.report.workbook import write_analysis

        write_analysis(self.analysis, labelled_columns(self.analysis.table, self.added), self.language, path)

    def _figures(self, folder: Path) -> list[Path]:
        from nearmean.report.figures import FORMATS, available

        images = {
            folder / f"{name}.{suffix}": self.gallery.image(name, suffix)
            for name in available(self.analysis)
            for suffix in FORMATS
        }
        with explaining_failure(folder):
            folder.mkdir(exist_ok=True)
        for file in images:
            check_file(file, self.inputs)
        for file, image in images.items():
            with whole_file(file) as draft:
                draft.write_bytes(image)
        return list(images)
