"""Read the HTML and XML tables that web systems hand out under the name .xls."""

import io
from html.parser import HTMLParser
from typing import IO

from nearmean.table import limits
from nearmean.table.cells import numbers as cells
from nearmean.table.cells.column import Blocks, Origin
from nearmean.table.cells.numbers import Cell
from nearmean.table.formats.delimited import decoded
from nearmean.table.locate.body import first_block
from nearmean.table.locate.grid import CellGrid, Merge
from nearmean.table.options import ReadOptions
from nearmean.wording import InputError
from nearmean.wording.table import unreadable

_WIDEST_SPAN = 1000


def read_markup(file: IO[bytes], options: ReadOptions, origin: Origin) -> Blocks:
    limits.check_bytes(file.seek(0, io.SEEK_END), limits.MARKUP_BYTES)
    file.seek(0)
    parser = _Tables()
    with decoded(file, options.encoding, origin) as text:
        parser.feed(text.read())
    if not parser.rows:
        raise InputError(unreadable.NOT_A_TABLE())
    rows: list[list[Cell]] = [[str(cell).strip(cells.PADDING) for cell in row] for row in parser.rows]
    yield first_block(CellGrid(rows, merges=parser.merges), options, origin)[0]


class _Tables(HTMLParser):
    """The rows of every table, with an empty row between two tables."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = []
        self.merges: list[Merge] = []
        self._covered_until: dict[int, int] = {}
        self._open: int | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("tr", "row") or (tag == "table" and self.rows):
            self.rows.append([])
            self._open = None
        elif tag in ("td", "th", "cell") and self.rows:
            sizes = {name: int(size) for name, size in attrs if size and size.isdecimal() and len(size) < 6}
            self._start_cell(sizes)
        elif tag in ("br", "p"):
            self.handle_data(" ")

    def _start_cell(self, sizes: dict[str, int]) -> None:
        top, row = len(self.rows) - 1, self.rows[-1]
        left = max(len(row), sizes.get("ss:index", 1) - 1)
        while self._covered_until.get(left, -1) >= top:
            left += 1
        across = min(max(sizes.get("colspan", 1) - 1, sizes.get("ss:mergeacross", 0)), _WIDEST_SPAN)
        down = max(sizes.get("rowspan", 1) - 1, sizes.get("ss:mergedown", 0))
        limits.check_columns(left + across)
        limits.check_cells((left + across) * top)
        row += [""] * (left + across + 1 - len(row))
        if across or down:
            self.merges.append(((top, left), (top + down, left + across)))
            self._covered_until |= dict.fromkeys(range(left, left + across + 1), top + down)
        self._open = left

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "cell", "table"):
            self._open = None

    def handle_data(self, data: str) -> None:
        if self._open is not None:
            self.rows[-1][self._open] += data
