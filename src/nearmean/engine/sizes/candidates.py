"""For each row, the few clusters that it might join. Prices are solved on these, so nothing is n × k."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from nearmean.engine.assign.base import brute_force_work
from nearmean.engine.assign.byte_screen import codes_of, nearest_n
from nearmean.engine.assign.centre_cache import NO_CACHE
from nearmean.engine.assign.groups import (
    CHUNK,
    CentreGroups,
    GroupScratch,
    Scorer,
    group_scratch_for,
    score_all,
)
from nearmean.engine.assign.ranking import best_group, groups_in_order, take_best
from nearmean.engine.assign.scorers import byte_scorer, float_scorer
from nearmean.engine.assign.screen import load_centres, screen_for
from nearmean.engine.jit import inline, kernel, record
from nearmean.engine.jit.bytes import BLOCK_COLUMNS, PANEL
from nearmean.engine.jit.memory import OCTET, load, prefetch, store
from nearmean.engine.jit.vector import fma, narrow, splat, total
from nearmean.engine.kernels.arrays import Floats, Indices, Labels, aligned
from nearmean.engine.kernels.codes import MOST_COLUMNS, SQUARED_LENGTH, ByteFrame, frame_about
from nearmean.engine.kernels.rows import Rows, lifted, octet, present, rows_against, squared_distance
from nearmean.engine.kernels.threads import per_thread, run_spans

NEAREST = 7
"""A row's candidates are so many cheapest clusters, and those that it had before."""
_ADDED, _MOST_CANDIDATES = 3, 32
_BYTE_COLUMNS = range(48, MOST_COLUMNS + 1)
_CACHED_SCORES = 2**17
"""Rows are scored in chunks, of whole batches, whose scores stay in the cache."""
_LITTLE_WORK = 1e6
"""Below this many multiply-adds, every cluster is a candidate."""
_MOST_UNCLEAR = 0.9
"""Scores are too rough if, for a greater share of the rows, they cannot tell the first candidate from the
last."""


@record
class CandidateLists(NamedTuple):
    clusters: Labels
    """(n, m)"""
    costs: Floats
    """(n, m) the squared distances to those, without prices."""
    weights: Floats
    """(n,)"""

    def take(self, rows: Indices | slice) -> "CandidateLists":
        return CandidateLists(self.clusters[rows].copy(), self.costs[rows].copy(), self.weights[rows].copy())

    def cheapest(self, prices: Floats, count: int) -> Labels:
        """(n, count) clusters."""
        order = np.argsort(self.costs + prices[self.clusters], axis=1, kind="stable")[:, :count]
        return np.take_along_axis(self.clusters, order, axis=1)

    @inline
    def cost_of(self, i: int, j: int) -> float:
        """For a cluster among the row's candidates."""
        cost = 0.0
        for place in range(self.clusters.shape[1]):
            cost = self.costs[i, place] if self.clusters[i, place] == j else cost
        return cost


class CandidateFinder:
    """Lists candidates by the screens' scores: in bytes for wide rows, then in float32, and exactly if both
    prove too rough. The bytes are the portable ones, so every CPU lists the same clusters."""

    def __init__(self, rows: Rows, weights: Floats, threads: int, few: int = NEAREST + 1) -> None:
        """Of `few` clusters, all are candidates."""
        self.few = few
        self.rows, self.weights, self.threads = rows, weights, threads
        self._in_bytes, self._in_floats = rows.d in _BYTE_COLUMNS, True
        self._coded: tuple[ByteFrame, Floats] | None = None

    def find(
        self, centres: Floats, prices: Floats, former: Labels | None = None, turn: int = 0
    ) -> CandidateLists:
        """The cheapest clusters at these prices, and each row's `former` ones, (n,) or (n, m).

        Another `turn` gives other arbitrary candidates: see `joined`.
        """
        n, k = self.rows.n, len(centres)
        if k <= self.few or n * k * (self.rows.d + 16) < _LITTLE_WORK:
            return self.measured(np.tile(np.arange(k, dtype=np.int32), (n, 1)), centres)
        nearest = np.empty((n, NEAREST), np.int32)
        if not any(self._list(*way, nearest) for way in self._scorers(centres, prices - prices.min())):
            priced = lifted(centres, prices)
            nearest = nearest_n(rows_against(self.rows, priced), priced, NEAREST, self.threads, NO_CACHE)[0]
        clusters = joined(nearest, nearest[:, :1] if former is None else former.reshape(n, -1), k, turn)
        return self.measured(clusters, centres)

    def extended(
        self, candidates: CandidateLists, centres: Floats, prices: Floats, spared: float
    ) -> CandidateLists | None:
        """Plus the few cheapest at these prices. None unless over `spared` rows lack the very cheapest."""
        if candidates.clusters.shape[1] >= min(len(centres), _MOST_CANDIDATES):
            return None
        cheapest = self.find(centres, prices).cheapest(prices, _ADDED)
        if (candidates.clusters != cheapest[:, :1]).all(axis=1).sum() <= spared:
            return None
        return self.measured(joined(candidates.clusters, cheapest, len(centres)), centres)

    def measured(self, clusters: Labels, centres: Floats) -> CandidateLists:
        """The same candidates, at new centres."""
        rows, costs = self.rows, np.empty(clusters.shape)
        if self._coded:  # where bytes will do, float32 is ample
            frame = self._coded[0]
            lines = aligned(len(centres) * len(frame.origin)).reshape(len(centres), -1)
            lines[:, : rows.d] = (centres - frame.origin[: rows.d]) * frame.scale

            def span(start: int, stop: int) -> None:
                _measure_roughly(rows, frame, lines, clusters, aligned(lines.shape[1]), costs, start, stop)
        else:

            def span(start: int, stop: int) -> None:
                _measure(rows, centres, clusters, costs, start, stop)

        run_spans(span, rows.n, clusters.shape[1] * brute_force_work(rows.d, 0) / 4, self.threads)
        return CandidateLists(clusters, costs, self.weights)

    def _scorers(self, centres: Floats, prices: Floats) -> Iterator[tuple[Scorer, CentreGroups]]:
        """With the prices in their scores. One that the caller passes over is not offered again."""
        rows, k = self.rows, len(centres)
        if self._in_bytes:
            if not self._coded:
                frame = frame_about(centres, is_portable=True)
                self._coded = frame, codes_of(rows, frame, self.threads)
            (frame, codes), groups = self._coded, groups_in_order(k)
            if scorer := byte_scorer(frame, centres, groups, rows.blanks, codes):
                lengths = scorer.panels.reshape(-1, scorer.centre_words, PANEL)[:, SQUARED_LENGTH]
                yield _with_prices(scorer, lengths, prices), groups
            self._in_bytes, self._coded = False, None
        if self._in_floats:
            screen, groups = screen_for(rows, k), groups_in_order(k, PANEL)
            load_centres(screen, centres)
            in_floats = float_scorer(screen, groups, rows.blanks)
            lengths = in_floats.panels.reshape(-1, in_floats.row_words, PANEL)[:, 0]
            yield _with_prices(in_floats, lengths, prices), groups
            self._in_floats = False

    def _list(self, scorer: Scorer, groups: CentreGroups, clusters: Labels) -> bool:
        rows, scratch = self.rows, per_thread(partial(group_scratch_for, scorer, groups))

        def span(start: int, stop: int) -> int:
            return _list_span(rows, scorer, groups, scratch(), clusters, start, stop)

        work = brute_force_work(rows.d, len(scorer.centres)) / 2
        return sum(run_spans(span, rows.n, work, self.threads)) <= _MOST_UNCLEAR * rows.n


def joined(nearest: Labels, former: Labels, k: int, first: int = 0) -> Labels:
    """Each row's (n, a) nearest clusters and its (n, b) former ones. In place of one that is in both comes an
    arbitrary cluster, which links groups of clusters that lie far apart. Rows count from `first`."""
    clusters = np.concatenate([nearest, former[:, : k - nearest.shape[1]]], axis=1)
    _replace_repeats(clusters, nearest.shape[1], k, first % k)
    return clusters


def _with_prices(scorer: Scorer, lengths: Floats, prices: Floats) -> Scorer:
    """`lengths` is the (panels, PANEL) view of the centres' squared lengths in the scorer."""
    scaled = np.minimum(prices * scorer.scale * scorer.scale, 1e30)
    lengths += np.append(scaled, np.zeros(lengths.size - len(prices))).reshape(lengths.shape)
    return scorer


@kernel
def _list_span(
    rows: Rows,
    scorer: Scorer,
    groups: CentreGroups,
    scratch: GroupScratch,
    clusters: Labels,
    start: int,
    stop: int,
) -> int:
    """Fill in each row's cheapest clusters. Returns for how many rows the very cheapest could be missing."""
    unclear, chunk = 0, min(max(_CACHED_SCORES // len(groups.members) // 24, 1) * 24, CHUNK)
    for first in range(start, stop, chunk):
        count = min(chunk, stop - first)
        score_all(rows, scorer, groups, scratch, first, count, stop)
        for slot in range(count):
            group = best_group(groups, scratch, slot)
            limit = scorer.limit(groups, scratch, slot, group)
            for place in range(NEAREST):
                j = take_best(groups, scratch, slot, group)
                clusters[first + slot, place] = j if limit < np.inf and j < len(scorer.centres) else place
                group = best_group(groups, scratch, slot)
            unclear += not scratch.best_scores[slot, group] > limit
    return unclear


@kernel
def _replace_repeats(clusters: Labels, distinct: int, k: int, first: int) -> None:
    """The first `distinct` columns have none."""
    for i in range(len(clusters)):
        for place in range(distinct, clusters.shape[1]):
            for turn in range(clusters.shape[1] + 1):
                is_new = True
                for other in range(clusters.shape[1] if turn else place):
                    is_new &= other == place or clusters[i, other] != clusters[i, place]
                if is_new:
                    break
                clusters[i, place] = np.uint32(first + i + turn) % np.uint32(k)


@kernel
def _measure(rows: Rows, centres: Floats, clusters: Labels, costs: Floats, start: int, stop: int) -> None:
    for i in range(start, stop):
        for place in range(clusters.shape[1]):
            costs[i, place] = squared_distance(rows, i, centres, clusters[i, place])


@kernel
def _measure_roughly(
    rows: Rows,
    frame: ByteFrame,
    lines: Floats,
    clusters: Labels,
    point: Floats,
    costs: Floats,
    start: int,
    stop: int,
) -> None:
    """`lines` holds the centres in float32, shifted and scaled as the frame says."""
    for i in range(start, stop):
        for t in range(0, rows.d, OCTET):
            prefetch(rows.cells, (i + 2) * rows.row_step + t * rows.column_step)
            store(point, t, narrow((octet(rows, i, t) - load(frame.origin, t, OCTET)) * frame.scale))
        for place in range(clusters.shape[1]):
            squares, line = splat(point, 0.0, BLOCK_COLUMNS), clusters[i, place] * len(point)
            for t in range(0, len(point), BLOCK_COLUMNS):
                differences = load(point, t, BLOCK_COLUMNS) - load(lines, line + t, BLOCK_COLUMNS)
                differences = present(differences) if rows.blanks else differences
                squares = fma(differences, differences, squares)
            costs[i, place] = min(total(squares), 1e38) / frame.scale / frame.scale
