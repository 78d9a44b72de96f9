"""The last step under `--pca`: each scaled row is projected on the first principal components.

The result stays in the columns' own coordinates. Distances are those between the component scores, so every
fit, figure and prediction runs as it does on any other scale.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nearmean.engine.kernels.arrays import Floats
from nearmean.table import Chunk, Table
from nearmean.table.moments import Moments
from nearmean.wording import InputError, large
from nearmean.wording.analysis import components as say

MOST_COLUMNS = 4096
_NOISE = 1e-10
"""An eigenvalue below this share of the largest is zero."""


@dataclass(frozen=True)
class Components:
    axes: Floats
    """(m, d) orthonormal rows."""
    middle: Floats
    """(d,) the mean of the scaled rows. It takes a blank cell's place."""
    spectrum: "Spectrum | None" = None
    """None in a saved model."""

    def apply(self, points: Floats) -> Floats:
        # Not BLAS, whose last bits follow a row's place: equal rows must stay equal.
        scores = np.einsum("ij,mj->im", np.nan_to_num(points - self.middle), self.axes)
        return np.asarray(np.einsum("im,mj->ij", scores, self.axes) + self.middle)


@dataclass(frozen=True)
class Spectrum:
    """What a paper reports of the scaled columns' covariance matrix."""

    covariance: Floats
    """(d, d)"""
    rows: float
    eigenvalues: Floats
    """(d,) falling."""
    axes: Floats
    """(m, d) for the components that are kept."""

    @classmethod
    def of(cls, covariance: Floats, rows: float, asked: float) -> "Spectrum":
        """`asked` is a number of components, or below 1 a share of the variance."""
        values, vectors = np.linalg.eigh(covariance)
        values, axes = values[::-1], vectors.T[::-1]
        values = np.where(values > _NOISE * values[0], values, 0.0)
        most = int(np.count_nonzero(values))
        count = int(asked) if asked >= 1 else int(np.searchsorted(values.cumsum(), asked * values.sum())) + 1
        if count > most or not most:
            raise InputError(say.TOO_MANY(asked=asked, most=most))
        # An eigenvector's sign is arbitrary. As in SPSS, its entries add up to a positive number.
        signs = np.where(axes[:count].sum(axis=1) < -_NOISE, -1, 1)
        return cls(covariance, rows, values, axes[:count] * signs[:, None])

    @property
    def shares(self) -> Floats:
        return np.asarray(self.eigenvalues / self.eigenvalues.sum())

    @property
    def loadings(self) -> Floats:
        """(d, m) each column's correlations with the components."""
        return np.asarray(self.axes.T * np.sqrt(self.eigenvalues[: len(self.axes)]) / self._sds[:, None])

    @property
    def _sds(self) -> Floats:
        return np.sqrt(np.where(self.covariance.diagonal() > 0, self.covariance.diagonal(), np.nan))

    @cached_property
    def adequacy(self) -> "Adequacy | None":
        """Kaiser's (1974) measure and Bartlett's (1950) test. None if the correlations have no inverse."""
        from scipy.special import chdtrc

        correlations, width = self.covariance / np.outer(self._sds, self._sds), len(self.covariance)
        if (
            width < 2
            or np.isnan(correlations).any()
            or (roots := np.linalg.eigvalsh(correlations))[0] < _NOISE
        ):
            return None
        inverse = np.linalg.inv(correlations)
        partial = inverse / np.sqrt(np.outer(inverse.diagonal(), inverse.diagonal()))
        shared, own = (float((np.triu(matrix, 1) ** 2).sum()) for matrix in (correlations, partial))
        statistic, df = -(self.rows - 1 - (2 * width + 5) / 6) * np.log(roots).sum(), width * (width - 1) // 2
        return Adequacy(
            shared / (shared + own or 1), float(statistic), df, float(chdtrc(df, max(statistic, 0)))
        )


@dataclass(frozen=True)
class Adequacy:
    kmo: float
    statistic: float
    df: int
    p: float


def components_of(table: Table, points: Callable[[Chunk], Floats], asked: float) -> Components:
    """`points` gives a chunk's (n, d) scaled rows, with blanks for those that take no part."""
    table.require_numbers("--pca")
    if len(table.columns) > MOST_COLUMNS:
        raise InputError(say.TOO_WIDE(most=MOST_COLUMNS, count=len(table.columns)))
    moments = table.total(lambda chunk: Moments.of(points(chunk), chunk.weights), large.MEASURING())
    middle, rows = np.nan_to_num(moments.means), float(moments.repeats.max())

    def products(chunk: Chunk) -> Floats:
        offsets = np.nan_to_num(points(chunk) - middle)
        return np.asarray(
            offsets.T @ (offsets if chunk.weights is None else offsets * chunk.weights[:, None])
        )

    covariance = table.total(products, large.MEASURING()) / moments.weights.max() * rows / max(rows - 1, 1)
    spectrum = Spectrum.of(covariance, rows, asked)
    return Components(spectrum.axes, middle, spectrum)
