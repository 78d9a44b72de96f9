"""Write a table's own rows with added columns, in the format that the path names."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from nearmean.report.files import check_size, kind_of, whole_file
from nearmean.wording import Language

if TYPE_CHECKING:
    import pyarrow as pa

    from nearmean.analysis import Analysis
    from nearmean.analysis.grouped import Grouped
    from nearmean.report.rows import Cells
    from nearmean.table import Table


def write_labelled(
    table: "Table",
    added: Mapping[str, "Cells"],
    path: str | Path,
    language: Language = "en",
    result: "Analysis | Grouped | None" = None,
) -> None:
    """Write the table's original rows, with `added` columns that have a value for each kept row.

    A workbook also gets the summary and the tables of `result`.
    """
    from nearmean.report.rows import labelled_rows

    if kind_of(path) != ".xlsx":
        write_rows(path, [labelled_rows(table, added)])
        return
    from nearmean.report.workbook import write_workbook

    check_size(path, table.original_rows, len(table.original), len(added))
    with whole_file(path) as draft:
        write_workbook(table, added, language, draft, result)


def write_rows(path: str | Path, parts: Iterable["pa.Table"]) -> None:
    """Write a table's parts as .csv or .parquet, holding one at a time."""
    from nearmean.report.rows import write_csv, write_parquet

    with whole_file(path) as draft:
        {".csv": write_csv, ".parquet": write_parquet}[kind_of(path)](parts, draft)
