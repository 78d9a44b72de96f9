"""Many fits of one shape, side by side."""

from dataclasses import replace
from typing import Any

import numpy as np

from nearmean.engine.assign.base import brute_force_work
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.dtypes import precision_of
from nearmean.engine.kernels.threads import run_all, thread_count
from nearmean.engine.search.exact_1d.dynamic import MOST_STATES, solve_lines
from nearmean.engine.sources.block import SHORTEST, BlockSettings
from nearmean.fit.checks import check_settings
from nearmean.fit.opening import open_block
from nearmean.fit.run import fit
from nearmean.fit.settings import Settings

_SHARED_WORK = 1e6
"""Smaller fits are mostly Python, for which threads only queue."""


def fit_many(stack: Any, settings: Settings) -> tuple[Floats, Labels, Floats]:
    """The centres, labels and error of each of m × rows × columns."""
    check_settings(settings)
    (m, n, d), k = stack.shape, settings.k
    threads = thread_count(settings.n_jobs)

    side_by_side = threads if n * brute_force_work(d, k) > _SHARED_WORK else 1

    def fit_one(place: int) -> tuple[Floats, Labels, float]:
        try:
            found = fit(stack[place], replace(settings, n_jobs=max(threads // m, 1)))
        except ValueError as error:
            raise ValueError(f"In stack[{place}]: {error}") from None
        return found.centres, found.labels, found.sse

    if d == 1 and k <= n <= MOST_STATES / k and settings.metric == "euclidean" and _are_sound(stack[:, :, 0]):
        centres, labels, errors = solve_lines(stack[:, :, 0], k, precision_of(stack), threads)
        return centres[:, :, None], labels, errors
    centres, labels, errors = map(np.array, zip(*run_all(fit_one, range(m), side_by_side), strict=True))
    return centres, labels, errors


def _are_sound(lines: Any) -> bool:
    """Else the fits go one by one, and the one at fault says what is wrong."""
    try:
        return open_block(lines, None, BlockSettings()).extent() > SHORTEST
    except ValueError:
        return False
