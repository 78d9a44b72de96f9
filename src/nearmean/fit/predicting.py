"""Measure rows against centres that are already fitted."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nearmean.engine.assign.centre_cache import NO_CACHE, CentreCache
from nearmean.engine.assign.scan import scan
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.dtypes import readable, widened
from nearmean.engine.kernels.rows import lifted, rows_against, rows_of
from nearmean.engine.kernels.threads import thread_count
from nearmean.engine.sources.block import Block, BlockSettings, is_beyond
from nearmean.engine.sources.dense import DenseBlock
from nearmean.fit.checks import check_parameters, is_count
from nearmean.fit.opening import gpu_for, is_lazy, open_source
from nearmean.wording import InputError, gpu

# From benchmarks/features.py:
_SCANNED_ROWS, _SCANNED_WORK = 3, 100_000
"""Up to either, reading the centres once for each row is quicker than preparing them."""


class Codebook:
    """Centres to measure rows against. What is worked out from them is kept until they change."""

    def __init__(self) -> None:
        self._state: tuple[Floats, Floats, CentreCache] = np.empty(0), np.empty(0), NO_CACHE
        self._lifted: tuple[Floats, Floats, Floats, CentreCache] = np.empty(0), *self._state

    def prepare(self, given: Any) -> tuple[Floats, CentreCache]:
        seen, centres, centre_cache = self._state
        if not np.array_equal(seen, given):
            seen, centre_cache = np.array(given, order="C"), CentreCache(are_fixed=True)
            centres = np.asarray(seen, np.float64)
            if centres.ndim == 2 and not np.isfinite(centres).all():
                raise ValueError(
                    f"Centre {np.argwhere(~np.isfinite(centres))[0, 0]} contains NaN or infinity."
                )
            self._state = seen, centres, centre_cache
        return centres, centre_cache

    def prepare_lifted(self, given: Any, offsets: Any) -> tuple[Floats, CentreCache]:
        """With the offsets as one more column."""
        centres, (seen_centres, seen, priced, centre_cache) = self.prepare(given)[0], self._lifted
        if centres is not seen_centres or not np.array_equal(seen, offsets):
            seen, centre_cache = np.array(offsets, np.float64), CentreCache(are_fixed=True)
            if seen.shape != centres.shape[:1] or not np.isfinite(seen).all():
                raise ValueError(f"offsets_ must be {len(centres)} finite numbers, one for each centre.")
            priced = lifted(centres, seen)
            self._lifted = centres, seen, priced, centre_cache
        return priced, centre_cache


class Predictor:
    """Measures rows against fixed centres, with a fit's metric and cut-off.

    Offsets decide which centres are a row's nearest. The distances that are returned are without them.
    """

    def __init__(
        self,
        centres: Any,
        metric: str = "euclidean",
        cutoff: float = np.inf,
        blanks: bool = False,
        n_jobs: int | None = None,
        codebook: Codebook | None = None,
        device: object = "auto",
        offsets: Floats | None = None,
    ) -> None:
        self.centres, self.cosine, self.cutoff, self.blanks = centres, metric == "cosine", cutoff, blanks
        self.n_jobs, self.codebook, self.device = n_jobs, codebook or Codebook(), device
        self.offsets = offsets if offsets is not None and np.count_nonzero(offsets) else None

    def _open(self, X: Any, weights: Any = None, with_offsets: bool = True) -> tuple[Any, Floats]:
        """The source, and the centres to measure it against."""
        centres, centre_cache = self.codebook.prepare(self.centres)
        shape, is_lifted = centres.shape, with_offsets and self.offsets is not None
        if is_lifted:
            centres, centre_cache = self.codebook.prepare_lifted(self.centres, self.offsets)
        threads, cache = thread_count(self.n_jobs), NO_CACHE if is_lazy(X) else centre_cache
        device = gpu_for(X, self.device, self.blanks)
        if device and is_lifted:
            raise InputError(gpu.UNSUPPORTED(what=gpu.SIZES()))
        source = open_source(
            X,
            weights,
            BlockSettings(self.cosine, self.blanks, threads=threads, device=device, centre_cache=cache),
        )
        if len(shape) != 2 or shape[1] != source.d or not shape[0]:
            raise ValueError(f"X has {source.d} columns, but the centres have shape {shape}.")
        return source, centres

    def _scanned(self, X: Any, count: int) -> tuple[Labels, Floats] | None:
        """The quick way for a few rows in a plain array, such as a server gets. None where it does not
        apply."""
        centres = self.centres
        if not (type(X) is type(centres) is np.ndarray and X.ndim == 2 and X.shape[1:] == centres.shape[1:]):
            return None
        few = len(X) <= _SCANNED_ROWS or len(X) * (centres.size + 16 * len(centres)) <= _SCANNED_WORK
        if self.device not in ("auto", "cpu"):
            return None
        if not (few and X.size and centres.size and centres.dtype.char in "fd" and centres.dtype.isnative):
            return None
        if not (centres.flags.c_contiguous and centres.flags.aligned and X.dtype.kind in "fiuV"):
            return None
        if self.offsets is not None:
            centres = self.codebook.prepare_lifted(centres, self.offsets)[0]
        if not self.cosine:
            return scan(rows_against(rows_of(widened(readable(X))), centres), centres, count)
        block = DenseBlock(X, None, BlockSettings(True, self.blanks))
        return scan(rows_against(block.rows, centres), centres, count) if block.scales.all() else None

    def _squares(self) -> Callable[[Block, Floats], Floats]:
        """A job that gives each row's squared distance from the centre that it is assigned to."""
        if self.offsets is None:
            return lambda block, centres: block.distances(centres)
        plain = self.codebook.prepare(self.centres)[0]
        return lambda block, centres: block.distances_to(plain, block.nearest(centres))

    def _by_row(
        self, X: Any, job: Callable[[Block, Floats], Any], dtype: Any, *tail: int, with_offsets: bool = True
    ) -> Any:
        """Lazy for Dask input."""
        source, centres = self._open(X, None, with_offsets)
        if is_lazy(X):
            return source.stacked(lambda block: job(block, centres), dtype or source.dtype, *tail)
        return source.by_row(lambda block: (job(block, centres),))[0]

    def labels(self, X: Any) -> Any:
        """The nearest centre of each row, or -1 beyond the cutoff."""
        cutoff = self.cutoff
        if found := self._scanned(X, 1):
            if cutoff < np.inf:
                found[0][is_beyond(found[1], cutoff)] = -1
            return found[0][:, 0]
        return self._by_row(X, lambda block, centres: block.labels(centres, cutoff), np.int32)

    def distances(self, X: Any) -> Floats:
        """(n, k) plain distances, not squared."""
        found: Floats = self._by_row(
            X,
            lambda block, centres: block.all_distances(centres),
            None,
            len(self.centres),
            with_offsets=False,
        )
        return found

    def nearest(self, X: Any) -> tuple[Labels, Floats]:
        """`labels`, and the squared distance to the nearest centre."""
        (source, centres), cutoff = self._open(X), self.cutoff
        squares_in = self._squares()
        labels, squares = source.by_row(
            lambda block: (block.labels(centres, cutoff), squares_in(block, centres))
        )
        return labels, squares

    def nearest_n(self, X: Any, count: int) -> tuple[Labels, Floats]:
        """The nearest first, and their squared distances. A row with no direction gets -1."""
        k = len(self.centres)
        check_parameters(("n", count, is_count(count) and count <= k, f"a whole number from 1 to {k}"))
        count, is_plain = int(count), self.offsets is None
        if is_plain and (found := self._scanned(X, count)):
            return found
        (source, centres), plain = self._open(X), self.codebook.prepare(self.centres)[0]

        def ranked(block: Block) -> tuple[Labels, Floats]:
            indices, squares = block.ranked(centres, count)
            for place in range(0 if is_plain else count):  # subtracting the offsets would lose digits
                squares[:, place] = block.distances_to(plain, np.maximum(indices[:, place], 0))
            return indices, squares

        indices, squares = source.by_row(ranked)
        return indices, squares

    def error(self, X: Any, weights: Any) -> float:
        """The weighted sum of squared distances of the rows within the cutoff."""
        (source, centres), cutoff = self._open(X, weights), self.cutoff
        if self.offsets is None:
            return float(sum(source.each(lambda block: block.error(centres, cutoff))))
        squares_in = self._squares()
        return float(sum(source.each(lambda block: (squares_in(block, centres) * block.weights).sum())))


def nearest(
    X: Any, centres: Floats, *, metric: str = "euclidean", cutoff: float = np.inf, blanks: bool = False
) -> tuple[Labels, Floats]:
    """Each row's nearest centre, or -1 beyond the cutoff, and its squared distance from that centre."""
    return Predictor(centres, metric, cutoff, blanks).nearest(X)


def distances(X: Any, centres: Floats, *, metric: str = "euclidean", blanks: bool = False) -> Floats:
    """The plain distance from each row to each centre."""
    return Predictor(centres, metric, blanks=blanks).distances(X)
