"""Lloyd's sweep under bounds on the clusters' loads (Bradley, Bennett and Demiriz 2000)."""

from typing import cast

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.rows import Rows
from nearmean.engine.lloyd.step import Iteration, Step
from nearmean.engine.sizes.candidates import CandidateFinder, CandidateLists
from nearmean.engine.sizes.exchanges import exchange, shortlists_for
from nearmean.engine.sizes.movable import Movable, movable_rows
from nearmean.engine.sizes.paths import Bounds, meet_bounds, quotas_for
from nearmean.engine.sizes.priced import Priced
from nearmean.engine.sizes.prices import loads_of
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.block import BlockSettings
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.totals import Totals

_LISTED_PER_EXCESS, _LISTED_PER_CLUSTER = 3, 16
_EXACT_ROWS, _LEEWAY = 10_000, 30
"""On more rows than the first, prices may drift apart by the second times the widest margin. Those of
neighbouring clusters seldom do, and the next sweep corrects it."""
_ALL_CANDIDATES = 32
"""Up to so many clusters, a listed row may join any."""
_UNLISTED_SHARE = 0.3
"""Short of the optimum, so many rows for each one moved may lack their cheapest cluster."""
_PROGRESS = 0.8
"""More rows are listed after a try that leaves over this share of the excess."""
_EXACT_EXCESS = 8
"""With a greater excess than this for each cluster, the prices are first found on a part of the rows."""
_SHORTLIST, _LONGEST_SHORTLIST, _PARTNERS = 6, 400, 6
_ROUNDING = 1e-12


class Unmet(ValueError):
    """No partition within the bounds was found."""


class SizedStep(Step):
    def __init__(self, block: DenseBlock, k: int, low: float, high: float) -> None:
        """Every row of the block has weight, and these are in units of a typical row's."""
        self.block, self.k, self.low, self.high = block, k, low, high
        self.has_equal_weights = not len(block.given_weights)
        self.weights = np.array(block.weights)
        self.priced = Priced(block.rows, k, block.settings.threads)
        self.labels: Labels | None = None
        """Those of the last sweep. Set to None, the next sweep starts afresh."""

    def sweep(self, source: Source, centres: Floats) -> Totals:
        labels = self._assign(centres)
        if not self.has_equal_weights:
            labels = self._best_within_bounds(centres, labels)
        self.labels = labels
        return self.block.totals(centres, labels)

    def members(self, source: Source, last: Iteration) -> Labels | None:
        return self.labels

    def _loads(self, labels: Labels) -> Floats:
        return loads_of(labels, self.weights, self.k)

    def _border(self, count: float, stride: int = 1) -> tuple[Rows, Indices, float]:
        """About `count` rows that are nearest to changing cluster, their numbers, and how far prices may
        drift apart before other rows matter."""
        block, margins = self.block, self.priced.margins
        if 2 * count >= block.n and stride == 1:
            return block.rows, np.arange(block.n), np.inf
        sample = margins[:: 1 + int(count) // 1000]
        place = int(len(sample) * count / block.n)
        margin = float(np.partition(sample, place)[place]) if place < len(sample) else np.inf
        listed = np.flatnonzero(margins[::stride] <= margin) * stride
        return block.rows_among(listed), listed, margin * (_LEEWAY if block.n > _EXACT_ROWS else 1)

    def _movable(
        self, centres: Floats, labels: Labels, loads: Floats, count: float
    ) -> tuple[Movable, Indices, float]:
        rows, listed, margin = self._border(count)
        return movable_rows(rows, centres, labels[listed], loads), listed, margin

    def _assign(self, centres: Floats) -> Labels:
        """Assign by the prices, and balance by moving rows near a border. Repeat if the borders move too
        far."""
        low, high = self.low, self.high
        if (
            not self.has_equal_weights
        ):  # whole rows overshoot a target, so it is set a little within the bounds
            inset, mean = min(0.5, (high - low) / 4), self.block.weights.sum() / self.k
            low, high = min(low + inset, mean), max(high - inset, mean)
        widening, least, stalls, was_partial = 1.0, np.inf, 0, False
        while True:
            labels, prices = self.priced(centres).copy(), self.priced.prices
            loads = self._loads(labels)
            if not (excess := np.abs(loads - quotas_for(loads, prices, Bounds(low, high))).sum()):
                return labels
            if least == np.inf and excess > self.block.n and prices.any():  # worse than no prices, as a rule
                self.priced.prices = np.zeros(self.k)
                continue
            if excess > _PROGRESS * least:
                widening, stalls = 2 * widening, stalls + 1
            if excess <= least or not was_partial:
                kept = labels, prices, loads, excess, self.priced.margins.copy()
            else:  # too few rows misled the prices
                labels, prices, loads, excess, self.priced.margins[:] = kept
            # Far from balance, every so many rows tell the prices well enough.
            stride, least = max(int(excess / (_EXACT_EXCESS * self.k)) >> stalls // 2, 1), min(excess, least)
            count = widening * (_LISTED_PER_EXCESS * excess + _LISTED_PER_CLUSTER * self.k)
            rows, listed, margin = self._border(count, stride)
            finder = CandidateFinder(rows, self.weights[listed], self.block.settings.threads, _ALL_CANDIDATES)
            bounds, was_partial = Bounds(low / stride, high / stride), len(listed) < self.block.n
            is_exact = stride == 1 and self.block.n <= _EXACT_ROWS
            # If rows must cross a gap, few list a cluster beyond it, and so prices overshoot. The clusters
            # that are cheapest at those prices then join the lists (column generation).
            candidates: CandidateLists | None = finder.find(centres, prices, labels[listed], stalls)
            while candidates is not None:
                moved, solved = labels[listed], prices.copy()
                is_met = meet_bounds(candidates, moved, loads / stride, solved, bounds, True, margin)
                spared = 0 if is_exact and is_met else _UNLISTED_SHARE * (moved != labels[listed]).sum()
                candidates = finder.extended(candidates, centres, solved, spared)
            self.priced.prices = solved
            if stride == 1 and (is_met or (margin == np.inf and not self.has_equal_weights)):
                labels[listed] = moved
                return labels

    def _holds(self, loads: Floats) -> bool:
        return bool(self.low * (1 - _ROUNDING) <= loads.min() and loads.max() <= self.high * (1 + _ROUNDING))

    def _best_within_bounds(self, centres: Floats, labels: Labels) -> Labels:
        """These labels once they meet the bounds, or the last sweep's if those are no worse."""
        loads, count, depth, partners = (
            self._loads(labels),
            4 * _LISTED_PER_CLUSTER * self.k,
            _SHORTLIST,
            _PARTNERS,
        )
        while not self._holds(loads):
            movable, listed, margin = self._movable(centres, labels, loads, count)
            pairs, shortlists = _near_pairs(centres, partners), shortlists_for(self.k, depth)
            for _ in range(self.k + 100):
                breached = (loads < self.low) | (loads > self.high)
                if not exchange(
                    movable, shortlists, pairs[breached[pairs].any(axis=1)], self.low, self.high, False
                ):
                    break
            labels[listed] = movable.labels
            if not self._holds(loads) and (
                self.labels is not None or (margin == np.inf and depth >= _LONGEST_SHORTLIST)
            ):
                if self.labels is None:
                    raise Unmet
                return self.labels
            count, depth, partners = 8 * count, min(4 * depth, _LONGEST_SHORTLIST), 4 * partners
        if self.labels is None:
            return labels
        changed = np.flatnonzero(labels != self.labels)
        old, new = (self.block.distances_to(centres, each)[changed] for each in (self.labels, labels))
        return labels if np.einsum("i,i", old - new, self.block.weights[changed]) > 0 else self.labels

    def exchange_round(self, totals: Totals, centres: Floats) -> bool:
        """One round of exchanges, given the last sweep's totals and where they moved the centres."""
        assert self.labels is not None
        settings = self.block.settings
        movable, listed, _ = self._movable(
            centres, self.labels, totals.weights.copy(), 4 * _LISTED_PER_CLUSTER * self.k
        )
        bounds = self.low * (1 - _ROUNDING), self.high * (1 + _ROUNDING)
        at_means = not (settings.cosine or settings.blanks)
        made = exchange(
            movable, shortlists_for(self.k, _SHORTLIST), _near_pairs(centres, _PARTNERS), *bounds, at_means
        )
        self.labels = self.labels.copy()
        self.labels[listed] = movable.labels
        return made > 0


def _near_pairs(centres: Floats, partners: int) -> Indices:
    """Each cluster with its nearest few, the nearest of each first."""
    k = len(centres)
    near = DenseBlock(centres, None, BlockSettings(), checked=True).nearest_n(centres, min(partners + 1, k))[
        0
    ]
    pairs = np.sort(np.stack([np.tile(np.arange(k), near.shape[1]), near.T.ravel()], axis=1), axis=1)
    pairs = pairs[np.sort(np.unique(pairs[:, 0] * k + pairs[:, 1], return_index=True)[1])]
    return cast(Indices, pairs[pairs[:, 0] != pairs[:, 1]])
