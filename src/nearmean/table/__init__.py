"""A file as a `Table`: named rows, numeric columns, and the decisions taken on the way."""

from nearmean.table.options import MISSING, Missing, ReadOptions
from nearmean.table.read import read_centres, read_new_rows, read_table
from nearmean.table.value import Blanks, Category, Chunk, OriginalColumn, Table

__all__ = [
    "MISSING",
    "Blanks",
    "Category",
    "Chunk",
    "Missing",
    "OriginalColumn",
    "ReadOptions",
    "Table",
    "read_centres",
    "read_new_rows",
    "read_table",
]
