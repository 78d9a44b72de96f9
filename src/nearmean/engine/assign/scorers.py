"""Two ways to score queued rows against groups of centres: in float32, and in bytes."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from nearmean.engine.assign.groups import Groups, GroupScratch
from nearmean.engine.assign.screen import Screen, ceiling, shifted, terms_for
from nearmean.engine.kernels.arrays import Floats, Labels, aligned
from nearmean.engine.kernels.bytes import BATCH, BLOCK, BLOCK_WORDS, PANEL, SPAN, byte_dots
from nearmean.engine.kernels.codes import (
    DOUBT,
    LENGTH,
    STEP,
    Frame,
    centre_codes_for,
    encode,
    encode_rows,
    figures_of,
    lay_panels,
    rotate,
    row_words,
)
from nearmean.engine.kernels.compiling import inline, kernel, record
from nearmean.engine.kernels.cpu import NATIVE
from nearmean.engine.kernels.memory import OCTET, dots, load, prefetch, store
from nearmean.engine.kernels.rows import Rows, fetch_whole, rows_of
from nearmean.engine.kernels.vector import as_floats, bits, equal, fma, lowest_bit, narrow, splat, total

FAR = 1e18
_FLOAT_BATCH = NATIVE // 2
"""Rows scored at once: eight registers of sums."""
NO_CODES = np.empty((0, 0), np.float32)


@record
class FloatScorer(NamedTuple):
    screen: Screen
    panels: Floats
    """For each panel, the centres' streams across the lanes."""
    centres: Floats
    terms: Floats
    row_words: int

    @inline
    def stage(self, rows: Rows, i: int, later: int, scratch: GroupScratch, slot: int) -> None:
        """Write row i as a stream. Its last octet spills into the slots after it, which are filled later."""
        squares = splat(scratch.lengths, 0.0, OCTET)
        for t in range(0, rows.d, OCTET):
            prefetch(rows.cells, later * rows.row_step + t * rows.column_step)
            cells = shifted(rows, self.screen, i, t)
            squares = fma(cells, cells, squares)
            store(scratch.staged, slot * self.row_words + 1 + t, narrow(cells))
        length = total(squares)
        scratch.lengths[slot] = length if length < FAR else np.nan
        scratch.staged[slot, 0] = length * (1 - self.terms[1])

    @inline
    def score(
        self, scratch: GroupScratch, queue: Labels, size: int, first: int, span: int, lanes: int
    ) -> None:
        for lane in range(first, first + span, PANEL):
            start = lane * self.row_words
            centre_lengths = load(self.panels, start, PANEL)
            for place in range(0, size, _FLOAT_BATCH):
                scores = dots(self.panels, start + PANEL, scratch.staged, queue, place, PANEL, _FLOAT_BATCH)
                for offset in range(_FLOAT_BATCH):
                    slot = queue[np.uintp(place + offset)]
                    store(scratch.scores, slot * lanes + lane, scores[offset] + centre_lengths)

    @inline
    def limit(self, groups: Groups, scratch: GroupScratch, slot: int, group: int) -> float:
        """The most that the squared distance to a group's best-scoring centre can be."""
        most: float = ceiling(self.terms, scratch.floors[slot, group], scratch.lengths[slot])
        return most


def float_scorer(screen: Screen, groups: Groups) -> FloatScorer:
    """For the centres that the screen is aimed at."""
    words = screen.streams.shape[1]
    panels = aligned(len(groups.members) * words)
    _lay_streams(screen.streams, groups.members, panels)
    return FloatScorer(screen, panels, screen.centres, screen.terms, words)


@kernel
def _lay_streams(streams: Floats, members: Labels, panels: Floats) -> None:
    words = streams.shape[1]
    for lane in range(len(members)):
        first = lane // PANEL * PANEL * words + lane % PANEL
        for t in range(words):
            panels[np.uintp(first + t * PANEL)] = streams[np.uint32(members[lane]), t]


@record
class ByteScorer(NamedTuple):
    frame: Frame
    panels: Floats
    centres: Floats
    terms: Floats
    row_words: int
    centre_words: int
    row_codes: Floats
    """If empty, each row is encoded as it is staged."""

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
            fetch_whole(rows, later)
            rotate(rows, i, self.frame, scratch.values)
            encode(scratch.values, self.frame, False, scratch.staged, slot)
        scratch.lengths[slot] = scratch.staged[slot, LENGTH]

    @inline
    def score(
        self, scratch: GroupScratch, queue: Labels, size: int, first: int, span: int, lanes: int
    ) -> None:
        panels, words, shrink = self.panels, self.centre_words, np.float32(1 - self.terms[1])
        for start in range(first, first + span, SPAN):
            for place in range(0, size, BATCH):
                byte_dots(
                    panels,
                    start * words,
                    words,
                    self.frame.blocks,
                    scratch.staged,
                    queue,
                    place,
                    scratch.products,
                )
                for lane in range(start, start + SPAN, PANEL):
                    steps = figures_of(panels, words, lane, STEP) * -2.0
                    doubts = figures_of(panels, words, lane, DOUBT) * -1.0
                    lengths = figures_of(panels, words, lane, LENGTH) * shrink
                    for offset in range(BATCH):
                        slot = np.uint32(queue[np.uintp(place + offset)])
                        row = scratch.staged[slot]
                        products = as_floats(load(scratch.products, offset * SPAN + lane - start, PANEL))
                        scores = fma(doubts, row[DOUBT], lengths + row[LENGTH] * shrink)
                        store(scratch.scores, slot * lanes + lane, fma(products * steps, row[STEP], scores))

    @inline
    def limit(self, groups: Groups, scratch: GroupScratch, slot: int, group: int) -> float:
        floor, doubt = scratch.floors[slot, group], np.float32(np.nan)
        for lane in range(group * groups.span, (group + 1) * groups.span, PANEL):
            there = bits(equal(load(scratch.scores, slot * len(groups.members) + lane, PANEL), floor))
            if there:
                doubt = self.panels[(lane + PANEL) * self.centre_words + DOUBT * PANEL + lowest_bit(there)]
        width = 2.0 * doubt * scratch.staged[slot, DOUBT]
        most: float = ceiling(self.terms, floor + width, scratch.lengths[slot])
        return most


def byte_scorer(
    frame: Frame, centres: Floats, groups: Groups, row_codes: Floats = NO_CODES
) -> ByteScorer | None:
    """None if a centre is too far out for the frame."""
    codes = centre_codes_for(frame, len(centres))
    encoder(rows_of(centres), frame, True, codes)(0, len(centres))
    if np.isnan(codes[:, STEP]).any():
        return None
    panels = aligned(len(groups.members) * codes.shape[1])
    _lay_codes(codes, groups.members, panels)
    # The rotation, the lengths and the score each round a few times in float32.
    terms = terms_for(frame.scale, (2 * frame.blocks + 128) * 2.0**-24)
    return ByteScorer(frame, panels, centres, terms, row_words(frame), codes.shape[1], row_codes)


def encoder(rows: Rows, frame: Frame, is_centre: bool, codes: Floats) -> Callable[[int, int], None]:
    job = partial(encode_rows, rows, frame, is_centre, codes)
    return lambda start, stop: job(aligned(frame.blocks * BLOCK), start, stop)


@kernel
def _lay_codes(codes: Floats, members: Labels, panels: Floats) -> None:
    lay_panels(codes, members, panels)
