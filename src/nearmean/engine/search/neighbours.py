"""Price coded rows against the clusters near their own, and find which those are."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Labels, aligned, padded_range
from nearmean.engine.kernels.bytes import BATCH, BLOCK, SPAN, byte_dots
from nearmean.engine.kernels.codes import (
    ROUNDED_LENGTH,
    STEP,
    Frame,
    centre_codes_for,
    encode_rotated,
    fetch_code,
    lay_panels,
)
from nearmean.engine.kernels.compiling import inline, kernel, part, record
from nearmean.engine.kernels.halving import select
from nearmean.engine.kernels.memory import load, store
from nearmean.engine.kernels.moves import Clusters, resultant
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.kernels.vector import (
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
from nearmean.engine.search.members import Members
from nearmean.engine.search.threaded import offers

_CHUNK = 4 * BATCH
"""Rows that are priced against a span of clusters while it is in the cache."""


@record
class CodedClusters(NamedTuple):
    codes: Floats
    """With one more, infinitely far, that pads lists."""
    clusters: Clusters
    blocks: int


def code_clusters(frame: Frame, clusters: Clusters) -> CodedClusters:
    codes = centre_codes_for(frame, len(clusters.mass))
    encode_rotated(clusters.means, frame, True, codes)
    return CodedClusters(codes, clusters, frame.blocks)


@record
class Offered(NamedTuple):
    """Some clusters across the lanes, and room to price a chunk of rows against them."""

    panels: Floats
    steps: Floats
    lengths: Floats
    mass: Floats
    resultants: Floats
    picks: Labels
    products: Labels


def _room_for(coded: CodedClusters, lanes: int) -> Offered:
    steps, lengths, mass, resultants = aligned(4 * lanes).reshape(4, lanes)
    picks, products = np.zeros(_CHUNK, np.int32), aligned(BATCH * SPAN, np.int32)
    return Offered(aligned(lanes * coded.codes.shape[1]), steps, lengths, mass, resultants, picks, products)


@kernel
def _lay(coded: CodedClusters, chosen: Labels, offered: Offered) -> None:
    _offer(coded, chosen, -1, offered)


@part
def _offer(coded: CodedClusters, chosen: Labels, own: int, offered: Offered) -> None:
    clusters = coded.clusters
    lay_panels(coded.codes, chosen, offered.panels)
    for lane in range(len(chosen)):
        j = np.uint32(chosen[lane])
        offered.steps[lane], offered.lengths[lane] = -2 * coded.codes[j, STEP], coded.codes[j, ROUNDED_LENGTH]
        mass, within = (clusters.mass[j], clusters.within[j]) if j < len(clusters.mass) else (1e30, 0.0)
        offered.mass[lane], offered.resultants[lane] = (
            -mass if j == own else mass,
            resultant(clusters, mass, within),
        )


@inline
def _multiply(coded: CodedClusters, offered: Offered, lane: int, codes: Floats, pick: int) -> None:
    words = coded.codes.shape[1]
    byte_dots(offered.panels, lane * words, words, coded.blocks, codes, offered.picks, pick, offered.products)


@inline
def _prices(
    coded: CodedClusters, offered: Offered, lane: int, slot: int, step: float, length: float, weight: float
) -> Lanes:
    products = as_floats(load(offered.products, slot % BATCH * SPAN, SPAN)) * load(offered.steps, lane, SPAN)
    gaps = fma(products, step, load(offered.lengths, lane, SPAN) + length)
    mass, resultants = load(offered.mass, lane, SPAN), load(offered.resultants, lane, SPAN)
    return offers(gaps, mass, resultants, weight, coded.clusters.spherical)


def propose(
    codes: Floats,
    weights: Floats,
    coded: CodedClusters,
    members: Members,
    lists: Labels,
    threads: int,
    out: Labels,
) -> None:
    """Write the best cluster for each member, from its own cluster's list."""

    def span(start: int, stop: int) -> None:
        first = int(members.edges.searchsorted(start, "right")) - 1
        room = _room_for(coded, lists.shape[1]), np.empty(_CHUNK, np.float32)
        _propose_span(codes, weights, coded, members, lists, first, start, stop, *room, out)

    run_spans(span, len(members.order), 600 + lists.shape[1] * (coded.blocks * BLOCK + 32) / 4, threads)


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
    offered: Offered,
    lowest: Floats,
    out: Labels,
) -> None:
    while start < stop:
        end = min(members.edges[j + 1], stop)
        if start < end:
            _offer(coded, lists[j], j, offered)
        for first in range(start, end, _CHUNK):
            count = min(_CHUNK, end - first)
            for slot in range(_CHUNK):
                offered.picks[slot], lowest[slot] = members.order[first + min(slot, count - 1)], np.inf
            for lane in range(0, lists.shape[1], SPAN):
                for slot in range(count):
                    if not lane:
                        fetch_code(codes, members.order[min(first + slot + 2 * BATCH, stop - 1)])
                    if not slot % BATCH:
                        _multiply(coded, offered, lane, codes, slot)
                    i = np.uint32(offered.picks[slot])
                    prices = _prices(
                        coded, offered, lane, slot, codes[i, STEP], codes[i, ROUNDED_LENGTH], weights[i]
                    )
                    floor = least(prices)
                    if floor < lowest[slot]:
                        lowest[slot], out[i] = floor, lists[j, lane + lowest_bit(bits(equal(prices, floor)))]
        start, j = end, j + 1


def everyone_for(k: int, lists: int) -> Labels:
    return padded_range(k, SPAN)[None].repeat(lists, axis=0)


def find_neighbours(means: Floats, coded: CodedClusters, reach: int, threads: int) -> Labels:
    """For each cluster, itself and those that are cheapest to join for a row at its usual distance."""
    k, spreads = len(means), coded.clusters.within / coded.clusters.mass
    everyone = padded_range(k, SPAN)
    lists, shared = np.empty((k, reach), np.int32), _room_for(coded, len(everyone))
    _lay(coded, everyone, shared)

    def span(start: int, stop: int) -> None:
        offered = shared._replace(picks=shared.picks.copy(), products=aligned(BATCH * SPAN, np.int32))
        scores = aligned((_CHUNK + 1) * len(everyone)).reshape(_CHUNK + 1, -1)
        _neighbours_span(means, spreads, coded, offered, start, stop, scores, everyone.copy(), lists)

    run_spans(span, k, k * (coded.blocks * BLOCK + 200) / 4, threads)
    return lists


@inline
def _keep_lowest(scores: Floats, keys: Floats, order: Labels, kept: Labels) -> None:
    """The lowest scores of as many classes as are kept give a limit, which leaves few to select from."""
    limit, count = -np.inf, 0
    for first in range(0, len(kept), SPAN):
        floors = load(scores, first, SPAN)
        for lane in range(first + len(kept), len(scores), len(kept)):
            floors = minimum(load(scores, lane, SPAN), floors)
        limit = max(limit, most(floors))
    for lane in range(0, len(scores), SPAN):
        close = ~bits(load(scores, lane, SPAN) > limit)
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
    offered: Offered,
    start: int,
    stop: int,
    scores: Floats,
    order: Labels,
    lists: Labels,
) -> None:
    for first in range(start, stop, _CHUNK):
        count = min(_CHUNK, stop - first)
        for slot in range(_CHUNK):
            offered.picks[slot] = first + min(slot, count - 1)
        for lane in range(0, scores.shape[1], SPAN):
            for slot in range(count):
                if not slot % BATCH:
                    _multiply(coded, offered, lane, means, slot)
                step, length = (
                    means[first + slot, STEP],
                    means[first + slot, ROUNDED_LENGTH] + spreads[first + slot],
                )
                store(
                    scores,
                    slot * scores.shape[1] + lane,
                    _prices(coded, offered, lane, slot, step, length, 1.0),
                )
        for slot in range(count):
            scores[slot, first + slot] = -np.inf
            _keep_lowest(scores[slot], scores[_CHUNK], order, lists[first + slot])
