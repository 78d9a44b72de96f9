"""Rows and centres as bytes, each with a bound on what its rounding can do to a product.

With y and e a row and a centre, and Y and E their rounded forms, |y·e - Y·E| <= |y - Y||e| + |Y||e - E|.
A randomised Hadamard transform first evens out the columns (Ailon and Chazelle 2009).
"""

import math
from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels, aligned, round_up, squared_lengths
from nearmean.engine.kernels.bytes import (
    BIAS,
    BLOCK,
    BLOCK_WORDS,
    CENTRE_LANE_LENGTH,
    IN_16_BITS,
    PANEL,
    ROW_LANE_LENGTH,
    hadamard,
    lane_sums,
    rounded,
    store_bytes,
    store_shorts,
)
from nearmean.engine.kernels.compiling import inline, kernel, part, record
from nearmean.engine.kernels.memory import OCTET, load, prefetch, store, store_transposed
from nearmean.engine.kernels.rows import Rows, octet
from nearmean.engine.kernels.vector import Lanes, fma, maximum, most, narrow, splat, total

STEP, LENGTH, DOUBT, ROUNDED_LENGTH = range(-4, 0)
"""The last words of a code: what one unit stands for, the squared length, a factor of the bound on a
product's error, and the rounded form's squared length. All are NaN where float32 cannot hold the vector."""
MOST_COLUMNS = 2**16
_CENTRE_ERROR = 0.008
"""About what rounding does to a centre, relative to its length. Any value gives a true bound."""
_FAR, _TINY = 1e18, 1e-16
_GLANCE = 128


@record
class Frame(NamedTuple):
    """Where vectors are measured from, and in what unit."""

    origin: Floats
    signs: Floats
    """With the scale, and the factor that makes the transform a rotation."""
    scale: float
    blocks: int
    is_portable: bool
    """The codes suit 16-bit sums, and so can be the same on every CPU. Else they use all 8 bits."""


def frame_about(vectors: Floats, scaled: bool = True, is_portable: bool = IN_16_BITS) -> Frame:
    """About the mean of the vectors, but for any that lie far out."""
    some = vectors[:: 1 + len(vectors) // _GLANCE]
    gaps = squared_lengths(some - some.mean(axis=0))
    some = some[gaps <= 9 * np.sort(gaps)[len(gaps) // 2]]
    origin = np.zeros(round_up(some.shape[1], BLOCK))
    origin[: some.shape[1]] = mean = some.mean(axis=0)
    scale = math.ldexp(1.0, -math.frexp(max(np.abs(some - mean).max(), 1e-150))[1]) if scaled else 1.0
    flips = np.arange(len(origin), dtype=np.uint64) ** 3 * np.uint64(0x9E3779B97F4A7C15) >> 63
    return Frame(
        origin, np.where(flips, -scale, scale) / math.sqrt(BLOCK), scale, len(origin) // BLOCK, is_portable
    )


def row_words(frame: Frame) -> int:
    return frame.blocks * BLOCK_WORDS + 4


def centre_words(frame: Frame) -> int:
    return round_up(frame.blocks * (BLOCK_WORDS + 1) + 5, OCTET)


def centre_codes_for(frame: Frame, k: int) -> Floats:
    """With one more, infinitely far, that pads lists."""
    codes = aligned((k + 1) * centre_words(frame)).reshape(k + 1, -1)
    codes[:, LENGTH] = codes[:, ROUNDED_LENGTH] = np.inf
    return codes


@inline
def rotate(rows: Rows, i: int, frame: Frame, values: Floats) -> None:
    for t in range(0, rows.d, OCTET):
        store(
            values,
            t,
            narrow((octet(rows, i, t) - load(frame.origin, t, OCTET)) * load(frame.signs, t, OCTET)),
        )
    for t in range(-(-rows.d // OCTET) * OCTET, len(values), OCTET):
        store(values, t, splat(values, 0.0, OCTET))
    for t in range(0, len(values), BLOCK):
        store(values, t, hadamard(load(values, t, BLOCK)))


@part
def encode(values: Floats, frame: Frame, is_centre: bool, codes: Floats, i: int) -> None:
    """Write a rotated vector as row i of `codes`."""
    first, end, blocks = i * codes.shape[1], (i + 1) * codes.shape[1], len(values) // BLOCK
    peaks, lengths, longest = splat(values, 0.0, BLOCK), splat(values, 0.0, 2), splat(values, 0.0, 2)
    for t in range(0, len(values), BLOCK):
        squares = load(values, t, BLOCK) * load(values, t, BLOCK)
        peaks, sums = maximum(squares, peaks), lane_sums(squares)
        lengths, longest = lengths + sums, maximum(sums, longest)
    length = total(lengths)
    if not length < _FAR:
        store(codes, end + STEP, splat(codes, np.nan, 4))
        return
    step = max(np.sqrt(most(peaks)) / (127 if is_centre or not frame.is_portable else 63), _TINY)
    if frame.is_portable:  # rounding lengthens a lane's 32 columns by less than 3
        step = max(
            np.sqrt(most(longest)) / ((CENTRE_LANE_LENGTH if is_centre else ROW_LANE_LENGTH) - 3), step
        )
    step = np.float32(step)

    errors, whole_squares, offset = splat(values, 0.0, BLOCK), splat(values, 0.0, BLOCK), 0.0
    for block in range(blocks):
        cells = load(values, block * BLOCK, BLOCK)
        wholes = rounded(cells * (1 / step))
        lost = fma(wholes, -step, cells)
        errors, whole_squares = fma(lost, lost, errors), fma(wholes, wholes, whole_squares)
        store_bytes(codes, first + block * BLOCK_WORDS, wholes + (0 if is_centre else BIAS))
        if is_centre:
            offsets = lane_sums(wholes) * -BIAS
            if IN_16_BITS:
                store_shorts(codes, first + blocks * BLOCK_WORDS + block, offsets)
            offset += total(offsets)
    error, rounded_length = np.sqrt(total(errors)) + _TINY, total(whole_squares) * step * step
    if is_centre:
        codes[i, blocks * (BLOCK_WORDS + 1)] = offset
        doubt = max(np.sqrt(length) + _TINY, error / _CENTRE_ERROR)
    else:
        doubt = 2 * (error + _CENTRE_ERROR * np.sqrt(rounded_length))
    codes[i, STEP], codes[i, LENGTH], codes[i, ROUNDED_LENGTH] = step, length, rounded_length
    codes[i, DOUBT] = doubt * 1.001


@kernel
def encode_rows(
    rows: Rows, frame: Frame, is_centre: bool, codes: Floats, values: Floats, start: int, stop: int
) -> None:
    for i in range(start, stop):
        rotate(rows, i, frame, values)
        encode(values, frame, is_centre, codes, i)


@kernel
def encode_rotated(vectors: Floats, frame: Frame, is_centre: bool, codes: Floats) -> None:
    for i in range(len(vectors)):
        encode(vectors[i], frame, is_centre, codes, i)


@inline
def fetch_code(codes: Floats, i: int) -> None:
    for word in range(0, codes.shape[1] + BLOCK_WORDS - 4, BLOCK_WORDS):
        prefetch(codes, i * codes.shape[1] + word)


def rounding_errors(row_codes: Floats) -> Floats:
    """Squared."""
    errors: Floats = row_codes[:, DOUBT] / 2 - _CENTRE_ERROR * np.sqrt(row_codes[:, ROUNDED_LENGTH])
    return errors * errors


@inline
def _words_of(codes: Floats, chosen: Labels, lane: int, word: int) -> Lanes:
    return load(codes, chosen[np.uintp(lane)] * codes.shape[1] + word, OCTET)


@part
def lay_panels(codes: Floats, chosen: Labels, panels: Floats) -> None:
    """Lay these centres' codes across the lanes."""
    words = codes.shape[1]
    for lane in range(0, len(chosen), OCTET):
        first = lane // PANEL * PANEL * words + lane % PANEL
        for word in range(0, words, OCTET):
            octets = (
                _words_of(codes, chosen, lane, word),
                _words_of(codes, chosen, lane + 1, word),
                _words_of(codes, chosen, lane + 2, word),
                _words_of(codes, chosen, lane + 3, word),
                _words_of(codes, chosen, lane + 4, word),
                _words_of(codes, chosen, lane + 5, word),
                _words_of(codes, chosen, lane + 6, word),
                _words_of(codes, chosen, lane + 7, word),
            )
            store_transposed(panels, first + word * PANEL, PANEL, octets)


@inline
def figures_of(panels: Floats, words: int, lane: int, figure: int) -> Lanes:
    """One of the last words of the panel that begins at this lane."""
    return load(panels, (lane + PANEL) * words + figure * PANEL, PANEL)
