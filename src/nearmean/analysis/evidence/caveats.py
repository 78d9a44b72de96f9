"""What about the columns themselves limits a clustering of them."""

import numpy as np

from nearmean.analysis.describe.comparison import Comparison, correlations, is_mostly_present
from nearmean.analysis.describe.numerals import format_share
from nearmean.analysis.evidence import judgement
from nearmean.engine.kernels.arrays import Indices
from nearmean.table import Table
from nearmean.wording import Text
from nearmean.wording import evidence as say

_MOST_COLUMNS, _MOST_TOLD = 300, 3


def on_columns(table: Table) -> list[Text]:
    """More columns than rows, columns that are sums of others, or else a pair that nearly repeat."""
    if len(table.variables) > table.n_rows:
        return [say.TOO_WIDE(columns=len(table.variables), rows=table.n_rows)]
    numbers = np.flatnonzero(table.is_number & (table.moments.sds > 0))
    if not 1 < len(numbers) <= _MOST_COLUMNS:
        return []
    matrix = correlations(table, numbers, numbers)
    sums = np.count_nonzero(np.linalg.eigvalsh(matrix) < judgement.NO_VARIANCE)
    if sums and 2 * len(numbers) <= table.n_rows:  # among few rows, columns are dependent by chance
        return [say.DEPENDENT(count=sums)]
    pair = np.unravel_index(np.abs(np.triu(matrix, 1)).argmax(), matrix.shape)
    if abs(matrix[pair]) < judgement.REDUNDANT_R:
        return []
    first, second = (table.columns[numbers[at]] for at in pair)
    return [say.CORRELATED(first=first, second=second, r=f"{matrix[pair]:.2f}".replace("-", "−"))]


def on_missing(compared: Comparison, rows: Indices) -> list[Text]:
    """On the means that rest on few of their cluster's `rows`."""
    counts = compared.moments.counts
    return [
        say.MOSTLY_MISSING(
            number=label + 1,
            column=compared.columns[column],
            share=format_share(1 - counts[label, column] / rows[label]),
        )
        for label, column in np.argwhere(~is_mostly_present(compared) & (rows > 0)[:, None])[:_MOST_TOLD]
    ]
