"""Many columns of one length, each clustered by itself. A line is one column's values."""

from typing import Any

import numpy as np

from nearmean.engine.jit import kernel, part
from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.dtypes import widened
from nearmean.engine.kernels.rows import NONE, Rows, cell, precedes, rows_of, weight_of
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.search.exact_1d.binned import cut_into_bins
from nearmean.engine.search.exact_1d.dynamic import WEIGHT_RANGE, LineScratch, scratch_for, solve_into

_BINS_PER_CLUSTER = 10
_MOST_SWEEPS = 100


def solve_lines(
    lines: Floats,
    weights: Floats | None,
    k: int,
    precision: type[np.floating[Any]],
    threads: int,
    in_bins: bool,
) -> tuple[Floats, Labels, Floats]:
    """For each line of values: the best centres in this precision, each value's nearest, and the cost.

    `lines` and `weights` are (m, n). A weight that is not zero counts as at least `raised` makes it.
    `in_bins` gives up the proof for speed: see `_solve_in_bins`.
    """
    m, n = lines.shape
    centres, labels, costs = np.empty((m, k)), np.empty((m, n), np.int32), np.empty(m)

    def span(start: int, stop: int) -> None:
        values, found = widened(lines[start:stop]), centres[start:stop]
        own = NONE if weights is None else weights[start:stop]
        line, masses = (
            (np.sort(values), np.ones(values.shape)) if weights is None else _ascending(values, own)
        )
        scratch, firsts, bins = scratch_for(n, k), np.empty(n + 1, np.intp), np.empty((2, n))
        for place in range(stop - start):
            if in_bins and n > 4 * _BINS_PER_CLUSTER * k:
                _solve_in_bins(line[place], masses[place], scratch, firsts, bins, found[place])
            else:
                solve_into(line[place], masses[place], np.inf, scratch, found[place])
        found[:] = found.astype(precision)
        rows = rows_of(values.reshape(-1, 1), weights=own.ravel())
        _label_lines(rows, found.reshape(-1, k, 1), labels[start:stop], costs[start:stop])

    run_spans(span, m, 100 * n * k * n.bit_length(), threads)
    return centres, labels, costs


def raised(weights: Floats) -> Floats:
    """(m, n) the weights, with those too light for the running sums raised into range. Zeros stay."""
    least = weights.max(axis=1, keepdims=True) / WEIGHT_RANGE
    return np.where((weights < least) & (weights > 0), least, weights)


def _ascending(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each line in order, with positive weights of at most 1.

    A value with no weight becomes a copy of the heaviest, whose weight they share. No cost changes by that.
    """
    weights, heaviest = raised(weights), (np.arange(len(values)), weights.argmax(axis=1))
    weights /= weights[heaviest][:, None]
    if (is_copy := weights == 0).any():
        is_copy[heaviest] = True
        values = np.where(is_copy, values[heaviest][:, None], values)
        weights = np.where(is_copy, 1 / is_copy.sum(axis=1, keepdims=True), weights)
    # With its place in its last bits, a plain sort orders a value, twice as fast as a stable argsort.
    (m, n), place_bits = values.shape, 2 ** values.shape[1].bit_length() - 1
    keys = values.view(np.int64) & ~place_bits
    keys |= np.arange(n)
    keys.view(np.float64).sort()
    order = (keys & place_bits) + n * np.arange(m)[:, None]
    ordered = values.take(order)
    if (ordered[:, 1:] < ordered[:, :-1]).any():  # values that differ only in those bits
        order = np.take_along_axis(order, ordered.argsort(kind="stable"), axis=1)
        ordered = values.take(order)
    return ordered, weights.take(order)


@kernel
def _solve_in_bins(
    values: Floats, weights: Floats, scratch: LineScratch, firsts: Indices, bins: Floats, centres: Floats
) -> None:
    """The optimum among partitions of whole bins, and then each cut moved value by value while that pays.

    `firsts` (n + 1,) and `bins` (2, n) are room for each bin's first value, and for its mean and weight.
    """
    n, k, wanted = len(values), len(centres), _BINS_PER_CLUSTER * len(centres)
    most, distinct = 0.0, 1
    for i in range(1, n):
        most += np.sqrt(weights[i] * (values[i] - values[i - 1])) / wanted
        distinct += values[i] > values[i - 1]
    most = 2 * most * most if distinct > wanted else 0.0  # a bin's weight times its width
    count = cut_into_bins(values, weights, most, firsts)
    while count < wanted and most:  # a wide gap may have taken up the sum
        most /= 2 if count > wanted // 2 else 16
        count = cut_into_bins(values, weights, most, firsts)
    firsts[count] = n
    for place in range(count):
        first, mass, moment = firsts[place], 0.0, 0.0
        for i in range(first, firsts[place + 1]):
            mass, moment = mass + weights[i], moment + weights[i] * (values[i] - values[first])
        bins[0, place], bins[1, place] = values[first] + moment / mass, mass
    solve_into(bins[0][:count], bins[1][:count], np.inf, scratch, centres)
    if count > k:
        cuts, masses, stop = scratch.earliest_starts, scratch.costs, count
        cuts[k] = n
        for j in range(k - 1, -1, -1):
            first = scratch.starts[j + 1, stop]
            cuts[j], masses[j], stop = firsts[first], scratch.sums[0, stop] - scratch.sums[0, first], first
        _move_cuts(values, weights, cuts, masses, centres)


@part
def _move_cuts(values: Floats, weights: Floats, cuts: Labels, masses: Floats, centres: Floats) -> None:
    """Hartigan's moves, of the values beside each cut. Cluster j begins at `cuts[j]`."""
    for _ in range(_MOST_SWEEPS):
        moves = 0
        for j in range(1, len(centres)):
            for side in range(2):
                home, other = j - side, j - 1 + side
                while cuts[home + 1] - cuts[home] > 1:
                    value, weight = values[cuts[j] - side], weights[cuts[j] - side]
                    left, joined = masses[home] - weight, masses[other] + weight
                    leaving, joining = value - centres[home], value - centres[other]
                    saved, added = (
                        leaving * leaving * masses[home] / left,
                        joining * joining * masses[other] / joined,
                    )
                    if not (added < saved and left > 1e-6 * weight):
                        break
                    centres[home] -= leaving * weight / left
                    centres[other] += joining * weight / joined
                    masses[home], masses[other], cuts[j], moves = (
                        left,
                        joined,
                        cuts[j] + 1 - 2 * side,
                        moves + 1,
                    )
        if not moves:
            return


@kernel
def _label_lines(rows: Rows, centres: Floats, labels: Labels, costs: Floats) -> None:
    """A value's nearest centre is the first of those next below it, or the next above."""
    n, k = labels.shape[1], centres.shape[1]
    for line in range(len(labels)):
        own, cost = centres[line], 0.0
        for i in range(n):
            value, below, left = cell(rows, line * n + i, 0), np.uintp(0), np.uintp(k - 1)
            while left > 1:  # with no branch on the value, which could not be predicted
                half = left >> np.uintp(1)
                below, left = below + half * np.uintp(own[below + half, 0] < value), left - half
            low: Any = np.intp(below)
            high = low + np.intp(left)
            while low and own[low - 1, 0] == own[low, 0]:
                low -= 1
            down, up = value - own[low, 0], value - own[high, 0]
            is_high = precedes(rows, line * n + i, own, high, up * up, low, down * down)
            labels[line, i] = low + is_high * (high - low)
            gap = value - own[labels[line, i], 0]
            cost += gap * gap * weight_of(rows, line * n + i)
        costs[line] = cost
