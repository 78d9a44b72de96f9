"""The rows that seeding and search work on: all of a small table, or a sample of a large one."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices, Labels, squared_lengths
from nearmean.engine.seeding.plusplus import choose_centres
from nearmean.engine.seeding.sample import draw_evenly, draw_sample
from nearmean.engine.seeding.tiled import TiledPoints, tile_points
from nearmean.engine.sources.base import Source
from nearmean.engine.sources.block import Block
from nearmean.engine.sources.memory import Memory

_SKETCH_COLUMNS = 32
_WHOLE_COLUMNS, _WHOLE_CELLS = 64, 1_000_000


def is_wide(n: int, d: int) -> bool:
    """Too large to copy into tiles. Such rows are seeded on a sketch: their projection on a few
    directions."""
    return d > _WHOLE_COLUMNS and n * d > _WHOLE_CELLS


class WorkingSet:
    def __init__(self, block: Block, rng: np.random.Generator, places: Indices | None = None) -> None:
        self.block, self.rng = block, rng
        self.places = np.arange(block.n) if places is None else places
        """Where each row is in the source."""
        self.rows = Memory(block)
        self._filler: Floats | None = None

    @classmethod
    def of(
        cls, source: Source, size: int | None, k: int, rng: np.random.Generator, evenly: bool = False
    ) -> "WorkingSet":
        """A sample of about `size` rows; all rows if that is None. Unless `evenly`, far rows are favoured."""
        if size is None:
            assert source.held
            return cls(source.held, rng)
        if evenly:
            sample, places = draw_evenly(source, size, rng)
            return cls(sample, rng, places)
        centres = None
        if not source.settings.trim:  # the far rows would be trimmed anyway
            centres = cls.drawn(source, size // 8, rng).seed("k-means++", min(k, 16))
        return cls.drawn(source, size, rng, centres)

    @classmethod
    def drawn(
        cls, source: Source, size: int, rng: np.random.Generator, centres: Floats | None = None
    ) -> "WorkingSet":
        """A sample that favours the rows far from these centres."""
        sample, places = draw_sample(source, size, rng, centres)
        return cls(sample, rng, places)

    @property
    def on_host(self) -> "WorkingSet":
        """The same rows in main memory, where the swaps work."""
        return self

    @cached_property
    def tiling(self) -> tuple[TiledPoints, Indices]:
        """The points, and the row of the block behind each. Wide rows are first projected on a few
        directions."""
        block = self.block
        if is_wide(block.n, block.d):
            points = block.sketch(_SKETCH_COLUMNS, self.rng)
            return tile_points(points, block.weights, False)
        return tile_points(self._filled(np.arange(block.n)), block.weights, block.settings.cosine)

    def fill_blanks_from(self, centres: Floats) -> None:
        """From now on, fill a blank cell from its row's nearest centre, where it adds nothing to the SSE."""
        self._filler = centres
        self.__dict__.pop("tiling", None)

    def _filled(self, indices: Indices) -> Floats:
        rows = self.block.take(indices)
        if not self.block.settings.blanks:
            return rows
        if self._filler is None:
            X = self.block.take(np.arange(self.block.n))
            filler = np.nansum(X, axis=0) / np.maximum((X == X).sum(axis=0), 1)
        else:
            filler = self._filler[self.block.nearest(self._filler)[indices]]
        rows = np.where(np.isnan(rows), filler, rows)
        if self.block.settings.cosine:
            rows /= np.sqrt(np.maximum(squared_lengths(rows), 1e-300))[:, None]
        return rows

    def pick(
        self, method: str, k: int, trials: int | None = None, report: Callable[[int], None] | None = None
    ) -> Indices:
        """k rows to start from."""
        if method == "random":  # by weight, with no row twice (Efraimidis and Spirakis 2006)
            with np.errstate(divide="ignore"):
                keys = self.rng.standard_exponential(self.block.n) / self.block.weights
            return np.resize(np.argsort(keys)[: min(k, np.count_nonzero(self.block.weights))], k)
        return self.spread(k, method == "farthest", trials, report)

    def spread(
        self, k: int, farthest: bool, trials: int | None, report: Callable[[int], None] | None
    ) -> Indices:
        tiled, rows = self.tiling
        return rows[
            choose_centres(
                tiled,
                k,
                self.rng,
                farthest=farthest,
                trials=trials,
                trim=self.block.settings.trim,
                threads=self.block.settings.threads,
                report=report,
            )
        ]

    def seed(self, method: str, k: int, report: Callable[[int], None] | None = None) -> Floats:
        if method == "range":
            low, high = self._range()
            centres: Floats = self.rng.uniform(low, high, (k, self.block.d))
        else:
            centres = self._filled(self.pick(method, k, report=report))
        return self.rows.admissible(centres, centres)

    def _range(self) -> tuple[Floats, Floats]:
        counted = np.flatnonzero(self.block.weights)
        parts = (
            self._filled(part)
            for part in np.array_split(
                counted, 1 + min(len(counted) - 1, len(counted) * self.block.d // 2**22)
            )
        )
        lows, highs = zip(*((part.min(axis=0), part.max(axis=0)) for part in parts), strict=True)
        return np.min(lows, axis=0), np.max(highs, axis=0)

    def centres_of(self, point_labels: Labels, fallback: Floats) -> Floats:
        """The centres, in the rows' own space, of a partition of the tiled points. Label k is trimmed."""
        labels = np.full(self.block.n, -1, np.int32)
        labels[self.tiling[1]] = np.where(point_labels < len(fallback), point_labels, -1)
        return self.rows.admissible(self.block.means(fallback, labels), fallback)
