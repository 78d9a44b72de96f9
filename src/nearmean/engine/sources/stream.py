"""Rows that are not held in memory, but read block by block for each pass: a memory map, a scan or Dask."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from nearmean.engine.assign.centre_cache import CentreCache, Form
from nearmean.engine.kernels.arrays import Floats, Labels, round_up
from nearmean.engine.kernels.dtypes import precision_of, readable
from nearmean.engine.sources.base import Answer, Source, weight_and_count_of
from nearmean.engine.sources.block import Block, BlockSettings
from nearmean.engine.sources.dense import DenseBlock
from nearmean.engine.sources.reading.reader import Reader, naming
from nearmean.engine.sources.reservoir import Draw, Reservoir
from nearmean.engine.sources.running_totals import RunningTotals
from nearmean.engine.sources.totals import Totals

_PLENTY_ROWS, _PLENTY_CLUSTER_ROWS = 30_000, 512
"""No stage gains from a larger sample."""
_LEAST_ROWS, _LEAST_CLUSTER_ROWS = 12_000, 32
_LEAST_STRICT_ROWS, _LEAST_STRICT_CLUSTER_ROWS = 256, 4
"""A sample is at least this large, whatever the budget: the second pair under a budget that the user set."""
_USABLE_SHARE = 0.9
_COMPILER_BYTES, _MOST_COMPILER_SHARE = 14 * 2**20, 0.3
"""A first fit compiles some kernels while it holds the sample and its codes."""
_FLOAT16_COLUMNS = 16
"""In fewer columns the cells are a small part of a row's memory, and their last digits matter more."""
_BATCH_CLUSTER_ROWS = 2
"""Running means become the centres after so many rows for each cluster, which then dwarf encoding them."""
_SUMMED_CLUSTER_ROWS = 32
"""A block with more rows than this for each cluster is worth sums of its own."""


class Stream(Source):
    """`n` is 0 until a pass has counted the rows, if their number was not known."""

    def __init__(self, X: Any, weights: Any, settings: BlockSettings, memory: int, is_strict: bool) -> None:
        # Bounds and trees pay only when they are kept from sweep to sweep.
        shape = known_rows(X) or 0, X.shape[1]
        super().__init__(shape, precision_of(X), weights is not None, replace(settings, algorithm="lloyd"))
        self.weights, self.memory, self._is_strict = weights, memory, is_strict
        self._cell_type = readable(np.empty((1, 1), X.dtype)).dtype
        self.keeps_labels = False
        """Whether `measure` may keep a label for each row, which spares `labels` a pass."""
        self._blocks: int | None = None
        """Their number, if that is known before the rows' is."""
        self._pass_bytes = 0
        """What a pass holds at once in this process."""
        self.reservoir: Reservoir | None = None
        """The sample that `survey` drew, until a stage takes it."""

    @abstractmethod
    def running_means(self, centres: Floats, prior: float) -> Totals:
        """One pass in which the centres follow the means of their rows so far, batch by batch.

        Each cluster begins with the weight `prior` at its centre, which the totals include.
        """

    def survey(self, k: int, seed: int) -> None:
        """One pass that counts the rows, checks their cells, and draws the largest sample that fits."""
        size, wide_size = self._sample_size(k, 2), self._sample_size(k, self._cell_type.itemsize)
        in_float16 = size > wide_size and self.d >= _FLOAT16_COLUMNS
        size = size if in_float16 else wide_size
        # Where the number of rows or of blocks is known, few more rows than the sample's need be copied.
        bound = (2.2 if self.weighted else 1.1) * size
        if self.n:
            bound = bound / self.n if size < self.n else np.inf
        else:
            bound = bound / self._blocks if self._blocks else np.inf
        mean_weight = float(self.weights.mean()) if self.weighted else 1.0
        draw = Draw(seed, mean_weight, in_float16, bound, is_by_block=bool(self._blocks and not self.n))
        self.reservoir = Reservoir(size, wide_size, self.d, self._cell_type, draw)
        first, weight, count = 0, 0.0, 0
        for n, counted, found in self.each(lambda block: (block.n, weight_and_count_of(block), draw(block))):
            self.reservoir.add(found, first)
            first, weight, count = first + n, weight + counted[0], count + counted[1]
            del found
        self.weight_and_count, self.spare_rows = (weight, count), size

    def _sample_size(self, k: int, cell_bytes: int) -> int:
        """The most rows that leave room, in turn, for reading, for their byte codes, and for summing them."""
        room = _USABLE_SHARE * self.memory
        compiler = min(_COMPILER_BYTES, _MOST_COMPILER_SHARE * self.memory)
        row, centres = cell_bytes * self.d, 8 * k * self.d
        size = min(
            (room - self._pass_bytes - 2 * self.n) / (row + 64),
            (room - 3 * centres - compiler) / (row + round_up(self.d, 64) + 128),
            (room - 6 * centres) / (row + 64),
            max(_PLENTY_ROWS, _PLENTY_CLUSTER_ROWS * k),
        )
        if self._is_strict:
            size = max(size, _LEAST_STRICT_ROWS, _LEAST_STRICT_CLUSTER_ROWS * k)
        else:
            size = max(size, _LEAST_ROWS, _LEAST_CLUSTER_ROWS * k)
        return int(min(size, self.n or size))


def known_rows(X: Any) -> int | None:
    """A reader has None for a length that it does not know, and Dask has NaN."""
    n = X.shape[0]
    return None if n is None or n != n else int(n)


class LastCentres(CentreCache):
    """Keeps the forms of the latest centres, so that the blocks of a pass share them."""

    def __init__(self) -> None:
        super().__init__(are_fixed=False)
        self._centres: Floats | None = None

    def of(self, prepare: Callable[..., Form], centres: Floats, *options: object) -> Form:
        if centres is not self._centres:
            self._centres, self._cache = centres, CentreCache(are_fixed=True)
        return self._cache.of(prepare, centres, *options)


class LocalStream(Stream):
    """This process reads the blocks, one after another."""

    def __init__(self, reader: Reader, weights: Floats | None, settings: BlockSettings) -> None:
        super().__init__(reader, weights, settings, reader.memory, reader.is_strict)
        self.reader, self._pass_bytes = reader, reader.held_bytes
        self._labelled: tuple[Floats, float, Labels] | None = None
        self._checked = False

    def each(self, job: Callable[[Block], Answer]) -> Iterator[Answer]:
        settings = self.settings
        if not settings.centre_cache.are_fixed:
            settings = replace(settings, centre_cache=LastCentres())

        def on_cells(cells: NDArray[Any], first: int) -> Answer:
            weights = None if self.weights is None else self.weights[first : first + len(cells)]
            if weights is not None and len(weights) < len(cells):
                raise self._misfit_weights("more")
            try:
                return job(DenseBlock(cells, weights, settings, first, self._checked))
            except ValueError:
                self._name_bad_cell(cells, first)
                raise

        yield from self.reader.each(on_cells)
        self.n, self._checked = self.reader.count(), True
        if self.weights is not None and len(self.weights) > self.n:
            raise self._misfit_weights(self.n)

    def _misfit_weights(self, rows: object) -> ValueError:
        return ValueError(f"sample_weight has {len(self.weights)} weights, but the source has {rows} rows.")

    def _name_bad_cell(self, cells: NDArray[Any], first: int) -> None:
        """Check each shard's part of a block by itself, so that the error counts that shard's rows."""
        for shard, row, span in self.reader.shards_in(first, len(cells)):
            with naming(shard):
                DenseBlock(cells[span], None, BlockSettings(self.settings.cosine, self.settings.blanks), row)

    def gathered(self) -> NDArray[Any]:
        """(n, d) all rows, checked."""
        cells = np.empty((self.n, self.d), self.reader.dtype)
        for _ in self.each(lambda block: np.copyto(cells[block.first : block.first + block.n], block.X)):
            pass
        return cells

    def totals(self, centres: Floats, cutoff: float) -> Totals:
        self._labelled = None
        kept = np.empty(self.n * self.keeps_labels, np.int32)

        def labelled(block: Block) -> Labels:
            labels = block.labels(centres, cutoff)
            if len(kept):
                kept[block.first : block.first + block.n] = labels
            return labels

        if self.settings.blanks or self.reader.step > _SUMMED_CLUSTER_ROWS * len(centres):
            totals = reduce(
                Totals.merge, self.each(lambda block: block.totals(centres, labelled(block), cutoff))
            )
        else:
            running = RunningTotals(centres[:, : self.d])  # a further column holds offsets, which only choose
            for _ in self.each(lambda block: running.add(cast(DenseBlock, block), labelled(block))):
                pass
            totals = running.totals(cutoff)
        self._labelled = (centres, cutoff, kept) if len(kept) else None
        return totals

    def labels(self, centres: Floats, cutoff: float) -> Labels:
        if self._labelled and self._labelled[0] is centres and self._labelled[1] == cutoff:
            labels, self._labelled = self._labelled[2], None
            return labels
        labels = np.empty(self.n, np.int32)
        for first, part in self.each(lambda block: (block.first, block.labels(centres, cutoff))):
            labels[first : first + len(part)] = part
        return labels

    def running_means(self, centres: Floats, prior: float) -> Totals:
        running, moved, batch_rows = RunningTotals(centres, prior), centres, 0

        def learn(block: Block) -> int:
            running.add(cast(DenseBlock, block), block.labels(moved, np.inf))
            return block.n

        for n in self.each(learn):
            if (batch_rows := batch_rows + n) >= _BATCH_CLUSTER_ROWS * len(centres):
                moved, batch_rows = self.admissible(running.means, centres), 0
                moved = moved.copy() if moved is running.means else moved
        return running.totals()
