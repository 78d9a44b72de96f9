"""Rows and centres rounded to bytes, each with a bound on what its rounding can do to a dot product.

A vector is shifted and scaled, and each block of 64 columns is rotated by a randomised Hadamard transform
(Ailon and Chazelle 2009). That keeps distances, but spreads a large cell over its block, so that one step
size suits all cells. It is then rounded to whole multiples of its own step.

With y and e a row and a centre, and Y and E their rounded forms, Cauchy-Schwarz gives

    2 |y·e - Y·E|  <=  2 |y - Y| |e| + 2 |Y| |e - E|  <=  2 (|y - Y| + c |Y|) × max(|e|, |e - E| / c)

for any c > 0. The two factors on the right are the row's and the centre's ERROR_FACTOR. So one multiplication
bounds the error of a pair's squared distance.

A code is a line of float32 words:

    a row's      its bytes | STEP, SQUARED_LENGTH, ERROR_FACTOR, ROUNDED_SQUARED_LENGTH
    a centre's   its bytes | an offset for each block | their total | padding | the same four floats

The offsets take the rows' bias out of a product: see `jit/bytes.py`.
"""

import math
from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, kernel, part, record
from nearmean.engine.jit.bytes import (
    BIAS,
    BLOCK_COLUMNS,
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
from nearmean.engine.jit.memory import OCTET, load, prefetch, store, store_transposed
from nearmean.engine.jit.vector import Lanes, fma, maximum, most, narrow, splat, total
from nearmean.engine.kernels.arrays import Floats, Labels, aligned, round_up, squared_lengths
from nearmean.engine.kernels.rows import Rows, octet, present

STEP, SQUARED_LENGTH, ERROR_FACTOR, ROUNDED_SQUARED_LENGTH = range(-4, 0)
"""The last words of a code: the value of 1 in its bytes, the squared length, the factor above, and the
rounded form's squared length. All are NaN where float32 cannot hold the vector."""
MOST_COLUMNS = 2**16
"""With more, a sum of products of bytes could overflow 32 bits."""
_CENTRE_ERROR = 0.008
"""The c above. Any value gives a true bound; it is tightest near the usual |e - E| / |e|."""
_FAR, _TINY = 1e18, 1e-16
_SAMPLE_ROWS = 128


@record
class ByteFrame(NamedTuple):
    """The shift, scale and rotation that all codes of one screen share."""

    origin: Floats
    """(blocks × 64,)"""
    signs: Floats
    """(blocks × 64,) the transform's random signs, times the scale and the 1/8 that makes it a rotation."""
    scale: float
    blocks: int
    is_portable: bool
    """Round coarsely enough for the 16-bit sums of `jit/bytes.py`, so that every CPU gets the same
    integers."""


def frame_about(vectors: Floats, scaled: bool = True, is_portable: bool = IN_16_BITS) -> ByteFrame:
    """Its origin is the mean of some of the vectors, without any that lie far out."""
    some = vectors[:: 1 + len(vectors) // _SAMPLE_ROWS]
    squares = squared_lengths(some - some.mean(axis=0))
    some = some[squares <= 9 * np.sort(squares)[len(squares) // 2]]
    origin = np.zeros(round_up(some.shape[1], BLOCK_COLUMNS))
    origin[: some.shape[1]] = mean = some.mean(axis=0)
    scale = math.ldexp(1.0, -math.frexp(max(np.abs(some - mean).max(), 1e-150))[1]) if scaled else 1.0
    flips = np.arange(len(origin), dtype=np.uint64) ** 3 * np.uint64(0x9E3779B97F4A7C15) >> 63
    return ByteFrame(
        origin,
        np.where(flips, -scale, scale) / math.sqrt(BLOCK_COLUMNS),
        scale,
        len(origin) // BLOCK_COLUMNS,
        is_portable,
    )


def row_words(frame: ByteFrame) -> int:
    return frame.blocks * BLOCK_WORDS + 4


def centre_words(frame: ByteFrame) -> int:
    return round_up(frame.blocks * (BLOCK_WORDS + 1) + 5, OCTET)


def centre_codes_for(frame: ByteFrame, k: int) -> Floats:
    """(k + 1, words) to be filled in. The last, infinitely far, pads lists."""
    codes = aligned((k + 1) * centre_words(frame)).reshape(k + 1, -1)
    codes[:, SQUARED_LENGTH] = codes[:, ROUNDED_SQUARED_LENGTH] = np.inf
    return codes


@inline
def shift(rows: Rows, i: int, frame: ByteFrame, values: Floats) -> None:
    """Write row i to `values`: shifted, scaled, and padded to whole blocks."""
    for t in range(0, rows.d, OCTET):
        cells = (octet(rows, i, t) - load(frame.origin, t, OCTET)) * load(frame.signs, t, OCTET)
        store(values, t, narrow(cells))
    for t in range(-(-rows.d // OCTET) * OCTET, len(values), OCTET):
        store(values, t, splat(values, 0.0, OCTET))


@inline
def rotate(rows: Rows, i: int, frame: ByteFrame, values: Floats) -> None:
    """Write row i to `values`, shifted and then rotated. A blank becomes 0."""
    shift(rows, i, frame, values)
    for t in range(0, len(values), BLOCK_COLUMNS):
        block = load(values, t, BLOCK_COLUMNS)
        store(values, t, hadamard(present(block) if rows.blanks else block))


@part
def encode(values: Floats, frame: ByteFrame, is_centre: bool, codes: Floats, i: int) -> None:
    """Write a rotated vector as row i of `codes`."""
    first, end, blocks = i * codes.shape[1], (i + 1) * codes.shape[1], len(values) // BLOCK_COLUMNS
    greatest_squares, lane_lengths, longest_lane = (
        splat(values, 0.0, BLOCK_COLUMNS),
        splat(values, 0.0, 2),
        splat(values, 0.0, 2),
    )
    for t in range(0, len(values), BLOCK_COLUMNS):
        squares = load(values, t, BLOCK_COLUMNS) * load(values, t, BLOCK_COLUMNS)
        greatest_squares, sums = maximum(squares, greatest_squares), lane_sums(squares)
        lane_lengths, longest_lane = lane_lengths + sums, maximum(sums, longest_lane)
    length = total(lane_lengths)
    if not length < _FAR:
        store(codes, end + STEP, splat(codes, np.nan, 4))
        return
    step = max(np.sqrt(most(greatest_squares)) / (127 if is_centre or not frame.is_portable else 63), _TINY)
    if frame.is_portable:  # rounding adds at most √32 / 2 < 3 to the length of a lane's 32 cells
        step = max(
            np.sqrt(most(longest_lane)) / ((CENTRE_LANE_LENGTH if is_centre else ROW_LANE_LENGTH) - 3), step
        )
    step = np.float32(step)

    errors, integer_squares, offset = (
        splat(values, 0.0, BLOCK_COLUMNS),
        splat(values, 0.0, BLOCK_COLUMNS),
        0.0,
    )
    for block in range(blocks):
        cells = load(values, block * BLOCK_COLUMNS, BLOCK_COLUMNS)
        integers = rounded(cells * (1 / step))
        lost = fma(integers, -step, cells)
        errors, integer_squares = fma(lost, lost, errors), fma(integers, integers, integer_squares)
        store_bytes(codes, first + block * BLOCK_WORDS, integers + (0 if is_centre else BIAS))
        if is_centre:
            offsets = lane_sums(integers) * -BIAS
            if IN_16_BITS:
                store_shorts(codes, first + blocks * BLOCK_WORDS + block, offsets)
            offset += total(offsets)
    error, rounded_length = np.sqrt(total(errors)) + _TINY, total(integer_squares) * step * step
    if is_centre:
        codes[i, blocks * (BLOCK_WORDS + 1)] = offset
        error_factor = max(np.sqrt(length) + _TINY, error / _CENTRE_ERROR)
    else:
        error_factor = 2 * (error + _CENTRE_ERROR * np.sqrt(rounded_length))
    codes[i, STEP], codes[i, SQUARED_LENGTH], codes[i, ROUNDED_SQUARED_LENGTH] = step, length, rounded_length
    codes[i, ERROR_FACTOR] = error_factor * 1.001  # for the rounding of the factor itself


@kernel
def encode_rows(
    rows: Rows, frame: ByteFrame, is_centre: bool, codes: Floats, values: Floats, start: int, stop: int
) -> None:
    for i in range(start, stop):
        rotate(rows, i, frame, values)
        encode(values, frame, is_centre, codes, i)


@kernel
def encode_rotated(vectors: Floats, frame: ByteFrame, is_centre: bool, codes: Floats) -> None:
    for i in range(len(vectors)):
        encode(vectors[i], frame, is_centre, codes, i)


@inline
def prefetch_code(codes: Floats, i: int) -> None:
    """Prefetch each cache line of it."""
    for word in range(0, codes.shape[1] + BLOCK_WORDS - 4, BLOCK_WORDS):
        prefetch(codes, i * codes.shape[1] + word)


def rounding_errors(row_codes: Floats) -> Floats:
    """(n,) each row's |y - Y|², worked back from its error factor."""
    errors: Floats = row_codes[:, ERROR_FACTOR] / 2 - _CENTRE_ERROR * np.sqrt(
        row_codes[:, ROUNDED_SQUARED_LENGTH]
    )
    return errors * errors


@inline
def _words_of(codes: Floats, chosen: Labels, lane: int, word: int) -> Lanes:
    return load(codes, chosen[np.uintp(lane)] * codes.shape[1] + word, OCTET)


@part
def interleave_codes(codes: Floats, chosen: Labels, panels: Floats) -> None:
    """Write the chosen centres' codes as panels: word 0 of PANEL centres, then their word 1, and so on."""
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
def panel_word(panels: Floats, words: int, lane: int, word: int) -> Lanes:
    """STEP or another last word, of each centre of the panel that begins at this lane."""
    return load(panels, (lane + PANEL) * words + word * PANEL, PANEL)
