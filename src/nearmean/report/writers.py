"""Write one analysis, or those of --by, in any format, drawing each figure once."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nearmean.analysis import Analysis
from nearmean.analysis.grouped import Grouped
from nearmean.engine.kernels.arrays import Indices
from nearmean.loading import uncollected
from nearmean.report.exports import write_labelled, write_rows
from nearmean.report.files import FOLDER, IMAGE_FORMATS, check_output, explaining_failure, kind_of, whole_file
from nearmean.table import Table
from nearmean.table.stream.passes import StreamedTable
from nearmean.wording import listings, terminal
from nearmean.wording import report as say

if TYPE_CHECKING:
    import pyarrow as pa

    from nearmean.report.figures import Gallery
    from nearmean.report.rows import Cells

_LONGEST_FOLDER = 40


class Writer(ABC):
    def __init__(self, result: Analysis | Grouped, table: Table) -> None:
        self.result, self.table = result, table

    def write(self, path: str | Path) -> list[Path]:
        kind = kind_of(path)
        if kind == FOLDER:
            return self.write_figures(Path(path))
        if kind in (".html", ".docx"):
            with whole_file(path) as draft:
                draft.write(self.page().encode() if kind == ".html" else self.paper())
        else:
            self.export(path)
        return [Path(path)]

    def export(self, path: str | Path) -> None:
        write_labelled(self.table, self.added(), path, self.result.language, self.result)

    @abstractmethod
    def added(self) -> dict[str, "Cells"]:
        """The columns that an export adds to the file's own."""

    @abstractmethod
    def page(self) -> str: ...

    @abstractmethod
    def paper(self) -> bytes: ...

    @abstractmethod
    def write_figures(self, folder: Path) -> list[Path]: ...


class AnalysisWriter(Writer):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis, analysis.table)
        self.analysis = analysis

    @cached_property
    def gallery(self) -> "Gallery":
        with uncollected():
            from nearmean.report.figures import Gallery, Lettering

        return Gallery(Lettering(self.analysis))

    def added(self) -> dict[str, "Cells"]:
        return self._added_for(self.analysis.numbers, self.analysis.distances)

    def page(self) -> str:
        with uncollected():
            from nearmean.report.page import body, render

        return render(self.analysis, body.sections(self.gallery))

    def paper(self) -> bytes:
        with uncollected():
            from nearmean.report.word import render

        return render(self.gallery)

    def export(self, path: str | Path) -> None:
        if isinstance(self.table, StreamedTable) and kind_of(path) != ".xlsx":
            write_rows(path, self._parts(self.table))
        else:
            super().export(path)

    def write_figures(self, folder: Path) -> list[Path]:
        images = {
            folder / f"{name}.{suffix}": self.gallery.image(name, suffix)
            for name in self.gallery.names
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

    def _added_for(self, numbers: Indices, distances: "Cells") -> dict[str, "Cells"]:
        language, clusters = self.analysis.language, self.analysis.clusters
        names = [name.render(language) for name in (listings.TRIMMED(), *(one.name for one in clusters))]
        return {
            say.CLUSTER_COLUMN().render(language): numbers,
            say.DISTANCE_COLUMN().render(language): distances,
            terminal.CLUSTER_NAME().render(language): np.array(names, object)[numbers],
        }

    def _parts(self, streamed: StreamedTable) -> Iterator["pa.Table"]:
        from nearmean.report.rows import cell_types, labelled_rows

        types = cell_types(streamed)
        for table, numbers, distances in self.analysis.labelled():
            yield labelled_rows(table, self._added_for(numbers, distances), types)


class GroupedWriter(Writer):
    """The groups side by side, and then each in full."""

    def __init__(self, grouped: Grouped) -> None:
        super().__init__(grouped, grouped.whole)
        self.grouped = grouped
        self.writers = {value: AnalysisWriter(each) for value, each in grouped.groups.items()}

    def added(self) -> dict[str, "Cells"]:
        parts = [writer.added() for writer in self.writers.values()]
        return {name: np.concatenate([np.asarray(part[name]) for part in parts]) for name in parts[0]}

    def page(self) -> str:
        from nearmean.report.page import body, render

        reports = [body.sections(writer.gallery) for writer in self.writers.values()]
        return render(self.grouped.first, body.side_by_side(self.grouped, reports))

    def paper(self) -> bytes:
        from nearmean.report.word import render_grouped

        return render_grouped(self.grouped, {value: one.gallery for value, one in self.writers.items()})

    def write_figures(self, folder: Path) -> list[Path]:
        """A folder for each group. A number in front keeps any value from naming another place."""
        with explaining_failure(folder):
            folder.mkdir(exist_ok=True)
        names = [re.sub(r"\W+", "_", value)[:_LONGEST_FOLDER] for value in self.writers]
        folders = [folder / f"{number}-{name}" for number, name in enumerate(names, 1)]
        for own in folders:
            check_output(own, self.grouped.inputs)
        pairs = zip(folders, self.writers.values(), strict=True)
        return [file for own, writer in pairs for file in writer.write_figures(own)]
