"""A block of dense rows on the GPU. Whatever it gives for each row is a tensor, and stays there."""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nearmean.engine.gpu.assign import DeviceAssigner
from nearmean.engine.gpu.distances import all_squares, nearest_n
from nearmean.engine.gpu.rows import device_rows, measured, pair_distances, squared_lengths
from nearmean.engine.gpu.sums import DeviceSums
from nearmean.engine.gpu.transfer import downloaded, mirrored, original
from nearmean.engine.kernels.arrays import Floats, Indices
from nearmean.engine.sources.block import LONGEST, SHORTEST, Block, BlockSettings, FarthestRows, is_beyond
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.totals import Totals


class DeviceBlock(Block):
    def __init__(
        self,
        X: Tensor,
        weights: Floats | None,
        settings: BlockSettings,
        first: int = 0,
        checked: bool = False,
    ) -> None:
        super().__init__(X, weights, settings, first)
        self.device, self.rows = str(X.device), device_rows(X)
        self.tables_on = self.device
        """Where an answer with many columns is put together."""
        if settings.cosine or (X.is_floating_point() and not checked):
            self._check(squared_lengths(self.rows))
        self._assigner: DeviceAssigner | None = None
        self._sums: DeviceSums | None = None

    def _check(self, lengths: Tensor) -> None:
        if not float(lengths.max()) <= LONGEST**2:
            row = int((~(lengths <= LONGEST**2)).nonzero()[0])
            self._refuse_cells(row, row + 1)
        if self.settings.cosine:
            if len(short := (lengths < SHORTEST**2).nonzero()[:, 0]):
                self._exclude_zero_rows(downloaded(short))
                lengths[short] = np.inf
            self.rows = self.rows._replace(scales=lengths.sqrt_().reciprocal_())

    @cached_property
    def device_weights(self) -> Tensor | None:
        return original(self.given_weights, self.device) if len(self.given_weights) else None

    def on_host(self, settings: BlockSettings) -> DenseBlock:
        return DenseBlock(downloaded(self.X), self.given_weights, settings, checked=True)

    def assigner(self, centres: Tensor) -> DeviceAssigner:
        self._assigner = self._assigner or DeviceAssigner(self.rows, centres)
        return self._assigner

    def _held(self, centres: Floats) -> Tensor:
        return self.settings.centre_cache.of(original, centres, self.device)

    def forget(self) -> None:
        super().forget()
        self._assigner = self._sums = None

    def _assign(self, centres: Floats) -> Tensor:
        held = self._held(centres)
        return self.assigner(held)(held)

    def labels(self, centres: Floats, cutoff: float) -> Tensor:
        labels = self.nearest(centres)
        if cutoff < np.inf:
            labels = torch.where(is_beyond(self.distances(centres), cutoff), -1, labels)
        return labels if self._zero_rows is None else torch.where(self.rows.scales == 0, -1, labels)

    def distances_to(self, centres: Floats, labels: Tensor) -> Tensor:
        return pair_distances(self.rows, None, self._held(centres), labels)

    def _untrimmed_squares(self, centres: Floats, cutoff: float) -> Tensor:
        return torch.where(is_beyond(self.distances(centres), cutoff), 0, self.distances(centres))

    def error(self, centres: Floats, cutoff: float) -> float:
        squares = self._untrimmed_squares(centres, cutoff)
        return float((squares if self.device_weights is None else squares * self.device_weights).sum())

    def totals(self, centres: Floats, labels: Any, cutoff: float = np.inf) -> Totals:
        if self._sums is None or self._sums.k != len(centres):
            self._sums = DeviceSums(self.rows, self.device_weights, len(centres))
        labels = torch.as_tensor(labels, device=self.device)
        means, weights, wcss, cost = self._sums.tally(labels, self._held(centres))
        return Totals(mirrored(means), weights[:, None], weights, wcss, cost, cutoff)

    def farthest(self, centres: Floats, cutoff: float, count: int) -> FarthestRows:
        distances = self._untrimmed_squares(centres, cutoff)
        distances = distances if self.device_weights is None else distances * (self.device_weights > 0)
        least = distances.topk(min(count, self.n), sorted=False).values.min()
        far = ((distances >= least) & (distances > 0)).nonzero()[:, 0]
        far = far[distances[far].argsort(descending=True, stable=True)[:count]]
        places, labels = downloaded(far), downloaded(self.nearest(centres)[far])
        return FarthestRows(
            downloaded(distances[far]), self.take(places), self.weights[places], labels, places
        )

    def cells(self, rows: Indices) -> Tensor:
        return self.X[torch.tensor(rows, device=self.device)]

    def take(self, indices: Indices) -> Floats:
        rows: Floats = downloaded(measured(self.rows, torch.tensor(indices, device=self.device)))
        return rows

    def twin(self, weighted: bool = True) -> "DeviceBlock":
        weights = self.given_weights if weighted else None
        return DeviceBlock(self.X, weights, self.settings, self.first, checked=True)

    def extent(self) -> float:
        return max(abs(float(end)) for end in self.X.aminmax())

    def _table(self, columns: int, dtype: torch.dtype) -> Tensor:
        return torch.empty((self.n, columns), dtype=dtype, device=self.tables_on)

    def all_distances(self, centres: Floats) -> Tensor:
        out = self._table(len(centres), torch.float64 if self.dtype is np.float64 else torch.float32)
        for span, squares in all_squares(self.rows, self._held(centres)):
            out[span] = squares.sqrt_().to(out.dtype)
        return out

    def nearest_n(self, centres: Floats, count: int) -> tuple[Tensor, Tensor]:
        indices, squares = self._table(count, torch.int32), self._table(count, torch.float64)
        for span, *found in nearest_n(self.rows, self._held(centres), count):
            indices[span], squares[span] = found
        return indices, squares

    def sketch(self, width: int, rng: np.random.Generator) -> Floats:
        return self.on_host(self.settings).sketch(width, rng)

    def _nonzero(self, rows: slice | Indices) -> tuple[Indices, Indices, Floats]:
        cells = self.X[rows].double()
        down, across = cells.nonzero().T
        return downloaded(down), downloaded(across), downloaded(cells[down, across])
