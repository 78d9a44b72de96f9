"""Write one analysis in any format, drawing each figure once."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from nearmean.engine.kernels.arrays import Indices
from nearmean.report.exports import write_labelled, write_rows
from nearmean.report.files import FOLDER, IMAGE_FORMATS, explaining_failure, kind_of, whole_file
from nearmean.table import Chunk
from nearmean.table.stream.passes import StreamedTable
from nearmean.wording import listings, terminal
from nearmean.wording import report as say

if TYPE_CHECKING:
    import pyarrow as pa

    from nearmean.analysis import Analysis
    from nearmean.report.figures import Gallery
    from nearmean.report.rows import Cells


def added_columns(analysis: "Analysis", numbers: Indices, distances: "Cells") -> dict[str, "Cells"]:
    """What an export adds to the file's own columns."""
    language = analysis.language
    names = [name.render(language) for name in (listings.TRIMMED(), *(one.name for one in analysis.clusters))]
    return {
        say.CLUSTER_COLUMN().render(language): numbers,
        say.DISTANCE_COLUMN().render(language): distances,
        terminal.CLUSTER_NAME().render(language): np.array(names, object)[numbers],
    }


class OutputWriter:
    def __init__(self, analysis: "Analysis") -> None:
        self.analysis, self.language = analysis, analysis.language

    @cached_property
    def gallery(self) -> "Gallery":
        from nearmean.report.figures import Gallery, Lettering

        return Gallery(Lettering(self.analysis, self.language))

    @property
    def added(self) -> dict[str, "Cells"]:
        return added_columns(self.analysis, self.analysis.numbers, self.analysis.distances)

    def _batches(self, specimen: Chunk) -> Iterator["pa.Table"]:
        from nearmean.report.rows import cell_types, labelled_rows

        types = cell_types(specimen)
        for table, numbers, distances in self.analysis.labelled():
            yield labelled_rows(table, added_columns(self.analysis, numbers, distances), types)

    def write(self, path: str | Path) -> list[Path]:
        kind = kind_of(path)
        if kind == FOLDER:
            return self._figures(Path(path))
        if kind in (".csv", ".parquet") and isinstance(self.analysis.table, StreamedTable):
            write_rows(path, self._batches(self.analysis.table.specimen))
        elif kind in (".csv", ".parquet"):
            write_labelled(self.analysis.table, self.added, path)
        else:
            with whole_file(path) as draft:
                {".html": self._html, ".docx": self._word, ".xlsx": self._workbook}[kind](draft)
        return [Path(path)]

    def page(self) -> str:
        from nearmean.report.page import render

        return render(self.gallery)

    def _html(self, file: BinaryIO) -> None:
        file.write(self.page().encode())

    def _word(self, file: BinaryIO) -> None:
        from nearmean.report.word import render

        file.write(render(self.gallery))

    def _workbook(self, file: BinaryIO) -> None:
        from nearmean.report.workbook import write_workbook

        write_workbook(self.analysis.table, self.added, self.language, file, self.analysis)

    def _figures(self, folder: Path) -> list[Path]:
        from nearmean.report.figures import available

        images = {
            folder / f"{name}.{suffix}": self.gallery.image(name, suffix)
            for name in available(self.analysis)
            for suffix in IMAGE_FORMATS
        }
        with explaining_failure(folder):
            folder.mkdir(exist_ok=True)
        # None takes its place until all are on the disk, so a full one leaves no mix of old and new.
        with ExitStack() as drafts:
            for path, image in images.items():
                draft = drafts.enter_context(whole_file(path))
                draft.write(image)
                draft.flush()
        return list(images)
