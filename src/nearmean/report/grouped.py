"""Write the analyses of --by: the groups side by side, and then each in full."""

import re
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from nearmean.analysis.grouped import Grouped
from nearmean.report import summary
from nearmean.report.exports import write_labelled
from nearmean.report.files import FOLDER, check_output, explaining_failure, kind_of, whole_file
from nearmean.report.writer import OutputWriter
from nearmean.wording import questions
from nearmean.wording import report as say

if TYPE_CHECKING:
    from nearmean.report.outline import Tabulation

_LONGEST_FOLDER = 40


class GroupedWriter:
    def __init__(self, grouped: Grouped) -> None:
        self.grouped, self.language = grouped, grouped.language
        self.writers = {value: OutputWriter(each) for value, each in grouped.groups.items()}

    def write(self, path: str | Path) -> list[Path]:
        kind = kind_of(path)
        if kind == FOLDER:
            return self._figures(Path(path))
        if kind in (".csv", ".parquet"):
            write_labelled(self.grouped.whole, self._added(), path)
        else:
            with whole_file(path) as draft:
                {".html": self._html, ".docx": self._word, ".xlsx": self._workbook}[kind](draft)
        return [Path(path)]

    def page(self) -> str:
        """Each group's own page is in a frame, which keeps its script and its ids to itself."""
        from nearmean.report.outline import OutlineBuilder
        from nearmean.report.page import stylesheet

        grouped, builder = self.grouped, OutlineBuilder(self.grouped.first, self.language)
        title = escape(builder.say(say.TITLE()))
        parts = [
            f'<h1>{title}</h1><p class="note">{escape(builder.say(summary.source(grouped.first)))}</p>',
            f"<h2>{escape(builder.say(questions.SIDE_BY_SIDE()))}</h2>",
            f"<p>{escape(builder.prose(*grouped.findings).text)}</p>",
            *(_table(builder.first_rows(listing)) for listing in grouped.listings.values()),
            *(
                f"<h2>{escape(builder.say(grouped.title(value)))}</h2>{framed(writer.page())}"
                for value, writer in self.writers.items()
            ),
        ]
        return (
            f'<!doctype html><html lang="{self.language}"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            '<link rel="icon" href="data:,">'
            f"<title>{title}</title><style>{stylesheet()}</style></head>"
            f'<body><main><article class="report">{"".join(parts)}</article></main></body></html>'
        )

    def _added(self) -> dict[str, np.ndarray]:
        parts = [writer.added for writer in self.writers.values()]
        return {name: np.concatenate([np.asarray(part[name]) for part in parts]) for name in parts[0]}

    def _html(self, file: BinaryIO) -> None:
        file.write(self.page().encode())

    def _word(self, file: BinaryIO) -> None:
        from nearmean.report.word import render_grouped

        file.write(render_grouped(self.grouped, {value: one.gallery for value, one in self.writers.items()}))

    def _workbook(self, file: BinaryIO) -> None:
        from nearmean.report.workbook import write_workbook

        write_workbook(self.grouped.whole, self._added(), self.language, file, self.grouped)

    def _figures(self, folder: Path) -> list[Path]:
        """A folder for each group. A number in front keeps any value from naming another place."""
        with explaining_failure(folder):
            folder.mkdir(exist_ok=True)
        names = [re.sub(r"\W+", "_", value)[:_LONGEST_FOLDER] for value in self.writers]
        folders = [folder / f"{number}-{name}" for number, name in enumerate(names, 1)]
        for own in folders:
            check_output(own, self.grouped.inputs)
        return [
            file for own, one in zip(folders, self.writers.values(), strict=True) for file in one.write(own)
        ]


def framed(page: str) -> str:
    """A page inside another, with styles and a script that touch nothing else."""
    style = "width:100%;height:720px;border:1px solid #ddd"
    rights = 'sandbox="allow-scripts allow-downloads" allow="clipboard-write *"'
    return f'<iframe title="nearmean" {rights} style="{style}" srcdoc="{escape(page)}"></iframe>'


def _table(table: "Tabulation") -> str:
    def row(tag: str, cells: list[str], numeric: list[bool]) -> str:
        pairs = zip(cells, ("n" if is_number else "t" for is_number in numeric), strict=True)
        return "".join(
            ["<tr>", *(f'<{tag} class="{look}">{escape(cell)}</{tag}>' for cell, look in pairs), "</tr>"]
        )

    parts = "".join(
        f'<div class="scroll" tabindex="0"><table><caption>{escape(table.title)}</caption>'
        f"<thead>{row('th', part.header, part.numeric)}</thead>"
        f"<tbody>{''.join(row('td', cells, part.numeric) for cells in part.rows)}</tbody></table></div>"
        for part in table.parts
    )
    return f'<div class="tabulation">{parts}<p class="note">{escape(table.note)}</p></div>'
