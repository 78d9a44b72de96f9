"""Running sums for each cluster, kept up from the rows that moved, by the rules of `sources/sums.py`."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nearmean.engine.gpu.grouping import Grouping, group_sums, grouping_of
from nearmean.engine.gpu.rows import DeviceRows, measured
from nearmean.engine.gpu.transfer import downloaded
from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.sources.sums import MOST_CANCELLATION, MOST_RESUMS

_COUNT, _WEIGHT, _SQUARES, _WEIGHT_REMOVED, _SQUARES_REMOVED = range(5)
_MOST_MOVED = 0.25
"""Past this share of the rows, it is quicker to sum them all."""


class Tally(NamedTuple):
    means: Tensor
    """(k, d). An empty cluster has its centre here."""
    weights: Floats
    wcss: Floats
    cost: float


class DeviceSums:
    def __init__(self, rows: DeviceRows, weights: Tensor | None, k: int) -> None:
        self.rows, self.weights, self.k = rows, weights, k
        self._summed_in: Tensor | None = None
        self._anchors, self._sums = rows.cells.new_zeros((2, k, rows.d), dtype=torch.float64)
        self._statistics = np.zeros((5, k))

    def tally(self, labels: Tensor, centres: Tensor) -> Tally:
        """The labels are kept, and must not be changed afterwards."""
        labels = labels if self.weights is None else torch.where(self.weights > 0, labels, -1)
        former, self._summed_in = self._summed_in, labels
        if former is None or len(moved := (labels != former).nonzero()[:, 0]) > _MOST_MOVED * len(labels):
            self._reset(labels, np.ones(self.k, bool), None)
        elif len(moved):
            self._move(moved, labels[moved], former[moved])
        for attempt in range(MOST_RESUMS):
            found, has_cancelled = self._finish(centres)
            if not has_cancelled.any():
                break
            self._reset(labels, has_cancelled, found.means if attempt else None)
        return found

    def _summed(self, grouping: Grouping) -> tuple[Tensor, Floats]:
        sums, squares, weights = group_sums(self.rows, self.weights, grouping, self._anchors)
        return sums, downloaded(torch.stack([grouping.edges.diff().double(), weights, squares]))

    def _reset(self, labels: Tensor, which: NDArray[np.bool_], anchors: Tensor | None) -> None:
        """Sum these clusters afresh, about the anchors or else about their first rows."""
        chosen = torch.tensor(np.append(which, False), device=labels.device)
        if which.all():
            grouping = grouping_of(labels, self.k)
        else:
            members = chosen[labels].nonzero()[:, 0]
            grouping = grouping_of(labels[members], self.k)
            grouping = grouping._replace(order=members[grouping.order])
        if anchors is None:
            anchors = measured(
                self.rows, grouping.order[grouping.edges[:-1].clamp(max=len(grouping.order) - 1)]
            )
        self._anchors = torch.where(chosen[:-1, None], anchors, self._anchors).contiguous()
        sums, statistics = self._summed(grouping)
        self._sums = torch.where(chosen[:-1, None], sums, self._sums)
        self._statistics[:, which] = np.pad(statistics[:, which], ((0, 2), (0, 0)))

    def _move(self, moved: Tensor, new: Tensor, old: Tensor) -> None:
        """The rows that enter cluster j are group j, and those that leave it group k + j."""
        k = self.k
        order, edges = grouping_of(torch.cat([new, torch.where(old < 0, old, old + k)]), 2 * k)
        sums, statistics = self._summed(Grouping(moved[order % len(moved)], edges))
        self._sums += sums[:k] - sums[k:]
        self._statistics[:_WEIGHT_REMOVED] += statistics[:, :k] - statistics[:, k:]
        self._statistics[_WEIGHT_REMOVED:] += statistics[_WEIGHT:, k:]

    def _finish(self, centres: Tensor) -> tuple[Tally, NDArray[np.bool_]]:
        """The tally, and which clusters' sums have cancelled."""
        count, weights, squares, weight_removed, squares_removed = self._statistics
        weights = np.where(count > 0, weights, 0)
        mass = centres.new_tensor(weights)[:, None]
        steps = torch.where(mass > 0, self._sums / mass, 0)
        means = torch.where(mass > 0, self._anchors + steps, centres)
        lengths = torch.stack([steps.norm(dim=1), (self._anchors - centres + steps).norm(dim=1)])
        explained, offsets = downloaded(lengths) ** 2 * weights
        wcss = np.where(count > 0, np.maximum(squares - explained, 0), 0)
        has_cancelled = (count > 0) & (
            (squares + squares_removed > MOST_CANCELLATION * wcss)
            | (weight_removed > MOST_CANCELLATION * weights)
        )
        return Tally(means, weights, wcss, float((wcss + offsets).sum())), has_cancelled
