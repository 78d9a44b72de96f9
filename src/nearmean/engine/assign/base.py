"""What every dense assigner has."""

from abc import ABC, abstractmethod
from functools import partial

import numpy as np

from nearmean.engine.assign.screen import load_centres, screen_for
from nearmean.engine.assign.tiles import CENTRE_BATCH, tile_scratch_for
from nearmean.engine.kernels.arrays import Floats, Labels, padded_range
from nearmean.engine.kernels.rows import Rows
from nearmean.engine.kernels.threads import per_thread

ROW_WORK, PAIR_WORK = 300, 8
"""The cost of handling a row, and a pair of row and centre, beside their cells. In multiply-adds."""


def brute_force_work(d: int, k: int) -> float:
    """What one row costs against every centre."""
    return ROW_WORK + 16 * d + k * (d + PAIR_WORK)


class Assigner(ABC):
    """Finds the nearest of k centres for fixed rows, again and again. It may remember the last call."""

    def __init__(self, rows: Rows, k: int, threads: int) -> None:
        self.rows, self.k, self.threads = rows, k, threads
        self.screen = screen_for(rows, k)
        self.labels: Labels = np.zeros(rows.n, np.int32)
        self.all_centres = padded_range(k, CENTRE_BATCH)
        self.pairs = 0
        """How many distances the last call computed."""
        self._tile_scratch = per_thread(partial(tile_scratch_for, rows.d, k))

    def __call__(self, centres: Floats) -> Labels:
        """The labels. The next call writes over them."""
        load_centres(self.screen, centres)
        self.pairs = self._assign()
        return self.labels

    @abstractmethod
    def _assign(self) -> int:
        """Bring the labels up to date with the screen, and count the distances computed."""
