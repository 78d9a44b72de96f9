"""A lower bound on the SSE of every partition, from the linear relaxation of De Rosa and Khajavirad 2022,
"The ratio-cut polytope and K-means clustering", by cutting planes as in De Rosa, Khajavirad and Wang 2024,
"On the power of linear programming for K-means clustering".

A partition is the symmetric matrix Z that has 1 / size for two rows of one cluster, and else 0. Its SSE is
the sum of Z_ij d²_ij over i < j. Z's rows add up to 1 and its trace is k. For any row i and set S of other
rows, the sum of Z_ij over S is at most Z_ii plus the sum of Z_jl over the pairs in S: that is a cut.

With weights w, a size is a total weight, a pair costs w_i w_j d²_ij, and the rows and the trace are summed
with the weights. The cuts hold as they are.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from nearmean.engine.kernels.arrays import Floats, Indices

Singles = NDArray[np.float32]
_LARGEST_SET, _CUTS_PER_ROW, _IDLE_ROUNDS = 4, 30, 3
_FIRST_STEPS, _MOST_STEPS = 15, 200
"""Short rounds find the right cuts soonest: on iris they halve the work of rounds that start at 40 steps."""
_SLACK = 1e-6
_DEAREST = 1e12
"""Costs are capped to fit single precision. A lower cost only lowers the bound."""
_STEP_OVERHEAD = 12_000
"""What the calls of one step cost, in entries of the matrix."""


def lower_bound(
    points: Floats,
    weights: Floats,
    labels: Indices,
    k: int,
    sse: float,
    tolerance: float,
    budget: float,
    report: Callable[[float], None],
) -> float:
    """Raise the bound until it is within `tolerance` of the `sse` of the best known `labels`, or `budget`
    matrix entries have been multiplied. `report` is told the share of the budget that is spent."""
    unit = sse / len(points)
    # The programme's weights must be exact in single precision. Lower weights only lower every SSE.
    mean = float(weights.mean())
    singles = (weights / mean).astype(np.float32)
    singles = np.where(singles * np.float64(mean) > weights, np.nextafter(singles, np.float32(0)), singles)
    costs = squareform(pdist(points, "sqeuclidean")) * np.outer(singles.astype(np.float64), singles)
    programme = _Programme(costs * (mean / unit), singles, labels, k)
    best, rounds = 0.0, 0
    while True:
        rounds += 1
        programme.advance(min(_FIRST_STEPS + rounds, _MOST_STEPS))
        best = max(best, unit * programme.bound(points.shape[1]))
        if best >= sse * (1 - tolerance) or programme.work >= budget:
            return best
        report(programme.work / budget)
        programme.renew_cuts()


class _Programme:
    """Minimise `costs @ x` for x ≥ 0, the upper triangle of Z. The matrix has equations, then cuts."""

    def __init__(self, squares: Floats, weights: Singles, labels: Indices, k: int) -> None:
        self.n, self.k, self.weights = len(labels), k, weights
        upper = np.triu_indices(self.n)
        self.places = np.zeros((self.n, self.n), np.int32)
        self.places[upper] = self.places.T[upper] = np.arange(len(upper[0]))
        self.costs = np.minimum(squares[upper], _DEAREST)
        self.x = ((labels[:, None] == labels) / np.bincount(labels, weights)[labels])[upper].astype(
            np.float32
        )
        self.y = np.zeros(self.n + 1, np.float32)
        self.cuts = np.zeros((0, min(self.k, _LARGEST_SET) + 1), np.intp)
        """Each is its row i, then the rows of S in descending order, padded with -1."""
        self.idle = np.zeros(0, np.intp)
        self.balance = self.n / self.k
        self.work = 0.0
        self._assemble()

    def _assemble(self) -> None:
        n, cuts, places = self.n, self.cuts, self.places
        lines = np.arange(len(cuts)) + n + 1
        terms: list[tuple[Indices, Indices, Singles | int]] = [
            (np.repeat(np.arange(n), n), places.ravel(), np.tile(self.weights, n)),
            (np.full(n, n), places.diagonal(), self.weights),
            (lines, places[cuts[:, 0], cuts[:, 0]], -1),
        ]
        for later in range(1, cuts.shape[1]):
            used = cuts[:, later] >= 0
            terms += [
                (lines[used], places[cuts[used, earlier], cuts[used, later]], -1 if earlier else 1)
                for earlier in range(later)
            ]
        rows, columns = (np.concatenate([term[at] for term in terms], dtype=np.int32) for at in (0, 1))
        signs = np.concatenate([np.full(len(line), sign, np.float32) for line, _, sign in terms])
        self.matrix: Any = sparse.csr_array((signs, (rows, columns)), (n + 1 + len(cuts), len(self.x)))
        self.sides = np.concatenate([np.ones(n), [self.k], np.zeros(len(cuts))])

    def advance(self, steps: int) -> None:
        """Two restarts, each of which rebalances the primal and dual step sizes as in Applegate et al. 2021,
        "Practical large-scale linear programming using primal-dual hybrid gradient"."""
        sizes = abs(self.matrix)
        across, down = sizes.sum(axis=1).astype(np.float64), sizes.sum(axis=0).astype(np.float64)
        for _ in range(2):
            x, y = self._iterated(1 / (down * self.balance), self.balance / across, steps)
            primal, dual = np.sqrt(down @ (x - self.x) ** 2), np.sqrt(across @ (y - self.y) ** 2)
            if primal > 0 and dual > 0:
                balance, usual = self.balance**0.7 * (dual / primal) ** 0.3, self.n / self.k
                self.balance = float(np.clip(balance, 0.05 * usual, 100 * usual))
            self.x, self.y = x, y
        self.work += 2 * steps * (self.matrix.nnz + _STEP_OVERHEAD)

    def _iterated(self, primal_step: Floats, dual_step: Floats, steps: int) -> tuple[Singles, Singles]:
        """Lu and Yang 2024, "Restarted Halpern PDHG for linear programming", with reflection."""
        matrix, first_cut = self.matrix, self.n + 1
        forward = (sparse.diags_array(dual_step) @ matrix).astype(np.float32)
        backward = (matrix @ sparse.diags_array(primal_step)).astype(np.float32).T
        costs, sides = (
            (primal_step * self.costs).astype(np.float32),
            (dual_step * self.sides).astype(np.float32),
        )
        x, y = self.x, self.y
        for step in range(steps):
            next_x = np.maximum(x - costs - backward @ y, 0)
            reflected = 2 * next_x - x
            next_y = y - sides + forward @ reflected
            np.maximum(next_y[first_cut:], 0, out=next_y[first_cut:])
            anchor = 1 / (step + 2)
            x = (1 - anchor) * reflected + anchor * self.x
            y = (1 - anchor) * (2 * next_y - y) + anchor * self.y
        return next_x, next_y

    def bound(self, columns: int) -> float:
        """Weak duality, which holds for any y that is not negative on the cuts. Each row of Z adds up to 1,
        so it pays at least its least reduced cost.

        No sum here or in a distance has more than `terms` terms, so rounding moves it by less than `terms`
        times eps of its terms' magnitudes (Higham 2002, section 3.1). That much is taken off.
        """
        y, transposed = self.y.astype(np.float64), self.matrix.T.astype(np.float64)
        terms = len(y) + columns + 16
        rounding = terms * np.finfo(np.float64).eps
        reduced = self.costs + transposed @ y - rounding * (self.costs + abs(transposed) @ np.abs(y))
        halves = np.where(np.eye(self.n, dtype=bool), 1.0, 0.5)
        least = (reduced[self.places] * halves / self.weights).min(axis=1)
        return float(least.sum() - self.sides @ y - rounding * (np.abs(least).sum() + self.sides @ np.abs(y)))

    def renew_cuts(self) -> None:
        """Add the cuts that x breaks most, and retire those that have long been slack."""
        first_cut = self.n + 1
        prices = self.y[first_cut:]
        active = (prices > 0) | ((self.matrix @ self.x)[first_cut:] > -_SLACK)
        idle = np.where(active, 0, self.idle + 1)
        kept = idle < _IDLE_ROUNDS
        broken = self._broken_cuts()
        cuts = np.vstack([self.cuts[kept], broken])
        _, firsts = np.unique((cuts + 1) @ (self.n + 1) ** np.arange(cuts.shape[1])[::-1], return_index=True)
        self.cuts = cuts[firsts]
        self.idle = np.pad(idle[kept], (0, len(broken)))[firsts]
        self.y = np.concatenate([self.y[:first_cut], np.pad(prices[kept], (0, len(broken)))[firsts]])
        self._assemble()

    def _broken_cuts(self) -> Indices:
        """For each row i, grow a set greedily from each row j that shares a cluster with it."""
        shares, found = self.x[self.places], []
        barred = shares + np.diag(np.full(self.n, 9, np.float32))  # A row joins a set only once.
        for row, own in enumerate(shares):
            near = np.flatnonzero((own > _SLACK) & (np.arange(self.n) != row))
            if not len(near):
                continue
            among, each = barred[near][:, near], np.arange(len(near))
            gains, excess, sets = own[near] - among, own[near] - own[row], [near]
            for _ in range(2, self.cuts.shape[1]):
                best = gains.argmax(axis=1)
                gain = np.maximum(gains[each, best], 0)
                sets.append(np.where(gain > 0, near[best], -1))
                excess += gain
                gains -= among[best]
            worst = np.argsort(-excess, kind="stable")[
                : min(_CUTS_PER_ROW, np.count_nonzero(excess > _SLACK))
            ]
            members = -np.sort(-np.column_stack(sets)[worst], axis=1)
            found.append(np.column_stack([np.full(len(worst), row), members]))
            self.work += len(sets) * among.size + 2 * _STEP_OVERHEAD
        return np.vstack([self.cuts[:0], *found])
