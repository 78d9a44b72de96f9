"""A slipped decimal point in a short table, whose columns have too little tail to judge a far cell by.

The rest of the row tells what the cell should be. A far row that is real is far in related columns too, or
lies in a column that its neighbours do not predict.
"""

import numpy as np

from nearmean.engine.kernels.arrays import Floats

MOST_ROWS, MOST_COLUMNS = 2000, 100
STANDS_OUT = 2.0
"""A slipped cell is at least this many times any other in its column."""
WORST_MISS = 3.0
"""... and its row misses it this many times as far as any other row does, in logarithms."""
FEWEST_STEPS = 5
MOST_PREDICTORS, ROWS_A_PREDICTOR = 3, 8
FITS_WITHIN = 3.0
"""Standard errors of the prediction, once the point is moved back."""


def has_slip(values: Floats, column: int, level: float) -> bool:
    """Whether the column's largest cell is 10, 100 or more times what its row predicts, and no chance.

    `level` is about that chance where the errors follow a power law. The column has ten cells or more.
    """
    values = values[~np.isnan(values[:, column])]
    values = values[np.argsort(values[:, column], kind="stable")]
    cells = values[:, column]
    if cells[0] <= 0 or cells[-1] < STANDS_OUT * cells[-2]:
        return False
    if np.median(cells) < FEWEST_STEPS * np.diff(np.unique(cells)).min():
        return False  # the logarithms of small counts tell nothing of their spread
    logs = np.log(values, out=values.copy(), where=np.fmin.reduce(values) > 0)
    residuals, error = _residuals(logs[:, column], np.delete(logs, column, axis=1))
    excess, places = residuals[-1], max(1, round(residuals[-1] / np.log(10)))
    freedom = len(cells) - 2 - MOST_PREDICTORS
    by_chance = freedom * ((len(cells) / level) ** (1 / freedom) - 1) - 1
    is_far = excess > max(by_chance * error, WORST_MISS * np.abs(residuals[:-1]).max())
    return bool(is_far and abs(excess - places * np.log(10)) <= FITS_WITHIN * error)


def _residuals(target: Floats, others: Floats) -> tuple[Floats, float]:
    """From least squares on the best related columns, without the last row; and that row's standard error."""
    others = others[:, np.fmax.reduce(others[:-1]) > np.fmin.reduce(others[:-1])]
    others = np.nan_to_num((others - np.nanmean(others[:-1], axis=0)) / np.nanstd(others[:-1], axis=0))
    related = np.argsort(-np.abs(target[:-1] @ others[:-1]), kind="stable")
    chosen = related[: min(MOST_PREDICTORS, len(target) // ROWS_A_PREDICTOR)]
    design = np.column_stack([np.ones(len(target)), others[:, chosen]])
    inverse = np.linalg.pinv(design[:-1])
    residuals = target - design @ (inverse @ target[:-1])
    variance = np.sum(residuals[:-1] ** 2) / (len(target) - 1 - design.shape[1])
    leverage = np.sum((design[-1] @ inverse) ** 2)
    return residuals, float(np.sqrt(variance * (1 + leverage)))
