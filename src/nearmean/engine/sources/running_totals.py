"""The clusters' totals over a pass, updated in place row by row (Welford 1962).

A block then costs what its rows cost. Totals of its own would cost k × d, however few its rows.
"""

import numpy as np

from nearmean.engine.jit import kernel
from nearmean.engine.jit.memory import OCTET, store
from nearmean.engine.kernels.arrays import Floats, Labels, round_up
from nearmean.engine.kernels.moves import Clusters, add_point, square_to_mean
from nearmean.engine.kernels.rows import Rows, octet, weight_of
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.totals import Totals


class RunningTotals:
    """For rows with no blank cell."""

    def __init__(self, centres: Floats, prior: float = 0.0) -> None:
        """Each cluster begins with the weight `prior` at its centre."""
        k, d = centres.shape
        padded = np.zeros((k, round_up(d, OCTET)))
        self._clusters = Clusters(padded, np.full(k, prior), np.zeros(k), np.zeros(k), False)
        self.centres, self.means = centres, padded[:, :d]
        self.means[:] = centres

    def add(self, block: DenseBlock, labels: Labels) -> None:
        """Each cluster belongs to one thread, which takes its rows in order."""
        k, width = self._clusters.means.shape

        def span(first: int, last: int) -> None:
            _add_rows(block.rows, labels, self._clusters, np.empty((1, width)), first, last)

        run_spans(span, k, block.n * (8 * width + 100) / k, block.settings.threads)

    def totals(self, cutoff: float = np.inf) -> Totals:
        weights = self._clusters.mass
        totals = Totals(
            np.ascontiguousarray(self.means), weights[:, None], weights, self._clusters.wcss, 0, cutoff
        )
        gaps = self.centres - self.means
        return totals._replace(cost=float(totals.wcss.sum() + np.einsum("ij,ij,i->", gaps, gaps, weights)))


@kernel
def _add_rows(rows: Rows, labels: Labels, clusters: Clusters, point: Floats, first: int, last: int) -> None:
    """Those of the clusters from first to last. `point`, (1, d), is scratch."""
    for i in range(rows.n):
        j, weight = labels[i], weight_of(rows, i)
        if first <= j < last and weight:
            for t in range(0, rows.d, OCTET):
                store(point, t, octet(rows, i, t))
            add_point(clusters, j, point, 0, weight, square_to_mean(clusters, j, point, 0))
