"""A price for each cluster, which is added to its squared distances, so that the cheapest cluster of each row
keeps every load (total weight) within bounds.

The prices are the duals of the bounds: positive only for a cluster at the upper one, and negative only at the
lower. Steps like an auction's do most of the work, and `paths.py` the rest.
"""

import math
from functools import partial

import numpy as np

from nearmean.engine.jit import inline, kernel
from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.engine.kernels.threads import run_spans
from nearmean.engine.sizes.candidates import CandidateLists
from nearmean.engine.sizes.paths import Bounds, meet_bounds, quotas_for

_LEAST_ROUNDS, _MOST_ROUNDS, _SLOW = 2, 12, 0.7
"""Rounds of steps go on while each leaves less than this share of the imbalance."""
_FLOOD = 4
"""A cluster with so many full loads has a stale price."""
_ROUGH_SHARE = 0.01
"""A rough solution may leave this share of the weight outside the bounds."""
_PATHS_PER_CLUSTER, _LEAST_THINNED_ROWS = 2, 32
"""Rows are thinned until so many paths will do, but keep so many for each cluster."""
_OPTIMAL_SLACK = 0.1
_CENTRING_STEPS = 24


class Market:
    """Each row is in its cheapest cluster at the present prices."""

    labels: Labels
    margins: Floats
    """(n,) how much dearer each row's next cluster is. Paths do not keep these up."""
    loads: Floats

    def __init__(
        self,
        candidates: CandidateLists,
        prices: Floats,
        bounds: Bounds,
        threads: int,
        loads: Floats | None = None,
    ) -> None:
        """`loads` are those at these prices, where the candidates are not all rows."""
        self.candidates, self.bounds, self.threads = candidates, bounds, threads
        self._unlisted: Floats = np.zeros(len(prices))
        self._choose(prices.copy())
        if loads is not None:
            self._unlisted, self.loads = loads - self.loads, loads.copy()

    def _choose(self, prices: Floats) -> None:
        n, m = self.candidates.clusters.shape
        self.prices, self.labels, self.margins = prices, np.empty(n, np.int32), np.empty(n)
        run_spans(
            partial(_choose, self.candidates, prices, self.labels, self.margins), n, 16 * m, self.threads
        )
        self.loads = self._unlisted + loads_of(self.labels, self.candidates.weights, len(prices))

    @property
    def imbalance(self) -> float:
        """The weight by which the loads are outside the bounds."""
        return float(np.abs(self.loads - self.loads.clip(self.bounds.low, self.bounds.high)).sum())

    def stem_floods(self, homes: Labels) -> None:
        """A far centre that has moved can take most rows at its old price. Steps would then lower the prices
        of the clusters that it emptied, which were right. So raise each price until it draws no more than a
        full load from `homes`, the rows' former clusters, which are among their candidates."""
        if self.loads.max() > _FLOOD * self.bounds.high:
            k, size = len(self.prices), math.ceil(self.bounds.high)
            gaps, starts = np.zeros(k), np.arange(k + 1) * size
            _find_moves(
                self.candidates, homes, self.prices, -1, starts, np.zeros(k * size), gaps, np.zeros(k)
            )
            self._choose(self.prices - gaps)

    def solve_roughly(self, enough: float | None = None) -> None:
        """Until the imbalance is small enough, or stops falling."""
        k = len(self.prices)
        enough = max(_ROUGH_SHARE * self.loads.sum(), k) if enough is None else enough
        for done in range(1, _MOST_ROUNDS + 1):
            before = self.imbalance
            self._step(1)
            self._step(-1)
            if done >= _LEAST_ROUNDS and not enough < self.imbalance < _SLOW * before:
                break
        # Steps are slow to carry weight far, or across a gap. Paths on every so many rows do that.
        while (before := self.imbalance) > enough:
            stride = max(int(min(before / _PATHS_PER_CLUSTER, len(self.labels) / _LEAST_THINNED_ROWS) / k), 1)
            thinned = self.candidates.take(slice(None, None, stride))
            # With less slack than half of it, a heavy row would go to and fro, and use up the paths.
            bounds = Bounds(self.bounds.low / stride, self.bounds.high / stride, thinned.weights.max() / 2)
            former, prices = self.prices, self.prices.copy()
            meet_bounds(
                thinned, self.labels[::stride].copy(), self.loads / stride, prices, bounds, is_optimal=True
            )
            self._choose(prices)
            if self.imbalance > before:
                self._choose(former)
            if stride == 1 or self.imbalance > _SLOW * before:
                break

    def solve(self) -> None:
        """Meet the bounds as nearly as the candidates allow, at prices where no row ties."""
        if self.imbalance > (enough := 2 * _PATHS_PER_CLUSTER * len(self.prices)):
            self.solve_roughly(enough)
        # First come near the optimum, whose last rows cost most and may not fit. Then meet the bounds.
        slack = max(_OPTIMAL_SLACK * (self.bounds.high - self.bounds.low), self.candidates.weights.max())
        for bounds, is_optimal in ((self.bounds._replace(slack=slack), True), (self.bounds, False)):
            meet_bounds(self.candidates, self.labels, self.loads, self.prices, bounds, is_optimal)
        labels = self.labels
        self._choose(self.prices)
        # Prices now move by no more than `room`, so only the rows within twice that can change sides.
        place = min(4 * len(self.prices), len(labels) - 1)
        room = np.partition(self.margins, place)[place] / 2 or self.margins.mean() / len(labels)
        near = np.flatnonzero((self.margins <= 2 * room) & (self.candidates.weights > 0))
        close = self.candidates.take(near)
        _centre(close, labels[near], room, self.prices, np.zeros((3, len(self.prices))))
        self._choose(self.prices)

    def _step(self, sign: int) -> None:
        """Raise the prices of all clusters above their quota if `sign` is 1, or lower those below it if -1.

        Each moves just so far that it would meet its quota if it moved alone, as in an auction (Bertsekas
        1988). The others' moves only take some of that back, so no cluster overshoots.
        """
        prices, k, weights = self.prices, len(self.prices), self.candidates.weights
        surplus = sign * (self.loads - quotas_for(self.loads, prices, self.bounds))
        wanted = np.rint(surplus).clip(0, len(weights)).astype(np.int64)
        if not wanted.any():
            return
        starts = np.append(0, np.cumsum(wanted + (wanted > 0)))
        heaps, tops, moves = np.full(starts[-1], np.inf), np.where(wanted > 0, np.inf, -np.inf), np.zeros(k)
        _find_moves(self.candidates, self.labels, prices, sign, starts, heaps, tops, moves)
        # At 0 a cluster's quota changes, so its price stops there.
        self._choose(prices + sign * np.where(sign * prices < 0, np.minimum(moves, np.abs(prices)), moves))


def loads_of(labels: Labels, weights: Floats, k: int) -> Floats:
    loads = np.zeros(k)
    _add_up(labels, weights, loads)
    return loads


@kernel
def _choose(
    candidates: CandidateLists, prices: Floats, labels: Labels, margins: Floats, start: int, stop: int
) -> None:
    for i in range(np.uintp(start), np.uintp(stop)):
        best, second, label = np.inf, np.inf, candidates.clusters[i, 0]
        for place in range(np.uintp(candidates.clusters.shape[1])):
            j = candidates.clusters[i, place]
            cost = candidates.costs[i, place] + prices[np.uint32(j)]
            label = j if cost < best else label
            best, second = min(cost, best), min(max(cost, best), second)
        labels[i], margins[i] = label, second - best


@kernel
def _add_up(labels: Labels, values: Floats, sums: Floats) -> None:
    for i in range(len(labels)):
        sums[np.uint32(labels[i])] += values[i]


@kernel
def _centre(candidates: CandidateLists, labels: Labels, room: float, prices: Floats, zeros: Floats) -> None:
    """Paths leave some rows tied. Move each price towards the middle of the range in which its cluster
    neither loses nor wins a row, until every row prefers its label strictly."""
    ups, downs, moved = zeros[0], zeros[1], zeros[2]
    for _ in range(_CENTRING_STEPS):
        for j in range(len(prices)):
            ups[j], downs[j] = room - moved[j], room + moved[j]
        for i, home in enumerate(labels):
            own = candidates.cost_of(i, home) + prices[home]
            for place, j in enumerate(candidates.clusters[i]):
                if j != home:
                    slack = max(candidates.costs[i, place] + prices[j] - own, 0.0)
                    ups[home], downs[j] = min(ups[home], slack), min(downs[j], slack)
        for j in range(len(prices)):
            moved[j] += (ups[j] - downs[j]) / 3
            prices[j] += (ups[j] - downs[j]) / 3


@inline
def _keep_least(heaps: Floats, first: int, size: int, value: float) -> float:
    """Put a value in place of a heap's greatest, and return the new greatest."""
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += child + 1 < size and heaps[first + child + 1] > heaps[first + child]
        if heaps[first + child] <= value:
            break
        heaps[first + place], place = heaps[first + child], child
    heaps[first + place] = value
    greatest: float = heaps[first]
    return greatest


@kernel
def _find_moves(
    candidates: CandidateLists,
    labels: Labels,
    prices: Floats,
    sign: int,
    starts: Indices,
    heaps: Floats,
    tops: Floats,
    moves: Floats,
) -> None:
    """Each cluster's heap keeps the least price moves at which a row would leave or join it, one more than
    it needs. Its move lies between the last two."""
    clusters, costs = candidates.clusters, candidates.costs
    for i in range(np.uintp(len(labels))):
        home = np.uint32(labels[i])
        if (sign > 0 and tops[home] < 0) or not candidates.weights[i]:
            continue
        own, margin = candidates.cost_of(int(i), int(home)) + prices[home], np.inf
        for place in range(np.uintp(clusters.shape[1])):
            j = np.uint32(clusters[i, place])
            gap = costs[i, place] + prices[j] - own if j != home else np.inf
            margin = min(margin, gap)
            if sign < 0 and gap < tops[j]:
                tops[j] = _keep_least(heaps, starts[j], starts[j + 1] - starts[j], gap)
        if sign > 0 and margin < tops[home]:
            tops[home] = _keep_least(heaps, starts[home], starts[home + 1] - starts[home], margin)
    _settle_moves(starts, heaps, tops, moves)


@inline
def _settle_moves(starts: Indices, heaps: Floats, tops: Floats, moves: Floats) -> None:
    for j in range(len(moves)):
        if tops[j] == np.inf:  # too few rows could move: it goes as far as they need on average
            found = 0
            for value in heaps[starts[j] : starts[j + 1]]:
                if value < np.inf:
                    moves[j], found = moves[j] + value, found + 1
            moves[j] /= max(found, 1)
        elif tops[j] >= 0:
            moves[j] = (tops[j] + _keep_least(heaps, starts[j], starts[j + 1] - starts[j], 0.0)) / 2
