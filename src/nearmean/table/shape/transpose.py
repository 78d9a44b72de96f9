"""Turn a table round, so that its columns are clustered."""

from dataclasses import replace

import numpy as np

from nearmean.table import limits
from nearmean.table.assemble.draft import Draft
from nearmean.table.cells.column import CellBlock, Column, Origin
from nearmean.table.locate.header import headings
from nearmean.table.moments import Moments
from nearmean.table.value import Table
from nearmean.wording import InputError, shaping


def transposed(table: Table) -> Table:
    """Between standardised columns, the squared distance is 2 (n - 1) (1 - correlation)."""
    if table.n_rows > limits.COLUMNS:
        raise InputError(shaping.TOO_LONG_TO_TRANSPOSE(rows=table.n_rows, limit=limits.COLUMNS))
    table.require_numbers("--transpose")
    moments = Moments.of(table.values)
    scores = (table.values - moments.means) / np.where(moments.sds > 0, moments.sds, 1)
    language = table.language or "en"
    title = shaping.VARIABLE().render(language)
    first, *heads = headings([title, *map(table.row_label, range(table.n_rows))])
    names = Column(first, np.full(len(table.columns), np.nan), np.array(table.columns, object))
    columns = [Column(heading, row) for heading, row in zip(heads, scores, strict=True)]
    notes = [*table.decisions, shaping.TRANSPOSED(columns=len(table.columns), rows=table.n_rows)]
    block = CellBlock([names, *columns], np.arange(1, len(table.columns) + 1))
    draft = Draft(block, Origin(table.path, table.sheet, table.title, notes), keep_codes=True)
    draft.names, draft.used = [names], columns
    return replace(draft.finish(), language=table.language, standardised=True)
