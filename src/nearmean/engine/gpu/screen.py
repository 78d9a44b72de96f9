"""The float16 screen: each row's two least scores, with no n × k matrix, and a proven limit for its rivals.

With y a row, e a centre, and δ and ε what rounding adds to them, a score is
|y - e|² + 2(y - e)·δ - 2(y - e)·ε + |δ - ε|², and the error of the float32 sum. A rival that is truly as near
as the winner lies within the winner's distance of y, which bounds how far each term can lift its score above
the winner's. Tensor cores truncate each addend (Fasi, Higham, Mikaitis and Pranesh 2021), as is allowed for.
"""

import torch
import triton
import triton.language as tl
from torch import Tensor

from nearmean.engine.gpu.halves import EDGE, Halves, Tiling, hold, keyed, scores_of
from nearmean.engine.gpu.rows import Lanes, own_rows

WORD = tl.constexpr(32)
_NO_KEY = tl.constexpr(0x7F000000)


def screen(
    rows: Halves, centres: Halves, k: int, d: int, tiling: Tiling, labels: Tensor
) -> tuple[Tensor, Tensor]:
    """Write each row's winner. Gives the rows that may have a nearer centre, and each row's limit."""
    (n, width), lengths, errors = rows.cells.shape, centres.squares[:k].sqrt(), centres.errors[:k]
    underflow = d**0.5 * 2.0**-24
    shares = torch.where(lengths < EDGE.value, (errors - underflow).clamp(0) / lengths.clamp(underflow), 0)
    terms = torch.stack([lengths, shares]).amax(dim=1)
    limits, unclear = rows.squares.new_empty(n), labels.new_empty(n, dtype=torch.bool)
    truncation = (d + width / 4) * 2.0**-23
    _screen[(triton.cdiv(n, tiling.rows),)](
        rows,
        centres,
        terms,
        underflow,
        truncation,
        labels,
        limits,
        unclear,
        n,
        k,
        width,
        **tiling.arguments(width),
    )
    return unclear.nonzero()[:, 0], limits


@triton.jit
def _sum_error(length: Lanes, reach: Lanes, truncation: Lanes) -> Lanes:
    return 2 * truncation * length * reach + (length + reach) * (length + reach) * 2.0**-21


@triton.jit
def _limit(
    score: Lanes, length: Lanes, error: Lanes, terms: Lanes, underflow: Lanes, truncation: Lanes
) -> Lanes:
    """The most that a centre as near as the winner can score. `reach` bounds the rounded length of either."""
    longest, share = tl.load(terms), tl.load(terms + 1)
    reach = tl.minimum(longest, (length + tl.sqrt(score)) * tl.where(truncation < 0.01, 1.25, float("inf")))
    distance = tl.sqrt(score + _sum_error(length, reach, truncation)) + error + share * reach + underflow
    is_clamped = reach >= EDGE * 0.99
    reach = tl.minimum(longest, (length + error + distance + underflow) * 1.002)
    is_clamped |= reach >= EDGE * 0.99
    moved = share * reach + underflow
    margin = 4 * error * tl.minimum(distance, reach + moved) + 4 * distance * moved
    margin += (error + moved) * (error + moved) + 2 * _sum_error(length, reach, truncation)
    return tl.where(is_clamped, float("inf"), score + margin * 1.001)


@triton.jit(do_not_specialize=["n", "k"])
def _screen(
    rows: Lanes,
    centres: Lanes,
    terms: Lanes,
    underflow: Lanes,
    truncation: Lanes,
    labels: Lanes,
    limits: Lanes,
    unclear: Lanes,
    n: Lanes,
    k: Lanes,
    width: Lanes,
    ROWS: tl.constexpr,
    CENTRES: tl.constexpr,
    COLUMNS: tl.constexpr,
    HELD: tl.constexpr,
) -> None:
    places = own_rows(ROWS)
    i = tl.minimum(places, n - 1)
    held, squares = hold(rows, i, width, COLUMNS, HELD), tl.load(rows.squares + i)
    # Scores are compared by their bits. That puts negative ones out of order, but two of those are a tie.
    best = tl.full((ROWS,), _NO_KEY, tl.int32)
    second = tl.full((ROWS,), _NO_KEY, tl.int32)
    best_first = tl.zeros((ROWS,), tl.int32)
    for first in range(0, k, CENTRES):
        keys = keyed(scores_of(held, squares, centres, first + tl.arange(0, CENTRES), width, HELD))
        least = tl.min(keys, 1)
        # Less the least key and 1, that key wraps round to the top, and the next is the minimum.
        above = tl.min((keys + ~least[:, None]).to(tl.uint32, bitcast=True), 1).to(tl.int32, bitcast=True)
        second = tl.minimum(tl.minimum(second, above - ~least), tl.maximum(best, least))
        best_first = tl.where(least < best, first, best_first)
        best = tl.minimum(best, least)
    score = tl.maximum((best | CENTRES - 1).to(tl.float32, bitcast=True), 0.0)
    limit = _limit(score, tl.sqrt(squares), tl.load(rows.errors + i), terms, underflow, truncation)
    is_unclear = ~((second & -CENTRES).to(tl.float32, bitcast=True) > limit)
    tl.store(labels + places, best_first + (best & CENTRES - 1), places < n)
    tl.store(unclear + places, is_unclear, places < n)
    tl.store(limits + places, limit, (places < n) & is_unclear)


def rivals_of(rows: Halves, centres: Halves, k: int, tiling: Tiling, which: Tensor, limits: Tensor) -> Tensor:
    """For each of these rows, a bit for each centre that scores within its limit."""
    count, width = len(which), rows.cells.shape[1]
    words = which.new_empty((count, len(centres.cells) // WORD.value), dtype=torch.int32)
    _mark_rivals[(triton.cdiv(count, tiling.rows),)](
        rows, centres, which, limits, words, count, k, width, **tiling.arguments(width)
    )
    return words


@triton.jit(do_not_specialize=["count", "k"])
def _mark_rivals(
    rows: Lanes,
    centres: Lanes,
    which: Lanes,
    limits: Lanes,
    words: Lanes,
    count: Lanes,
    k: Lanes,
    width: Lanes,
    ROWS: tl.constexpr,
    CENTRES: tl.constexpr,
    COLUMNS: tl.constexpr,
    HELD: tl.constexpr,
) -> None:
    places = own_rows(ROWS)
    i = tl.load(which + tl.minimum(places, count - 1))
    held, squares, limit = hold(rows, i, width, COLUMNS, HELD), tl.load(rows.squares + i), tl.load(limits + i)
    starts = words + places[:, None] * (tl.cdiv(k, CENTRES) * (CENTRES // WORD))
    for first in range(0, k, CENTRES):
        j = first + tl.arange(0, CENTRES)
        is_beyond = scores_of(held, squares, centres, j, width, HELD) > limit[:, None]
        bits = tl.where(is_beyond, 0, tl.where(j < k, 1 << (j & WORD - 1), 0)[None, :])
        marks = tl.sum(tl.reshape(bits, (ROWS, CENTRES // WORD, WORD)), 2)
        tl.store(
            starts + first // WORD + tl.arange(0, CENTRES // WORD)[None, :], marks, places[:, None] < count
        )
