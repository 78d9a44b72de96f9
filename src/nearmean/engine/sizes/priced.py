"""Each row's nearest centre when every cluster has a price that is added to its squared distance."""

import numpy as np

from nearmean.engine.assign.base import Assigner, brute_force_work
from nearmean.engine.assign.screen import Screen
from nearmean.engine.assign.tiles import WIDTH, TileScratch, assign_tile
from nearmean.engine.jit import kernel
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.rows import Rows, squared_distance
from nearmean.engine.kernels.threads import run_spans


class Priced(Assigner):
    def __init__(self, rows: Rows, k: int, threads: int) -> None:
        super().__init__(rows, k, threads)
        self.prices: Floats = np.zeros(k)
        self.margins = np.empty(rows.n)
        """(n,) a lower bound on how much dearer each row's next best cluster is."""

    def _assign(self) -> int:
        rows, screen, prices = self.rows, self.screen, self.prices - self.prices.min()
        screen.lines[:-1, 0] += np.minimum(prices * screen.scale[0] * screen.scale[0], 1e30)

        def span(start: int, stop: int) -> None:
            listed = np.arange(start, stop, dtype=np.int32)
            _assign_listed(
                rows,
                screen,
                prices,
                listed,
                self.all_centres,
                self._tile_scratch(),
                self.labels,
                self.margins,
            )

        run_spans(span, rows.n, brute_force_work(rows.d, self.k), self.threads)
        return rows.n * self.k


@kernel
def _assign_listed(
    rows: Rows,
    screen: Screen,
    prices: Floats,
    listed: Labels,
    all_centres: Labels,
    scratch: TileScratch,
    labels: Labels,
    margins: Floats,
) -> None:
    unit = 1 / screen.scale[0]
    for first in range(0, len(listed), WIDTH):
        for lane in range(assign_tile(rows, screen, listed, first, all_centres, scratch)):
            i = listed[first + lane]
            labels[i], margins[i] = (
                scratch.winners[lane],
                (scratch.margins[lane] * unit) * (scratch.bound_sums[lane] * unit),
            )
            if not margins[i] > 0:  # the tile settled a near tie without the prices
                best = second = np.inf
                for j in range(len(prices)):
                    cost = squared_distance(rows, i, screen.centres, j) + prices[j]
                    labels[i] = j if cost < best else labels[i]
                    best, second = min(cost, best), min(max(cost, best), second)
                margins[i] = second - best
