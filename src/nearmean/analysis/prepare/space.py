"""Scaled rows together with the way that distance is measured among them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearmean import fit as engine
from nearmean.analysis.prepare.scaling import Scaling
from nearmean.engine.kernels.arrays import Floats, Indices, Labels
from nearmean.fit import Fit, Settings
from nearmean.table import Chunk
from nearmean.table.moments import Moments, as_repeats, taken
from nearmean.wording import InputError
from nearmean.wording import refusals as say

BLOCK_CELLS = 2**20


@dataclass(frozen=True)
class Space:
    points: Floats
    """NaN is a blank cell. With the cosine metric, rows have unit length, or are zeros with no direction."""
    metric: str = "euclidean"
    aside: NDArray[np.bool_] | None = None
    """Which rows take no part, if any. They get no cluster and no distance, and their points are zeros."""
    weights: Floats | None = None
    balance: tuple[float, float] | None = None
    """Size bounds as multiples of the mean size, for refits of some of the rows or with another k."""

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def has_blanks(self) -> bool:
        return bool(np.isnan(self.points).any())

    @cached_property
    def repeats(self) -> Floats:
        return as_repeats(self.weights, len(self))

    @cached_property
    def own_weights(self) -> Floats:
        """With 1 for no weight, and 0 for a row that takes no part."""
        weights = np.ones(len(self)) if self.weights is None else self.weights.copy()
        weights[self.undirected] = 0
        return weights if self.aside is None else weights * ~self.aside

    @cached_property
    def total_weight(self) -> float:
        return float(self.own_weights.sum())

    def take(self, rows: Indices | slice) -> "Space":
        aside = None if self.aside is None else self.aside[rows]
        return replace(self, points=self.points[rows], aside=aside, weights=taken(self.weights, rows))

    @cached_property
    def _not_aside(self) -> "Space | None":
        return None if self.aside is None else replace(self.take(np.flatnonzero(~self.aside)), aside=None)

    @property
    def clustered(self) -> "Space":
        """Without the rows that were set aside."""
        return self if self._not_aside is None else self._not_aside

    def sample(self, most: int, seed: int) -> "Space":
        return self if len(self) <= most else self.take(sample_rows(len(self), most, seed))

    @cached_property
    def undirected(self) -> Indices:
        """The rows of zeros, which take no part under the cosine."""
        if self.metric != "cosine":
            return np.empty(0, np.intp)
        return np.flatnonzero(~((self.points > 0).any(axis=1) | (self.points < 0).any(axis=1)))

    def fit(self, settings: Settings) -> Fit:
        rows, settings = self.clustered, replace(settings, metric=self.metric, blanks=self.has_blanks)
        if self.balance and not settings.is_sized:
            # One row's slack, so that any rows can meet them.
            even, slack = self.total_weight / settings.k, float(self.own_weights.max())
            low, high = self.balance[0] * even - slack, self.balance[1] * even + slack
            settings = replace(settings, size_min=max(low, 0), size_max=high)
        return self.for_all_rows(fitted(rows.points, settings, rows.weights))

    def for_all_rows(self, fit: Fit) -> Fit:
        """From a fit of the `clustered` rows."""
        if (aside := self.aside) is None:
            return fit
        places = np.where(aside, -1, np.cumsum(~aside) - 1)
        return relabelled(fit, lambda labels: np.append(labels, np.int32(-1))[places])

    def nearest(self, centres: Floats, cutoff: float = np.inf) -> tuple[Labels, Floats]:
        """Each row's nearest centre, or -1 past the cut-off, and its squared distance: NaN if it has none."""
        if not len(self):
            return np.empty(0, np.int32), np.empty(0)
        with _engine_refusals():
            labels, squares = engine.nearest(
                self.points, centres, metric=self.metric, cutoff=cutoff, blanks=self.has_blanks
            )
        squares[self.undirected] = np.nan
        if self.aside is not None:
            labels[self.aside], squares[self.aside] = -1, np.nan
        return labels, squares

    def distances(self, centres: Floats) -> Iterator[tuple[slice, Floats]]:
        """Plain distances to every centre, a block of rows at a time."""
        for rows in blocks(len(self), len(centres)):
            yield (
                rows,
                engine.distances(self.points[rows], centres, metric=self.metric, blanks=self.has_blanks),
            )

    def to_own(self, centres: Floats, labels: Indices) -> Floats:
        """Each row's plain distance to its own centre; NaN if it has none."""
        own = [found[np.arange(len(found)), labels[rows]] for rows, found in self.distances(centres)]
        return np.where(labels >= 0, np.concatenate(own), np.nan)

    def filled(self, centres: Floats, labels: Indices) -> Floats:
        """The rows with each blank taken from the row's centre, for statistics that need every cell."""
        return (
            np.where(np.isnan(self.points), centres[labels], self.points) if self.has_blanks else self.points
        )

    @cached_property
    def middle(self) -> Floats:
        return np.nan_to_num(Moments.of(self.clustered.points, self.clustered.weights).means)

    def narrowed(self) -> "Space":
        """The same distances in no more columns than there are rows."""
        if self.has_blanks or self.points.shape[1] <= len(self):
            return self
        distinct, places = np.unique(self.points, axis=0, return_inverse=True)
        origin = 0 if self.metric == "cosine" else self.middle
        turned = np.asarray(np.linalg.qr((distinct - origin).T, mode="r")).T
        return replace(self, points=turned[places.ravel()])

    def total_squares(self, kept: Indices) -> float:
        moments = Moments.of(self.points[kept], taken(self.weights, kept))
        return total_squares(moments, self.own_weights[kept].sum(), self.metric)

    def check_k(self, k: int) -> None:
        if (distinct := self.count_distinct(k)) < k:
            raise too_few_rows(k, len(self), distinct)

    def count_distinct(self, enough: int) -> int:
        """The number of different rows that can take part, or `enough` if there are that many."""
        return min(enough, len(self.distinct(enough)))

    def distinct(self, enough: int) -> set[bytes]:
        """The different rows that can take part, or at least `enough` of them."""
        if len(self.undirected) or (self.weights is not None and not self.weights.all()):
            return Space(self.points[self.own_weights > 0]).distinct(enough)
        seen: set[bytes] = set()
        points = self.clustered.points
        for rows in blocks(len(points), BLOCK_CELLS // 1024):
            # Adding zero makes -0.0 and 0.0 the same bytes.
            block = np.ascontiguousarray(np.nan_to_num(points[rows], nan=np.inf) + 0.0)
            seen.update(block.view(f"V{block.shape[1] * block.itemsize}").ravel().tolist())
            if len(seen) >= enough:
                break
        return seen


def too_few_rows(k: int, rows: int, distinct: int) -> InputError:
    return InputError(
        (say.TOO_FEW_ROWS if rows < k else say.TOO_FEW_DISTINCT)(k=k, rows=rows, distinct=distinct)
    )


@contextmanager
def _engine_refusals() -> Iterator[None]:
    """The engine raises ValueError for what it cannot take."""
    try:
        yield
    except InputError:
        raise
    except ValueError as error:
        raise InputError(say.CANNOT_FIT(cause=str(error))) from error


def fitted(points: Any, settings: Settings, weights: Floats | None = None) -> Fit:
    with _engine_refusals():
        return engine.fit(points, settings, weights)


def scaled(chunk: Chunk, scaling: Scaling, metric: str) -> Space:
    space = replace(make_space(scaling.apply(scaling.checked(chunk)), metric), weights=chunk.weights)
    if (aside := scaling.aside(chunk.values)) is None:
        return space
    space.points[aside] = 0
    return replace(space, aside=aside)


def relabelled(fit: Fit, change: Callable[[Labels], Labels]) -> Fit:
    """With the labels changed wherever the fit keeps them."""
    history = [one if one.labels is None else replace(one, labels=change(one.labels)) for one in fit.history]
    return replace(fit, labels=None if fit.labels is None else change(fit.labels), history=history)


def make_space(points: Floats, metric: str) -> Space:
    if metric != "cosine":
        return Space(points, metric)
    if points.shape[1] == 1:
        raise InputError(say.NEEDS_TWO_COLUMNS(option="--metric cosine"))
    units = np.empty(points.shape)
    for rows in blocks(*points.shape):
        largest = np.fmax.reduce(np.abs(points[rows]), axis=1, keepdims=True)
        part = np.divide(points[rows], np.where(largest > 0, largest, 1), out=units[rows])
        part /= np.maximum(np.sqrt(np.nansum(part**2, axis=1, keepdims=True)), 1)
    return Space(units, metric)


def total_squares(points: Moments, rows: float, metric: str) -> float:
    """The error of one cluster that holds all these rows."""
    if metric == "cosine":
        return float(2 * rows * (1 - np.linalg.norm(np.nan_to_num(points.means))))
    return float(points.squares.sum())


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
