"""The byte screen: score wide rows against centres in 8-bit integers, which is about three times as fast as
floats.

Rounding is bounded (see `kernels/codes.py`), so the labels stay exact: a centre that the bound cannot rule
out is measured in float64. On some data the bound rules out too few. The screen then gives up, as it does if
a centre is too far out for float32, and a float32 assigner does the rest of the run.
"""

from collections.abc import Callable

import numpy as np

from nearmean.engine.assign.base import brute_force_work
from nearmean.engine.assign.centre_cache import NO_CACHE, CentreCache
from nearmean.engine.assign.groups import CentreGroups, groups_of
from nearmean.engine.assign.ranking import NO_SQUARES, groups_in_order, rank
from nearmean.engine.assign.scorers import NO_CODES, ByteScorer, byte_scorer, encoder, float_scorer
from nearmean.engine.assign.screen import load_centres, screen_for
from nearmean.engine.assign.yinyang import GroupBounds, group_size_for
from nearmean.engine.jit.bytes import CENTRE_SPAN, PANEL
from nearmean.engine.jit.cpu import BYTE_INSTRUCTION
from nearmean.engine.kernels.arrays import Floats, Labels, aligned, squared_lengths
from nearmean.engine.kernels.codes import MOST_COLUMNS, ByteFrame, frame_about, row_words
from nearmean.engine.kernels.rows import Rows, rows_of, squares_to_own
from nearmean.engine.kernels.threads import run_spans

# Where bytes overtake float32 on sentence vectors, such as those of docs/performance.md:
_LEAST_COLUMNS, _LEAST_CLUSTERS, _LEAST_CENTRE_CELLS = 64, 48, 16_000
_RECODED_FROM_CLUSTERS = 2048
"""With more centres, encoding a row again is nothing beside scoring it, so its code is not kept."""


def suits_bytes(d: int, k: int) -> bool:
    is_large = k >= _LEAST_CLUSTERS and k * d >= _LEAST_CENTRE_CELLS
    return bool(BYTE_INSTRUCTION) and is_large and _LEAST_COLUMNS <= d <= MOST_COLUMNS


def _allowance(k: int) -> float:
    """With more exact distances than this for each row, on average, the float32 screen is quicker."""
    return 1 + k / 50


def codes_of(rows: Rows, frame: ByteFrame, threads: int) -> Floats:
    """(n, words) each row's code."""
    codes = aligned(rows.n * row_words(frame)).reshape(rows.n, -1)
    run_spans(encoder(rows, frame, False, codes), rows.n, 2 * brute_force_work(rows.d, 0), threads)
    return codes


def _in_bytes(centres: Floats, blanks: bool) -> tuple[ByteScorer | None, CentreGroups]:
    groups = groups_in_order(len(centres))
    return byte_scorer(frame_about(centres), centres, groups, blanks), groups


def _rank_in_bytes(
    rows: Rows, centres: Floats, threads: int, indices: Labels, squares: Floats, centre_cache: CentreCache
) -> bool:
    scorer, groups = centre_cache.of(_in_bytes, centres, rows.blanks)
    wanted = squares.shape[1] if len(squares) else 0  # each distance that is asked for must be measured
    allowance = _allowance(len(centres)) + 3 * wanted
    return scorer is not None and rank(rows, scorer, groups, threads, indices, squares, allowance)


def nearest_n(
    rows: Rows, centres: Floats, count: int, threads: int, centre_cache: CentreCache
) -> tuple[Labels, Floats]:
    """(n, count) each row's nearest centres, and their squared distances."""
    k, found = len(centres), (np.empty((rows.n, count), np.int32), np.empty((rows.n, count)))
    if not (suits_bytes(rows.d, k) and _rank_in_bytes(rows, centres, threads, *found, centre_cache)):
        screen, groups = screen_for(rows, k), groups_in_order(k, PANEL)
        load_centres(screen, centres)
        rank(rows, float_scorer(screen, groups, rows.blanks), groups, threads, *found, np.inf)
    return found


class ByteScreen:
    """Called as an `Assigner` is. Its first call keeps nothing, as it may be the only one. Later calls keep
    the rows' codes, and Yinyang's bounds if `keeps_bounds`."""

    def __init__(
        self,
        rows: Rows,
        threads: int,
        in_floats: Callable[[], Callable[[Floats], Labels]],
        keeps_bounds: bool = True,
        centre_cache: CentreCache = NO_CACHE,
    ) -> None:
        self.rows, self.threads, self.in_floats, self.keeps_bounds = rows, threads, in_floats, keeps_bounds
        self.centre_cache = centre_cache
        self.labels = np.zeros(rows.n, np.int32)
        self.fallback: Callable[[Floats], Labels] | None = None
        self._last: Floats | None = None
        self._is_complete = np.zeros(rows.n * rows.blanks, np.bool_)
        self._kept: tuple[ByteFrame, Floats, GroupBounds] | None = None

    def __call__(self, centres: Floats) -> Labels:
        if not self.fallback and self._assign(centres):
            self._last = centres
            return self.labels
        self._kept, self.fallback = None, self.fallback or self.in_floats()
        return self.fallback(centres)

    def _assign(self, centres: Floats) -> bool:
        """False if the screen gives up."""
        rows, k = self.rows, len(centres)
        if self._last is None or not self.keeps_bounds:
            return _rank_in_bytes(
                rows, centres, self.threads, self.labels[:, None], NO_SQUARES, self.centre_cache
            )
        if not self._kept:
            frame = frame_about(centres)
            codes = codes_of(rows, frame, self.threads) if k < _RECODED_FROM_CLUSTERS else NO_CODES
            # In so many columns, centres have no near neighbours to share a group with. But those far from
            # the origin have small clusters and move most, so grouping by that distance keeps the other
            # bounds tight.
            groups = groups_of(
                squared_lengths(centres - frame.origin[: rows.d]).argsort(),
                group_size_for(rows, k, CENTRE_SPAN),
            )
            self._kept = frame, codes, GroupBounds(rows, groups, self.labels, self.threads)
        frame, codes, bounds = self._kept
        moves = np.empty(k)
        squares_to_own(rows_of(centres), self._last, np.arange(k, dtype=np.int32), moves, 0, k)
        scorer = byte_scorer(frame, centres, bounds.groups, rows.blanks, codes, self._is_complete)
        return scorer is not None and bounds.assign(scorer, np.sqrt(moves), _allowance(k)) is not None
