"""A partition on the GPU, in float16. Every row is tried in every cluster, and all move at once."""

import numpy as np
import torch
from torch import Tensor

from nearmean.engine.gpu.bisecting import bisect
from nearmean.engine.gpu.block import DeviceBlock
from nearmean.engine.gpu.distances import all_squares
from nearmean.engine.gpu.halves import HalfFrame, centre_halves, tiling_for
from nearmean.engine.gpu.offers import best_offers
from nearmean.engine.gpu.rows import device_rows, measured
from nearmean.engine.gpu.sums import DeviceSums
from nearmean.engine.gpu.transfer import downloaded
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.search.split_merge.partition import MOST_ROUNDING, Partition

_SCORE_ERROR = 2.0**-20
"""About what share of a row's squared length its scores are off by."""


class DevicePartition(Partition):
    labels: Tensor

    def __init__(self, block: DeviceBlock) -> None:
        super().__init__(block.settings.cosine)
        assigner = block.assigner(measured(block.rows, slice(1)))
        self.halves, self._scale = assigner.halves, float(assigner.frame.scale)
        self.rows, given = device_rows(self.halves.cells[:, : block.d]), block.device_weights
        self._frame = HalfFrame(
            torch.zeros_like(assigner.frame.origin), torch.ones_like(assigner.frame.scale)
        )
        self._unit = self._scale**2 if self.spherical else 1.0
        self.labels, self.weights = self.rows.cells.new_zeros(block.n, dtype=torch.int32), None
        noise = self.halves.errors.double().square() + self.halves.squares * _SCORE_ERROR
        if given is not None:
            self.labels[given == 0] = -1
            self.weights = given / given[given > 0].mean()
            noise = torch.where(given > 0, noise * self.weights, 0)
        self._noise = float(noise.sum()) / self._unit

    def admit_rows(self, rows: float) -> bool:
        return bool(self._noise <= MOST_ROUNDING * self.wcss.sum())

    def restore(self, labels: Tensor, k: int) -> None:
        self.k, self._sums = k, DeviceSums(self.rows, self.weights, k)
        self._means = self._frame.origin.expand(k, -1)
        self._recount(labels)

    def _recount(self, labels: Tensor) -> None:
        self._means, self.mass, wcss, _ = self._sums.tally(labels, self._means)
        self.labels, self.wcss = labels, wcss / self._unit

    def save(self) -> Tensor:
        return self.labels

    def renumber(self, numbers: Labels, k: int, among: Tensor | None = None) -> None:
        labels = self.labels.new_tensor(np.append(numbers, -1))[self.labels]
        self.restore(labels if among is None else torch.where(among, labels, self.labels), k)

    def bisect(self, steps: int, rng: np.random.Generator) -> tuple[Floats, Tensor]:
        gains, sides = bisect(
            self.rows, self.weights, self.labels, self._means, steps, int(rng.integers(2**63))
        )
        return downloaded(gains) / self._unit, sides

    def improve(self, sweeps: int, neighbours: int) -> None:
        tiling = tiling_for(self.halves, self.k)
        for _ in range(sweeps):
            former, centres = self.labels, centre_halves(self._means, self._frame, tiling)
            lengths = (
                np.sqrt(np.maximum(1 - self.wcss / self.mass, 1e-12)) if self.spherical else np.ones(self.k)
            )
            terms = np.array([self.mass, 1 / lengths, -((lengths - 1) ** 2) / lengths * self._unit])
            self._recount(
                best_offers(
                    self.halves, self.weights, former, centres, centres.squares.new_tensor(terms), tiling
                )
            )
            while not self.mass.all():  # all rows of a cluster left it at once, so they go back
                deserted = torch.tensor(np.append(self.mass == 0, False), device=former.device)
                self._recount(torch.where(deserted[former], former, self.labels))

    def merge_partners(self) -> tuple[Labels, Floats]:
        mass, found = self._means.new_tensor(self.mass), []
        for span, squares in all_squares(device_rows(self._means), self._means):
            costs = squares * mass / (mass + mass[span, None])
            costs.diagonal(span.start).fill_(np.inf)
            partners = costs.argmin(dim=1, keepdim=True)
            found.append((partners[:, 0], squares.gather(1, partners)[:, 0]))
        partners, gaps = (downloaded(torch.cat(parts)) for parts in zip(*found, strict=True))
        return partners, gaps / self._unit
