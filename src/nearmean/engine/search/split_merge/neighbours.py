"""Find the clusters near each cluster, and the best of them for each of its coded rows."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.jit import inline, kernel, part, record
from nearmean.engine.jit.bytes import BLOCK_COLUMNS, CENTRE_SPAN, ROW_BATCH, byte_dots
from nearmean.engine.jit.memory import load, prefetch, store
from nearmean.engine.jit.vector import (
    Lanes,
    as_floats,
    bits,
    equal,
    fma,
    least,
    lowest_bit,
    minimum,
    most,
)
from nearmean.engine.kernels.arrays import Floats, Labels, aligned, padded_range
from nearmean.engine.kernels.codes import (
    ROUNDED_SQUARED_LENGTH,
    STEP,
    ByteFrame,
    centre_codes_for,
    encode_rotated,
    interleave_codes,
    prefetch_code,
    row_words,
)
from nearmean.engine.kernels.kd_order import select
from nearmean.engine.kernels.moves import Clusters
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.search.split_merge.hartigan import move_costs
from nearmean.engine.search.split_merge.members import Members

_CHUNK = 4 * ROW_BATCH
"""Rows that are scored against a span of clusters while it is in the cache."""
_MOST_BIAS = 0.005


@record
class CodedClusters(NamedTuple):
    codes: Floats
    """(k + 1, words) of the means. The last, infinitely far, pads lists."""
    mass: Floats
    """(k + 1,)"""
    mean_lengths: Floats
    """(k + 1,) 1, but on the sphere."""
    biases: Floats
    """(k + 1,) the share by which joining is made to look cheaper, and staying dearer."""
    spherical: bool
    blocks: int


def code_clusters(frame: ByteFrame, clusters: Clusters, temperature: float = 0.0) -> CodedClusters:
    """At a temperature T, a move is priced as if T typical rows moved along. So a row near a border crosses
    it even at a small loss, as in threshold accepting (Dueck and Scheuer 1990)."""
    k = len(clusters.mass)
    mass, mean_lengths, biases = np.ones((3, k + 1), np.float32)
    mass[:k], biases[:k] = clusters.mass, np.minimum(temperature / clusters.counts, _MOST_BIAS)
    if clusters.spherical:
        mean_lengths[:k] = np.sqrt(np.maximum(1 - clusters.wcss / clusters.mass, 1e-12))
    codes = centre_codes_for(frame, k)
    encode_rotated(clusters.means, frame, True, codes)
    return CodedClusters(codes, mass, mean_lengths, biases, clusters.spherical, frame.blocks)


@record
class Candidates(NamedTuple):
    """Some clusters, one in each lane, and scratch for scoring a chunk of rows against them."""

    panels: Floats
    steps: Floats
    """(lanes,) each code's STEP, times -2."""
    lengths: Floats
    """(lanes,) each code's ROUNDED_SQUARED_LENGTH."""
    mass: Floats
    """(lanes,) negative for the rows' own cluster."""
    biased_mass: Floats
    mean_lengths: Floats
    picks: Labels
    """(_CHUNK,) the rows being scored."""
    products: Labels


def _candidates_for(coded: CodedClusters, lanes: int) -> Candidates:
    picks, products = np.zeros(_CHUNK, np.int32), aligned(ROW_BATCH * CENTRE_SPAN, np.int32)
    steps, lengths, mass, biased_mass, mean_lengths = aligned(5 * lanes).reshape(5, lanes)
    panels = aligned(lanes * coded.codes.shape[1])
    return Candidates(panels, steps, lengths, mass, biased_mass, mean_lengths, picks, products)


@kernel
def _load_all_candidates(coded: CodedClusters, chosen: Labels, candidates: Candidates) -> None:
    _load_candidates(coded, chosen, -1, candidates)


@part
def _load_candidates(coded: CodedClusters, chosen: Labels, own: int, candidates: Candidates) -> None:
    interleave_codes(coded.codes, chosen, candidates.panels)
    for lane in range(len(chosen)):
        j = np.uint32(chosen[lane])
        candidates.steps[lane], candidates.lengths[lane] = (
            -2 * coded.codes[j, STEP],
            coded.codes[j, ROUNDED_SQUARED_LENGTH],
        )
        sign = -1 if j == own else 1
        candidates.mass[lane], candidates.mean_lengths[lane] = sign * coded.mass[j], coded.mean_lengths[j]
        candidates.biased_mass[lane] = (sign + coded.biases[j]) * coded.mass[j]


@inline
def _multiply(coded: CodedClusters, candidates: Candidates, lane: int, codes: Floats, pick: int) -> None:
    words = coded.codes.shape[1]
    byte_dots(
        candidates.panels,
        lane * words,
        words,
        coded.blocks,
        codes,
        candidates.picks,
        pick,
        candidates.products,
        len(coded.mass) - 1 - lane,
    )


@inline
def _costs(
    coded: CodedClusters,
    candidates: Candidates,
    lane: int,
    slot: int,
    step: float,
    length: float,
    weight: float,
) -> Lanes:
    products = as_floats(load(candidates.products, slot % ROW_BATCH * CENTRE_SPAN, CENTRE_SPAN)) * load(
        candidates.steps, lane, CENTRE_SPAN
    )
    squares = fma(products, step, load(candidates.lengths, lane, CENTRE_SPAN) + length)
    factors = load(candidates.mass, lane, CENTRE_SPAN) / (
        load(candidates.biased_mass, lane, CENTRE_SPAN) + weight
    )
    return move_costs(squares, factors, load(candidates.mean_lengths, lane, CENTRE_SPAN), coded.spherical)


def propose(
    codes: Floats,
    weights: Floats,
    coded: CodedClusters,
    members: Members,
    lists: Labels,
    threads: int,
    out: Labels,
) -> None:
    """Write to `out` the best cluster for each member, among those in its own cluster's line of `lists`."""

    def span(start: int, stop: int) -> None:
        first = int(members.edges.searchsorted(start, "right")) - 1
        scratch = _candidates_for(coded, lists.shape[1]), np.empty(_CHUNK, np.float32)
        _propose_span(codes, weights, coded, members, lists, first, start, stop, *scratch, out)

    # Loading a cluster's candidates costs about as much as scoring a dozen points against them.
    scorings = 1 + 12 * len(lists) / len(members.order)
    pair_work = (coded.blocks * BLOCK_COLUMNS + 32) / 4
    run_spans(span, len(members.order), 600 + scorings * lists.shape[1] * pair_work, threads)


@kernel
def _propose_span(
    codes: Floats,
    weights: Floats,
    coded: CodedClusters,
    members: Members,
    lists: Labels,
    j: int,
    start: int,
    stop: int,
    candidates: Candidates,
    lowest: Floats,
    out: Labels,
) -> None:
    while start < stop:
        end = min(members.edges[j + 1], stop)
        listed = lists[min(j, len(lists) - 1)]
        if start < end:
            _load_candidates(coded, listed, j, candidates)
        for first in range(start, end, _CHUNK):
            count = min(_CHUNK, end - first)
            for slot in range(_CHUNK):
                candidates.picks[slot], lowest[slot] = members.order[first + min(slot, count - 1)], np.inf
            for lane in range(0, lists.shape[1], CENTRE_SPAN):
                for slot in range(count):
                    if not lane:
                        later = members.order[min(first + slot + 2 * ROW_BATCH, stop - 1)]
                        prefetch_code(codes, later)
                        prefetch(weights, later)
                        prefetch(out, later)
                    if not slot % ROW_BATCH:
                        _multiply(coded, candidates, lane, codes, slot)
                    i = np.uint32(candidates.picks[slot])
                    costs = _costs(
                        coded,
                        candidates,
                        lane,
                        slot,
                        codes[i, STEP],
                        codes[i, ROUNDED_SQUARED_LENGTH],
                        weights[i],
                    )
                    lowest_cost = least(costs)
                    if lowest_cost < lowest[slot]:
                        lowest[slot], out[i] = (
                            lowest_cost,
                            listed[lane + lowest_bit(bits(equal(costs, lowest_cost)))],
                        )
        start, j = end, j + 1


def propose_among_all(
    codes: Floats, weights: Floats, coded: CodedClusters, start: int, stop: int, threads: int, out: Labels
) -> None:
    """The same for the points from `start` to `stop`, as if they were in no cluster."""
    k = len(coded.mass) - 1
    # They are the members of an extra cluster, which has every real one on its list.
    members = Members(
        np.arange(start, stop, dtype=np.int32), np.append(np.zeros(k + 1, np.int64), stop - start)
    )
    propose(codes, weights, coded, members, padded_range(k, CENTRE_SPAN)[None], threads, out)


def as_row_codes(frame: ByteFrame, means: Floats) -> Floats:
    codes = aligned(len(means) * row_words(frame)).reshape(len(means), -1)
    encode_rotated(means, frame, False, codes)
    return codes


def find_neighbours(frame: ByteFrame, clusters: Clusters, wanted: int, threads: int) -> Labels:
    """(k, wanted) for each cluster, itself and the clusters that one of its typical rows would join most
    cheaply. If those are all the clusters, one line serves for all."""
    if (k := len(clusters.mass)) <= wanted:
        return padded_range(k, CENTRE_SPAN)[None]
    means, coded = as_row_codes(frame, clusters.means), code_clusters(frame, clusters)
    spreads = clusters.wcss / clusters.mass
    all_centres = padded_range(k, CENTRE_SPAN)
    lists, shared = np.empty((k, wanted), np.int32), _candidates_for(coded, len(all_centres))
    _load_all_candidates(coded, all_centres, shared)

    def span(start: int, stop: int) -> None:
        candidates = shared._replace(
            picks=shared.picks.copy(), products=aligned(ROW_BATCH * CENTRE_SPAN, np.int32)
        )
        scores = aligned((_CHUNK + 1) * len(all_centres)).reshape(_CHUNK + 1, -1)
        _neighbours_span(means, spreads, coded, candidates, start, stop, scores, all_centres.copy(), lists)

    run_spans(span, k, k * (coded.blocks * BLOCK_COLUMNS + 200) / 4, threads)
    return lists


@inline
def _keep_lowest(scores: Floats, keys: Floats, order: Labels, kept: Labels) -> None:
    """Fill `kept` with the places of the lowest scores.

    Dealt into as many piles as are kept, the piles' minima are that many scores, so the greatest of them is a
    limit. Few scores are within it, and quickselect picks among those.
    """
    limit, count = -np.inf, 0
    for first in range(0, len(kept), CENTRE_SPAN):
        lowest_lanes = load(scores, first, CENTRE_SPAN)
        for lane in range(first + len(kept), len(scores), len(kept)):
            lowest_lanes = minimum(load(scores, lane, CENTRE_SPAN), lowest_lanes)
        limit = max(limit, most(lowest_lanes))
    for lane in range(0, len(scores), CENTRE_SPAN):
        close = ~bits(load(scores, lane, CENTRE_SPAN) > limit)
        while close:
            order[count] = lane + lowest_bit(close)
            keys[count] = scores[order[count]]
            close &= close - 1
            count += 1
    select(keys, order, 0, count, len(kept))
    for place in range(len(kept)):
        kept[place] = order[place]


@kernel
def _neighbours_span(
    means: Floats,
    spreads: Floats,
    coded: CodedClusters,
    candidates: Candidates,
    start: int,
    stop: int,
    scores: Floats,
    order: Labels,
    lists: Labels,
) -> None:
    for first in range(start, stop, _CHUNK):
        count = min(_CHUNK, stop - first)
        for slot in range(_CHUNK):
            candidates.picks[slot] = first + min(slot, count - 1)
        for lane in range(0, scores.shape[1], CENTRE_SPAN):
            for slot in range(count):
                if not slot % ROW_BATCH:
                    _multiply(coded, candidates, lane, means, slot)
                step, length = (
                    means[first + slot, STEP],
                    means[first + slot, ROUNDED_SQUARED_LENGTH] + spreads[first + slot],
                )
                store(
                    scores,
                    slot * scores.shape[1] + lane,
                    _costs(coded, candidates, lane, slot, step, length, 1.0),
                )
        for slot in range(count):
            scores[slot, first + slot] = -np.inf
            _keep_lowest(scores[slot], scores[_CHUNK], order, lists[first + slot])
