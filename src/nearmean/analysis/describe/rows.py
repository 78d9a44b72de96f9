"""What rows are called."""

from collections.abc import Sequence

from nearmean.engine.kernels.arrays import Indices
from nearmean.table import Table
from nearmean.wording import Text
from nearmean.wording import explaining as say


def row_list(table: Table, rows: Indices | Sequence[int], most: int) -> Text:
    names = [table.row_label(int(row)) for row in rows[:most]]
    listed = (
        say.SOME(names=names, more=len(rows) - most, total=len(rows))
        if len(rows) > most
        else say.ALL(names=names)
    )
    if table.read_names:
        return listed
    return (say.ROW_NUMBER if len(rows) == 1 else say.ROW_NUMBERS)(numbers=listed)
