"""Scaled rows together with the way that distance is measured among them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nearmean import fit as engine
from nearmean.analysis.describe.moments import Moments, moments
from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.fit import Fit, Settings
from nearmean.wording import InputError
from nearmean.wording import refusals as say

BLOCK_CELLS = 2**21


@dataclass(frozen=True)
class Space:
    points: Floats
    """NaN is a blank cell. With the cosine metric, rows have unit length."""
    metric: str = "euclidean"

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def has_blanks(self) -> bool:
        return bool(np.isnan(self.points).any())

    def take(self, rows: Indices | slice) -> "Space":
        return Space(self.points[rows], self.metric)

    def fit(self, settings: Settings, weights: Floats | None = None) -> Fit:
        with engine_refusals():
            return engine.fit(
                self.points, replace(settings, metric=self.metric, blanks=self.has_blanks), weights
            )

    def nearest(self, centres: Floats, cutoff: float = np.inf) -> tuple[Labels, Floats]:
        """Each row's nearest centre, or -1 beyond the cut-off, and its squared distance."""
        with engine_refusals():
            return engine.nearest(
                self.points, centres, metric=self.metric, cutoff=cutoff, blanks=self.has_blanks
            )

    def distances(self, centres: Floats) -> Iterator[tuple[slice, Floats]]:
        """Plain distances to every centre, a block of rows at a time."""
        for rows in blocks(len(self), len(centres)):
            yield (
                rows,
                engine.distances(self.points[rows], centres, metric=self.metric, blanks=self.has_blanks),
            )

    def filled(self, centres: Floats, labels: Indices) -> Floats:
        """The rows with each blank taken from the row's centre, for statistics that need every cell."""
        return (
            np.where(np.isnan(self.points), centres[labels], self.points) if self.has_blanks else self.points
        )

    @cached_property
    def middle(self) -> Floats:
        return np.nan_to_num(self._moments.means.ravel())

    @cached_property
    def _moments(self) -> Moments:
        return moments(self.points, np.zeros(len(self), np.int8), 1)

    def narrowed(self) -> "Space":
        """The same distances in no more columns than there are rows."""
        if self.has_blanks or self.points.shape[1] <= len(self):
            return self
        distinct, places = np.unique(self.points, axis=0, return_inverse=True)
        origin = 0 if self.metric == "cosine" else self.middle
        turned = np.asarray(np.linalg.qr((distinct - origin).T, mode="r")).T
        return Space(turned[places.ravel()], self.metric)

    def total_squares(self, kept: Indices | slice = slice(None)) -> float:
        """The error of one cluster that holds all these rows."""
        space = self.take(kept)
        if self.metric == "cosine":
            return spherical_error(len(space), space.middle)
        return float(space._moments.squares.sum())

    def check_k(self, k: int) -> None:
        if len(self) < k:
            raise InputError(say.TOO_FEW_ROWS(k=k, rows=len(self)))
        if (distinct := self.count_distinct(k)) < k:
            raise InputError(say.TOO_FEW_DISTINCT(k=k, rows=len(self), distinct=distinct))

    def count_distinct(self, enough: int) -> int:
        """The number of different rows, or `enough` if there are that many."""
        seen: set[bytes] = set()
        for rows in blocks(len(self), BLOCK_CELLS // 1024):
            # Adding zero makes -0.0 and 0.0 the same bytes.
            block = np.ascontiguousarray(np.nan_to_num(self.points[rows], nan=np.inf) + 0.0)
            seen.update(block.view(f"V{block.shape[1] * block.itemsize}").ravel().tolist())
            if len(seen) >= enough:
                return enough
        return len(seen)


@contextmanager
def engine_refusals() -> Iterator[None]:
    """The engine raises ValueError for what it cannot take."""
    try:
        yield
    except ValueError as error:
        raise InputError(say.CANNOT_FIT(cause=str(error))) from error


def make_space(points: Floats, metric: str, label: Callable[[int], str]) -> Space:
    if metric != "cosine":
        return Space(points, metric)
    if points.shape[1] == 1:
        raise InputError(say.NEEDS_TWO_COLUMNS(option="--metric cosine"))
    largest = np.nanmax(np.abs(points), axis=1, keepdims=True)
    if not largest.all():
        raise InputError(say.NO_DIRECTION(row=label(int(largest.argmin()))))
    units = points / largest
    units /= np.sqrt(np.nansum(units**2, axis=1, keepdims=True))
    return Space(units, metric)


def spherical_error(rows: float, mean: Floats) -> float:
    """Of unit rows with this mean, about its direction."""
    return float(2 * rows * (1 - np.linalg.norm(mean)))


def blocks(rows: int, width: int) -> Iterator[slice]:
    step = max(1, BLOCK_CELLS // width)
    return (slice(first, first + step) for first in range(0, rows, step))


def generator(seed: int) -> np.random.Generator:
    """Not NumPy's stream for this seed, from which simulated data may well have been drawn."""
    return np.random.default_rng([seed, *b"nearmean"])


def sample_rows(rows: int, most: int, seed: int) -> Indices:
    """All the rows, or `most` of them, in order."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(generator(seed).choice(rows, most, replace=False))
