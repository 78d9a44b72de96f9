"""The original rows with their cluster and a sheet for each table, with numbers as numbers."""

import datetime
import io
import math
import traceback
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, zip_longest
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import pyarrow as pa
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell

from nearmean.analysis import Analysis, Listing
from nearmean.analysis.doubts import questions_on
from nearmean.analysis.grouped import Grouped
from nearmean.report import summary
from nearmean.report.method import method
from nearmean.report.plain import display_width, paragraph, spoken
from nearmean.report.rows import Cells, as_stored, flat, labelled_rows
from nearmean.table import Table
from nearmean.table.formats.arrow import python_cells
from nearmean.table.stream.scratch import scratch_errors
from nearmean.wording import InputError, Language, Text, outputs
from nearmean.wording import report as say
from nearmean.wording.table.roles import DOUBTS

_Topics = list[tuple[Text, Sequence[Text | str | None]]]
_LONGEST_CELL = 32_767
_MEASURED_ROWS = 100
_SUMMARY_WIDTH = 110
# Excel keeps 15 digits, and shows 12 or more with an exponent unless told otherwise.
_LARGEST_EXACT, _LARGEST_PLAIN = 10**15, 10**11


def write_workbook(
    table: Table,
    added: Mapping[str, Cells],
    language: Language,
    file: BinaryIO,
    analysis: Analysis | Grouped | None,
) -> None:
    # XlsxWriter zips into memory, since an archive that it leaves open on a full disk prints a traceback.
    with scratch_errors(), TemporaryDirectory(prefix="nearmean-", ignore_cleanup_errors=True) as scratch:
        workbook = Workbook(
            zipped := io.BytesIO(),
            {"constant_memory": True, "tmpdir": scratch, "remove_timezone": True, "use_zip64": True},
        )
        try:
            book = _WorkbookWriter(workbook, language)
            book.add_rows(table, added)
            if isinstance(analysis, Grouped):
                book.add_groups(analysis)
            elif analysis:
                book.add_summary(analysis)
                for listing in (*analysis.listings.values(), analysis.listing("membership")):
                    book.add_listing(listing, summary.chosen_row(analysis, listing))
            workbook.close()
        except FileCreateError as error:
            traceback.clear_frames(error.args[0].__traceback__)  # closes that archive now
            raise error.args[0] from None
        finally:
            for sheet in workbook.worksheets():
                with suppress(OSError):  # closing tries the failed write again
                    sheet.row_data_fh.close()
    file.write(zipped.getbuffer())


def _cells(column: pa.Array) -> list[object]:
    """Excel has no time zones, and shows a float32's 0.1 as 0.100000001."""
    column = flat(column)
    if pa.types.is_float32(column.type):
        column = column.cast(pa.string()).cast(pa.float64())
    cells = python_cells(column)
    if getattr(column.type, "tz", None):
        return [cell and str(cell) for cell in cells]
    if pa.types.is_decimal(column.type):
        return [
            cell if cell is None or len(cell.normalize().as_tuple().digits) > 15 else float(cell)
            for cell in cells
        ]
    return cells


def _doubts(analyses: Iterable[Analysis]) -> tuple[Text, list[Text]]:
    return DOUBTS(), [question.text for question in questions_on(analyses)]


def _portraits(analysis: Analysis) -> list[Text]:
    return [text for cluster in analysis.clusters for text in (cluster.label, cluster.sentence)]


class _WorkbookWriter:
    def __init__(self, workbook: Any, language: Language) -> None:
        self._workbook, self._language = workbook, language
        self._heading = workbook.add_format({"bold": True, "bottom": 1})
        self._over_numbers = workbook.add_format({"bold": True, "bottom": 1, "align": "right"})
        self._prose = workbook.add_format({"text_wrap": True, "valign": "top"})
        self._whole = workbook.add_format({"num_format": "0"})
        self._decimals = workbook.add_format({"num_format": "0.000"})
        moments = {
            datetime.datetime: "yyyy-mm-dd hh:mm:ss",
            datetime.date: "yyyy-mm-dd",
            datetime.time: "hh:mm:ss",
            datetime.timedelta: "[h]:mm:ss",
        }
        self._moments = {kind: workbook.add_format({"num_format": shown}) for kind, shown in moments.items()}

    def add_rows(self, table: Table, added: Mapping[str, Cells]) -> None:
        rows = labelled_rows(table, added)
        # Unlike Arrow, a sheet can hold numbers and words in one column.
        own = [None if as_stored(column) else column.cells() for column in table.original]
        columns = [
            _cells(array) if cells is None else cells for array, cells in zip_longest(rows.columns, own)
        ]
        self._add_table("rows", rows.column_names, zip(*columns, strict=True), rounded=False)

    def add_listing(self, listing: Listing, chosen: int | None) -> None:
        sheet = self._add_table(listing.key, listing.header, listing.rows, rounded=True)
        if chosen is not None:
            look = self._workbook.add_format({"bold": True, "bg_color": "#FFF2CC"})
            always = {"type": "no_errors", "format": look}
            sheet.conditional_format(chosen + 1, 0, chosen + 1, len(listing.header) - 1, always)
        if listing.note and len(listing.rows) + 2 < sheet.xls_rowmax:
            self._write(sheet, len(listing.rows) + 2, 0, say.NOTE(note=listing.note))

    def add_summary(self, analysis: Analysis) -> None:
        evidence = analysis.evidence

        def worded(*texts: Text) -> list[Text]:
            return list(map(analysis.worded, texts))

        topics: _Topics = [
            (say.TITLE(), [summary.source(analysis), summary.sample_note(analysis)]),
            _doubts([analysis]),
            (say.ANSWER(), [paragraph(summary.answer(analysis), self._language), *analysis.notes]),
            (say.CLUSTERS(), _portraits(analysis)),
            (say.WHY_K(k=analysis.k), [summary.reason(analysis)]),
            (say.DRIVERS(), worded(*evidence.on_importance, *evidence.on_rules)),
            (say.ROBUSTNESS(), worded(*evidence.on_firmness, *evidence.on_movers, *analysis.on_proof)),
            (say.READING(), analysis.decisions),
            (say.METHOD(), method(analysis)),
            (say.REPRODUCE(), [summary.made_with(), summary.command(analysis)]),
        ]
        self._add_topics(topics)

    def add_groups(self, grouped: Grouped) -> None:
        topics: _Topics = [
            (say.TITLE(), [summary.source(grouped.first), *grouped.findings]),
            _doubts(grouped.groups.values()),
        ]
        for value, each in grouped.groups.items():
            lines = [
                *summary.answer(each),
                summary.upshot(each),
                *_portraits(each),
                summary.reason(each),
                *each.notes,
                *each.decisions,
                *method(each),
            ]
            topics.append((grouped.title(value), lines))
        self._add_topics([*topics, (say.REPRODUCE(), [summary.made_with(), summary.command(grouped.first)])])
        for listing in grouped.listings.values():
            self.add_listing(listing, None)

    def _add_topics(self, topics: _Topics) -> None:
        sheet, row = self._sheet("summary"), 0
        sheet.set_column(0, 0, _SUMMARY_WIDTH)
        for title, lines in (topic for topic in topics if topic[1]):
            for line in (title, *filter(None, lines)):
                self._write(sheet, row, 0, line, self._heading if line is title else self._prose)
                row += 1
            row += 1

    def _sheet(self, key: str) -> Any:
        return self._workbook.add_worksheet(spoken(say.SHEETS[key](), self._language))

    def _add_table(
        self, key: str, header: Sequence[Text | str], rows: Iterable[Sequence[object]], rounded: bool
    ) -> Any:
        sheet, widths = self._sheet(key), [self._width(title) for title in header]
        sheet.freeze_panes(1, 0)
        rest = iter(rows)
        first = next(rest)
        for column, (title, cell) in enumerate(zip(header, first, strict=True)):
            look = self._over_numbers if isinstance(cell, int | float) else self._heading
            self._write(sheet, 0, column, title, look)
        for row, cells in enumerate(chain([first], rest), 1):
            for column, cell in enumerate(cells):
                plain = not rounded or not isinstance(cell, float) or 0 < abs(cell) < 0.01
                self._write(sheet, row, column, cell, None if plain else self._decimals)
            if row <= _MEASURED_ROWS:
                widths = list(map(max, widths, map(self._width, cells)))
        for column, width in enumerate(widths):
            sheet.set_column(column, column, min(width, 50) + 2)
        return sheet

    def _width(self, cell: object) -> int:
        if isinstance(cell, float):
            return max(len(f"{cell:.3f}"), 9)
        return display_width(spoken(cell if isinstance(cell, Text) else str(cell), self._language))

    def _write(self, sheet: Any, row: int, column: int, cell: object, look: Any = None) -> None:
        if cell is None or (isinstance(cell, float) and math.isnan(cell)):
            return
        if isinstance(cell, bool):
            sheet.write_boolean(row, column, cell)
        elif isinstance(cell, int | float) and abs(cell) < (
            _LARGEST_EXACT if isinstance(cell, int) else math.inf
        ):
            long = _LARGEST_PLAIN <= abs(cell) < _LARGEST_EXACT and cell % 1 == 0
            sheet.write_number(row, column, cell, self._whole if long else look)
        elif type(cell) in self._moments and getattr(cell, "year", 1900) >= 1900:
            sheet.write_datetime(row, column, cell, self._moments[type(cell)])
        else:
            self._write_text(
                sheet, row, column, cell.render(self._language) if isinstance(cell, Text) else str(cell), look
            )

    def _write_text(self, sheet: Any, row: int, column: int, text: str, look: Any) -> None:
        if len(text) > _LONGEST_CELL:
            raise InputError(outputs.CELL_TOO_LONG(cell=xl_rowcol_to_cell(row, column), sheet=sheet.name))
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own markup, and copy it unescaped.
            sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
        else:
            sheet.write_string(row, column, text, look)
