"""Two ways to score queued rows against groups of centres: in float32, and in bytes.

Each has three methods. `stage` copies a row into a slot of the scratch, in the form that `score` reads.
`score` writes the queued slots' scores against one group. `limit` gives an upper bound on the squared
distance to a group's best-scoring centre. All are in scaled units.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nearmean.engine.assign.groups import CentreGroups, GroupScratch, best_lane
from nearmean.engine.assign.screen import (
    Rounding,
    Screen,
    length_with_blanks,
    rounding_for,
    shifted,
    upper_bound,
)
from nearmean.engine.jit import inline, kernel, record
from nearmean.engine.jit.bytes import BLOCK_COLUMNS, BLOCK_WORDS, CENTRE_SPAN, PANEL, ROW_BATCH, byte_dots
from nearmean.engine.jit.cpu import NATIVE
from nearmean.engine.jit.memory import OCTET, dots, load, prefetch, store
from nearmean.engine.jit.vector import as_floats, fma, narrow, splat, total
from nearmean.engine.kernels.arrays import Floats, Labels, aligned
from nearmean.engine.kernels.blanks import NO_CELL_SQUARES, cell_squares, list_blanks
from nearmean.engine.kernels.codes import (
    ERROR_FACTOR,
    SQUARED_LENGTH,
    STEP,
    ByteFrame,
    centre_codes_for,
    encode,
    encode_rows,
    interleave_codes,
    panel_word,
    rotate,
    row_words,
)
from nearmean.engine.kernels.rows import Rows, prefetch_whole_row, present, rows_of

FAR = 1e18
"""A squared length beyond this could overflow float32 on the way."""
_FLOAT_BATCH = NATIVE // 2
"""Rows scored at once: eight registers of sums."""
NO_CODES = np.empty((0, 0), np.float32)
NO_FLAGS = np.empty(0, np.bool_)


@record
class FloatScorer(NamedTuple):
    screen: Screen
    panels: Floats
    """The screen's lines in the groups' order, PANEL centres interleaved at a time."""
    centres: Floats
    scale: float
    rounding: Rounding
    row_words: int
    """The length of a staged row."""
    cell_squares: Floats
    """See `kernels/blanks.py`."""

    @inline
    def stage(self, rows: Rows, i: int, later: int, scratch: GroupScratch, slot: int) -> None:
        """Write row i as its shrunk |y|², then y, and prefetch row `later`.

        The last octet may spill into the next slot, which is filled afterwards.
        """
        squares = splat(scratch.lengths, 0.0, OCTET)
        for t in range(0, rows.d, OCTET):
            prefetch(rows.cells, later * rows.row_step + t * rows.column_step)
            cells = shifted(rows, self.screen, i, t)
            cells = present(cells) if rows.blanks else cells
            squares = fma(cells, cells, squares)
            store(scratch.staged, slot * self.row_words + 1 + t, narrow(cells))
        length = total(squares)
        scratch.lengths[slot] = length if length < FAR else np.nan
        scratch.staged[slot, 0] = length * (1 - self.rounding.slop)
        if rows.blanks:
            scratch.blank_counts[slot] = list_blanks(rows, i, scratch.blank_columns[slot])

    @inline
    def score(
        self, scratch: GroupScratch, queue: Labels, size: int, first: int, group_size: int, lanes: int
    ) -> None:
        for lane in range(first, first + group_size, PANEL):
            start = lane * self.row_words
            centre_lengths = load(self.panels, start, PANEL)
            for place in range(0, size, _FLOAT_BATCH):
                scores = dots(self.panels, start + PANEL, scratch.staged, queue, place, PANEL, _FLOAT_BATCH)
                for offset in range(_FLOAT_BATCH):
                    slot = queue[np.uintp(place + offset)]
                    store(scratch.scores, slot * lanes + lane, scores[offset] + centre_lengths)

    @inline
    def limit(self, groups: CentreGroups, scratch: GroupScratch, slot: int, group: int) -> float:
        length = scratch.lengths[slot]
        if scratch.blank_counts[slot]:
            j = groups.members[best_lane(groups, scratch, slot, group)]
            length = length_with_blanks(length, self.screen.lines[j, 0])
        most: float = upper_bound(self.rounding, scratch.best_scores[slot, group], length)
        return most


def float_scorer(screen: Screen, groups: CentreGroups, blanks: bool) -> FloatScorer:
    """For the centres that the screen has loaded."""
    words = screen.lines.shape[1]
    panels = aligned(len(groups.members) * words)
    _interleave_lines(screen.lines, groups.members, panels)
    scale = float(screen.scale[0])
    squares = (
        cell_squares(screen.centres, screen.origin, scale, groups.members) if blanks else NO_CELL_SQUARES
    )
    return FloatScorer(screen, panels, screen.centres, scale, screen.rounding, words, squares)


@kernel
def _interleave_lines(lines: Floats, members: Labels, panels: Floats) -> None:
    words = lines.shape[1]
    for lane in range(len(members)):
        first = lane // PANEL * PANEL * words + lane % PANEL
        for t in range(words):
            panels[np.uintp(first + t * PANEL)] = lines[np.uint32(members[lane]), t]


@record
class ByteScorer(NamedTuple):
    frame: ByteFrame
    panels: Floats
    """The centres' codes in the groups' order, PANEL centres interleaved at a time."""
    centres: Floats
    """(k, d) exact."""
    scale: float
    rounding: Rounding
    row_words: int
    """The length of a staged row."""
    centre_words: int
    row_codes: Floats
    """(n, row_words). If empty, each row is encoded as it is staged."""
    cell_squares: Floats
    """See `kernels/blanks.py`."""
    is_complete: NDArray[np.bool_]
    """(n,) which rows have been seen to have no blank, so that only their codes are read; or empty."""

    @inline
    def stage(self, rows: Rows, i: int, later: int, scratch: GroupScratch, slot: int) -> None:
        words = self.row_words
        if len(self.row_codes):
            for word in range(0, words, BLOCK_WORDS):
                last = min(word, words - BLOCK_WORDS)
                prefetch(self.row_codes, later * words + last)
                store(
                    scratch.staged, slot * words + last, load(self.row_codes, i * words + last, BLOCK_WORDS)
                )
        else:
            prefetch_whole_row(rows, later)
            rotate(rows, i, self.frame, scratch.values)
            encode(scratch.values, self.frame, False, scratch.staged, slot)
        scratch.lengths[slot] = scratch.staged[slot, SQUARED_LENGTH]
        if rows.blanks:
            is_known = len(self.is_complete) > 0 and self.is_complete[i]
            scratch.blank_counts[slot] = 0 if is_known else list_blanks(rows, i, scratch.blank_columns[slot])
            if len(self.is_complete):
                self.is_complete[i] = scratch.blank_counts[slot] == 0

    @inline
    def score(
        self, scratch: GroupScratch, queue: Labels, size: int, first: int, group_size: int, lanes: int
    ) -> None:
        """|y|² + |e|² - 2 Y·E, less the product of the two error factors, which bounds twice Y·E's error."""
        panels, words, shrink = self.panels, self.centre_words, np.float32(1 - self.rounding.slop)
        for start in range(first, first + group_size, CENTRE_SPAN):
            for place in range(0, size, ROW_BATCH):
                byte_dots(
                    panels,
                    start * words,
                    words,
                    self.frame.blocks,
                    scratch.staged,
                    queue,
                    place,
                    scratch.products,
                    len(self.centres) - start,
                )
                for lane in range(start, start + CENTRE_SPAN, PANEL):
                    steps = panel_word(panels, words, lane, STEP) * -2.0
                    error_factors = panel_word(panels, words, lane, ERROR_FACTOR) * -1.0
                    lengths = panel_word(panels, words, lane, SQUARED_LENGTH) * shrink
                    for offset in range(ROW_BATCH):
                        slot = np.uint32(queue[np.uintp(place + offset)])
                        row = scratch.staged[slot]
                        products = as_floats(
                            load(scratch.products, offset * CENTRE_SPAN + lane - start, PANEL)
                        )
                        scores = fma(error_factors, row[ERROR_FACTOR], lengths + row[SQUARED_LENGTH] * shrink)
                        store(scratch.scores, slot * lanes + lane, fma(products * steps, row[STEP], scores))

    @inline
    def limit(self, groups: CentreGroups, scratch: GroupScratch, slot: int, group: int) -> float:
        """The score was lowered by the bound on its error, so the truth is at most twice that bound above
        it."""
        lane, length = best_lane(groups, scratch, slot, group), scratch.lengths[slot]
        end = (lane // PANEL + 1) * PANEL * self.centre_words + lane % PANEL
        interval = 2.0 * self.panels[end + ERROR_FACTOR * PANEL] * scratch.staged[slot, ERROR_FACTOR]
        if scratch.blank_counts[slot]:
            length = length_with_blanks(length, self.panels[end + SQUARED_LENGTH * PANEL])
        most: float = upper_bound(self.rounding, scratch.best_scores[slot, group] + interval, length)
        return most


def byte_scorer(
    frame: ByteFrame,
    centres: Floats,
    groups: CentreGroups,
    blanks: bool,
    row_codes: Floats = NO_CODES,
    is_complete: NDArray[np.bool_] = NO_FLAGS,
) -> ByteScorer | None:
    """None if a centre is too far from the frame's origin for float32."""
    codes = centre_codes_for(frame, len(centres))
    encoder(rows_of(centres), frame, True, codes)(0, len(centres))
    if np.isnan(codes[:, STEP]).any():
        return None
    panels = aligned(len(groups.members) * codes.shape[1])
    _interleave_codes(codes, groups.members, panels)
    # The rotation, the lengths and the score each round a few times in float32, and each blank once.
    rounding = rounding_for((2 * frame.blocks + 128 + blanks * centres.shape[1]) * 2.0**-24)
    squares = cell_squares(centres, frame.origin, frame.scale, groups.members) if blanks else NO_CELL_SQUARES
    return ByteScorer(
        frame,
        panels,
        centres,
        frame.scale,
        rounding,
        row_words(frame),
        codes.shape[1],
        row_codes,
        squares,
        is_complete,
    )


def encoder(rows: Rows, frame: ByteFrame, is_centre: bool, codes: Floats) -> Callable[[int, int], None]:
    job = partial(encode_rows, rows, frame, is_centre, codes)
    return lambda start, stop: job(aligned(frame.blocks * BLOCK_COLUMNS), start, stop)


@kernel
def _interleave_codes(codes: Floats, members: Labels, panels: Floats) -> None:
    interleave_codes(codes, members, panels)
