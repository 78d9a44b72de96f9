"""The nearest centres. The screen decides most rows, and float64 distances to their rivals the rest."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from nearmean.engine.gpu.halves import HalfFrame, Halves, centre_halves, frame_for, halves_of, tiling_for
from nearmean.engine.gpu.rows import (
    UNFUSED,
    DeviceRows,
    Lanes,
    chunks,
    own_rows,
    precise_distance,
    squared_distance,
    tile_for,
)
from nearmean.engine.gpu.screen import WORD, rivals_of, screen

_MOST_WORK = 2**44
"""Multiply-adds in one launch, so that Ctrl-C works."""
_MOST_WORDS = 128


class DeviceAssigner:
    """It keeps the rounded rows from call to call."""

    def __init__(self, rows: DeviceRows, centres: Tensor) -> None:
        self.rows = rows
        self.frame: HalfFrame = frame_for(rows, centres)
        self.halves = halves_of(rows, self.frame)

    def __call__(self, centres: Tensor) -> Tensor:
        (n, width), k = self.halves.cells.shape, len(centres)
        tiling, labels = tiling_for(self.halves, k), centres.new_empty(n, dtype=torch.int32)
        rounded = centre_halves(centres, self.frame, tiling)
        for first in range(0, n, step := 1024 * (1 + _MOST_WORK // (1024 * k * width))):
            halves = Halves(*(part[first : first + step] for part in self.halves))
            unclear, limits = screen(halves, rounded, k, self.rows.d, tiling, labels[first : first + step])
            for span in chunks(len(unclear), triton.cdiv(k, 4 * WORD.value)):
                rivals = rivals_of(halves, rounded, k, tiling, unclear[span], limits)
                self._recheck(unclear[span] + first, rivals, centres, labels)
        return labels

    def _recheck(self, which: Tensor, rivals: Tensor, centres: Tensor, labels: Tensor) -> None:
        count, words = rivals.shape
        (height, columns), at_once = tile_for(self.rows.d), min(triton.next_power_of_2(words), _MOST_WORDS)
        height = min(height, 16 * _MOST_WORDS // at_once)
        _recheck[(triton.cdiv(count, height),)](
            self.rows, centres, which, rivals, labels, count, words, height, columns, at_once, **UNFUSED
        )


@triton.jit
def _lowest_bit(word: Lanes) -> Lanes:
    """Its place, read from the exponent of its value."""
    return ((word & -word).to(tl.float32).to(tl.int32, bitcast=True) >> 23 & 255) - 127


@triton.jit(do_not_specialize=["count", "words"])
def _recheck(
    rows: Lanes,
    centres: Lanes,
    which: Lanes,
    rivals: Lanes,
    labels: Lanes,
    count: Lanes,
    words: Lanes,
    ROWS: tl.constexpr,
    COLUMNS: tl.constexpr,
    WORDS: tl.constexpr,
) -> None:
    """Rivals come in order, so a tie stays with the lowest index."""
    places = own_rows(ROWS)
    i, slots = tl.load(which + tl.minimum(places, count - 1)), tl.arange(0, WORDS)[None, :]
    winner = tl.zeros((ROWS,), tl.int32)
    nearest = tl.full((ROWS,), float("inf"), tl.float64)
    for first in range(0, words, WORDS):
        inside = (places[:, None] < count) & (first + slots < words)
        left = tl.load(rivals + places[:, None] * words + first + slots, inside, 0)
        slot = tl.min(tl.where(left != 0, slots, WORDS), 1)
        while tl.min(slot) < WORDS:
            is_open, is_taken = slot < WORDS, slots == slot[:, None]
            j = (first + slot) * WORD + _lowest_bit(tl.sum(tl.where(is_taken, left, 0), 1))
            distance = squared_distance(rows, i, centres, j, is_open, COLUMNS)
            is_nearer = distance < nearest
            is_close = is_open & (tl.abs(distance - nearest) <= distance * (rows.d + 32) * 2.0**-52)
            if tl.max(is_close.to(tl.int32)) > 0:
                to_winner = precise_distance(rows, i, centres, winner, is_close)
                is_nearer = tl.where(
                    is_close, precise_distance(rows, i, centres, j, is_close) < to_winner, is_nearer
                )
            winner = tl.where(is_open & is_nearer, j, winner)
            nearest = tl.where(is_open & is_nearer, distance, nearest)
            left = tl.where(is_taken, left & left - 1, left)
            slot = tl.min(tl.where(left != 0, slots, WORDS), 1)
    tl.store(labels + i, winner, places < count)
