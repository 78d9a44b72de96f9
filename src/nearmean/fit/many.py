"""Many fits of one shape, side by side."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from nearmean.engine.assign.base import brute_force_work
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.dtypes import precision_of
from nearmean.engine.kernels.threads import run_all, thread_count
from nearmean.engine.search.exact_1d.dynamic import MOST_STATES
from nearmean.engine.search.exact_1d.lines import raised, solve_lines
from nearmean.engine.sources.block import SHORTEST, BlockSettings
from nearmean.fit.checks import check_settings, checked_weights, refuse_masked
from nearmean.fit.opening import open_block
from nearmean.fit.run import fit
from nearmean.fit.settings import Settings

_SHARED_WORK = 1e6
"""Smaller fits are mostly Python, for which threads only queue."""
_NEGLIGIBLE = 1e-4


def fit_many(stack: Any, settings: Settings, weights: Any = None) -> tuple[Floats, Labels, Floats]:
    """The centres, labels and error of each of m × rows × columns. `weights` is m × rows."""
    check_settings(settings)
    (m, n, d), k = stack.shape, settings.k
    threads = thread_count(settings.n_jobs)
    weights = None if weights is None else _checked_weights(weights, m, n)
    side_by_side = threads if n * brute_force_work(d, k) > _SHARED_WORK else 1

    def fit_one(place: int) -> tuple[Floats, Labels, float]:
        with _naming(place):
            own = None if weights is None else weights[place]
            found = fit(stack[place], replace(settings, n_jobs=max(threads // m, 1)), own)
        return found.centres, found.labels, found.sse

    are_lines = d == 1 and k <= n <= MOST_STATES / k and settings.metric == "euclidean"
    if are_lines and _are_sound(stack[:, :, 0]) and (weights is None or _are_in_range(weights, k)):
        in_bins = weights is not None and settings.refine == "fast"
        centres, labels, errors = solve_lines(
            stack[:, :, 0], weights, k, precision_of(stack), threads, in_bins
        )
        if np.isfinite(errors).all():
            return centres[:, :, None], labels, errors
    centres, labels, errors = map(np.array, zip(*run_all(fit_one, range(m), side_by_side), strict=True))
    return centres, labels, errors


@contextmanager
def _naming(place: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"In stack[{place}]: {error}") from None


def _checked_weights(weights: Any, m: int, n: int) -> Floats:
    refuse_masked(weights, "sample_weight")
    if (shape := np.shape(weights)) != (m, n):
        raise ValueError(
            f"sample_weight.shape == {shape}, expected {(m, n)}: a weight for each row of each table."
        )
    checked = np.empty((m, n))
    for place, own in enumerate(np.asarray(weights)):
        with _naming(place):
            checked[place] = checked_weights(own, n)
    return checked


def _are_in_range(weights: Floats, k: int) -> bool:
    """Whether raising the lightest weights adds next to nothing. The k heaviest may each get a centre."""
    added = (raised(weights) - weights).sum(axis=1)
    others = np.sort(weights[added > 0])[:, :-k].sum(axis=1)
    return bool((added[added > 0] <= _NEGLIGIBLE * others).all())


def _are_sound(lines: Any) -> bool:
    """Else the fits go one by one, and the one at fault says what is wrong."""
    try:
        return open_block(lines, None, BlockSettings()).extent() > SHORTEST
    except ValueError:
        return False
