"""Lloyd's iteration with a price on each cluster, which keeps the loads (total weights) near their bounds."""

import numpy as np

from nearmean.engine.jit import kernel
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.lloyd.step import Iteration, Step
from nearmean.engine.sizes.candidates import NEAREST, CandidateFinder, CandidateLists
from nearmean.engine.sizes.paths import Bounds
from nearmean.engine.sizes.prices import Market, loads_of
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.totals import Totals

_MOMENTUM = 0.8
_FEW_COLUMNS, _KEPT = 16, 6
"""Where a price acts far off, new candidates alone would make prices swing. So some old ones are kept."""
_FIRST_CHARGE, _CHARGED_SWEEPS = 2, 6
"""In the first sweeps, rows are pushed from home harder than their pull on its centre warrants."""


class BalancingStep(Step):
    """A row's candidates are listed afresh ever more seldom. Between, it is measured against those alone."""

    def __init__(self, block: DenseBlock, k: int, bounds: Bounds, unit: float) -> None:
        """The bounds count in `unit`, a typical row's weight."""
        self.block, self.k, self.bounds, self.threads = block, k, bounds, block.settings.threads
        self.finder = CandidateFinder(block.rows, block.weights / unit, self.threads)
        self.prices: Floats = np.zeros(k)
        self.labels: Labels | None = None
        self.mean_margins: Floats = np.zeros(k)
        """(k,) how much dearer the next cluster is to each cluster's rows, once the prices are settled."""
        self._sweeps = self._listings = self._next_listing = 0
        self._means: Floats | None = None
        self._candidates: CandidateLists
        self._settled: CandidateLists | None = None

    def sweep(self, source: Source, centres: Floats) -> Totals:
        if self._sweeps == self._next_listing:
            keeps = self._sweeps and self._prices_reach_far()
            former = self._candidates.cheapest(self.prices, _KEPT) if keeps else self.labels
            self._candidates = self.finder.find(centres, self.prices, former)
            self._listings += 1
            self._next_listing += self._listings
        else:
            self._candidates = self.finder.measured(self._candidates.clusters, centres)
        if self.labels is not None:
            strength = 1 + (_FIRST_CHARGE - 1) * max(1 - self._sweeps / _CHARGED_SWEEPS, 0)
            loads = loads_of(self.labels, self.finder.weights, self.k)
            _charge_own(self._candidates, self.labels, loads / strength)
        market = Market(self._candidates, self.prices, self.bounds, self.threads)
        if self.labels is not None:
            market.stem_floods(self.labels)
        market.solve_roughly()
        self.prices, self.labels, self._sweeps = market.prices, market.labels, self._sweeps + 1
        return self.block.totals(centres, self.labels)

    def _prices_reach_far(self) -> bool:
        """In few columns, or where they must carry rows across a gap."""
        return self.block.d < _FEW_COLUMNS or bool(np.ptp(self.prices) > self._candidates.costs[:, 0].mean())

    def resume(self, source: Source, last: Iteration) -> Floats:
        """Past the means, by a share of their last move (Nesterov 1983)."""
        before, self._means = self._means, last.moved
        return last.moved if before is None else source.extrapolated(before, last.moved, _MOMENTUM)

    def settle(self, centres: Floats) -> bool:
        """Solve the prices for fixed centres. Returns whether they met the bounds already.

        The solution can make a cluster cheapest for rows that did not list it. So each call keeps the best of
        the last call's candidates, and calls in turn converge (column generation).
        """
        former = self._settled.cheapest(self.prices, NEAREST + 2) if self._settled else self.labels
        self._listings += 1
        self._settled = self.finder.find(centres, self.prices, former, self._listings)
        market = Market(self._settled, self.prices, self.bounds, self.threads)
        if not (was_met := market.imbalance == 0):
            if former is not None:
                market.stem_floods(former.reshape(self.block.n, -1)[:, 0].copy())
            market.solve()
        self.prices, counts = market.prices, np.bincount(market.labels, minlength=self.k)
        self.mean_margins = loads_of(market.labels, market.margins, self.k) / np.maximum(counts, 1)
        return was_met


@kernel
def _charge_own(candidates: CandidateLists, labels: Labels, loads: Floats) -> None:
    """A row has pulled its own centre towards it, and would pull another. Its cost at home is raised by as
    much, as in Hartigan's algorithm, so that rows do not stick where they are."""
    for i, home in enumerate(labels):
        share = min(candidates.weights[i] / loads[home], 0.25) if loads[home] else 0.0
        for place in range(candidates.clusters.shape[1]):
            candidates.costs[i, place] *= (
                (1 + share) / (1 - share) if candidates.clusters[i, place] == home else 1.0
            )
