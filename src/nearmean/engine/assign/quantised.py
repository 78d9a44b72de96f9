"""Screen wide rows in bytes, for as long as that leaves few centres to measure exactly."""

from collections.abc import Callable

import numpy as np

from nearmean.engine.assign.base import brute_work
from nearmean.engine.assign.grouped import GroupBounds, span_for
from nearmean.engine.assign.groups import Groups, groups_of
from nearmean.engine.assign.prepared import UNKEPT, Prepared
from nearmean.engine.assign.ranking import NO_SQUARES, groups_in_order, rank
from nearmean.engine.assign.scorers import NO_CODES, ByteScorer, byte_scorer, encoder, float_scorer
from nearmean.engine.assign.screen import aim, screen_for
from nearmean.engine.kernels.arrays import Floats, Labels, aligned, squared_lengths
from nearmean.engine.kernels.bytes import PANEL, SPAN
from nearmean.engine.kernels.codes import MOST_COLUMNS, Frame, frame_about, row_words
from nearmean.engine.kernels.cpu import BYTE_INSTRUCTION
from nearmean.engine.kernels.rows import Rows, measure_own, rows_of
from nearmean.engine.kernels.threads import run_spans

# Where bytes overtake float32 on sentence vectors, such as those of docs/performance.md:
_LEAST_COLUMNS, _LEAST_CLUSTERS, _LEAST_CELLS = 64, 48, 16_000
_KEPT_BELOW = 2048
"""With more centres, encoding a row again is nothing beside scoring it, so its code is not kept."""


def suits_bytes(d: int, k: int) -> bool:
    is_large = k >= _LEAST_CLUSTERS and k * d >= _LEAST_CELLS
    return bool(BYTE_INSTRUCTION) and is_large and _LEAST_COLUMNS <= d <= MOST_COLUMNS


def _allowance(k: int) -> float:
    """The exact distances for each row at which floats are as quick."""
    return 1 + k / 100


def codes_of(rows: Rows, frame: Frame, threads: int) -> Floats:
    codes = aligned(rows.n * row_words(frame)).reshape(rows.n, -1)
    run_spans(encoder(rows, frame, False, codes), rows.n, 2 * brute_work(rows.d, 0), threads)
    return codes


def _in_bytes(centres: Floats) -> tuple[ByteScorer | None, Groups]:
    groups = groups_in_order(len(centres))
    return byte_scorer(frame_about(centres), centres, groups), groups


def _rank_in_bytes(
    rows: Rows, centres: Floats, threads: int, indices: Labels, squares: Floats, prepared: Prepared
) -> bool:
    scorer, groups = prepared.of(_in_bytes, centres)
    allowance = _allowance(len(centres)) + 3 * len(squares[:1].ravel())
    return scorer is not None and rank(rows, scorer, groups, threads, indices, squares, allowance)


def nearest_few(
    rows: Rows, centres: Floats, count: int, threads: int, prepared: Prepared
) -> tuple[Labels, Floats]:
    """Each row's nearest centres, and their squared distances."""
    k, found = len(centres), (np.empty((rows.n, count), np.int32), np.empty((rows.n, count)))
    if not (suits_bytes(rows.d, k) and _rank_in_bytes(rows, centres, threads, *found, prepared)):
        screen, groups = screen_for(rows, k), groups_in_order(k, PANEL)
        aim(screen, centres)
        rank(rows, float_scorer(screen, groups), groups, threads, *found, np.inf)
    return found


class Quantised:
    """The first call keeps nothing, as it may be the only one. Later ones keep codes and bounds."""

    def __init__(
        self,
        rows: Rows,
        threads: int,
        in_floats: Callable[[], Callable[[Floats], Labels]],
        bounded: bool = True,
        prepared: Prepared = UNKEPT,
    ) -> None:
        self.rows, self.threads, self.in_floats, self.bounded = rows, threads, in_floats, bounded
        self.prepared = prepared
        self.labels = np.zeros(rows.n, np.int32)
        self.fallback: Callable[[Floats], Labels] | None = None
        self._last: Floats | None = None
        self._kept: tuple[Frame, Floats, GroupBounds] | None = None

    def __call__(self, centres: Floats) -> Labels:
        if not self.fallback and self._assign(centres):
            self._last = centres
            return self.labels
        self._kept, self.fallback = None, self.fallback or self.in_floats()
        return self.fallback(centres)

    def _assign(self, centres: Floats) -> bool:
        rows, k = self.rows, len(centres)
        if self._last is None or not self.bounded:
            return _rank_in_bytes(
                rows, centres, self.threads, self.labels[:, None], NO_SQUARES, self.prepared
            )
        if not self._kept:
            frame = frame_about(centres)
            codes = codes_of(rows, frame, self.threads) if k < _KEPT_BELOW else NO_CODES
            # Here the centres are all about as far apart. Those far from the middle are small, and move most.
            groups = groups_of(
                squared_lengths(centres - frame.origin[: rows.d]).argsort(), span_for(rows, k, SPAN)
            )
            self._kept = frame, codes, GroupBounds(rows, groups, self.labels, self.threads)
        frame, codes, bounds = self._kept
        moves = np.empty(k)
        measure_own(rows_of(centres), self._last, np.arange(k, dtype=np.int32), moves, 0, k)
        scorer = byte_scorer(frame, centres, bounds.groups, codes)
        return scorer is not None and bounds.assign(scorer, np.sqrt(moves), _allowance(k)) is not None
