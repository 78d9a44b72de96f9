"""The last step of `--scale within`: a linear map after which the clusters are round.

Euclidean distance after it is the Mahalanobis distance by the pooled covariance within the clusters, so
every fit, score and prediction runs as it does on any other scale.
"""

from dataclasses import dataclass

import numpy as np

from nearmean.engine.kernels.arrays import Floats

MOST_COLUMNS = 500
_BLOCK_CELLS = 2**21


@dataclass(frozen=True)
class Whitening:
    matrix: Floats
    """(d, d) the symmetric inverse square root of the covariance."""
    means: Floats
    """(k, d) the clusters that the covariance was measured around, before the map. They serve blank cells."""

    @classmethod
    def of(cls, covariance: Floats, means: Floats) -> "Whitening":
        variances, axes = np.linalg.eigh(covariance)
        matrix = axes / np.sqrt(variances) @ axes.T
        return cls((matrix + matrix.T) / 2, means)

    def apply(self, points: Floats) -> Floats:
        """(n, d) with no blanks."""
        blanks = np.isnan(points).sum(axis=1)
        if blanks.any():
            points = points.copy()
            for count in np.unique(blanks[blanks > 0]).tolist():
                rows = np.flatnonzero(blanks == count)
                step = max(1, _BLOCK_CELLS // (count * (count + len(self.means)) + points.shape[1]))
                for block in np.split(rows, range(step, len(rows), step)):
                    points[block] = self._completed(points[block], count)
        # Not BLAS, whose last bits follow a row's place: equal rows must stay equal.
        return np.asarray(np.einsum("ij,jk->ik", points, self.matrix))

    def undo(self, points: Floats) -> Floats:
        return np.asarray(np.linalg.solve(self.matrix, points.T).T)

    def _completed(self, rows: Floats, count: int) -> Floats:
        """Each row has `count` blanks. They take the values that bring it closest to one of the `means`,
        so that its distance to that mean is the Mahalanobis distance over the cells present."""
        precision, is_blank = self.matrix @ self.matrix, np.isnan(rows)
        columns = np.nonzero(is_blank)[1].reshape(len(rows), count)
        inverses = np.linalg.inv(precision[columns[:, :, None], columns[:, None, :]])
        least, filled = np.full(len(rows), np.inf), np.zeros(columns.shape)
        for mean in self.means:
            offsets = np.where(is_blank, 0, rows - mean)
            gradients = offsets @ precision
            slopes = np.take_along_axis(gradients, columns, axis=1)
            steps = np.einsum("nij,nj->ni", inverses, slopes)
            squares = (offsets * gradients).sum(axis=1) - (slopes * steps).sum(axis=1)
            is_closer = squares < least
            least[is_closer], filled[is_closer] = squares[is_closer], (mean[columns] - steps)[is_closer]
        completed = rows.copy()
        completed[is_blank] = filled.ravel()
        return completed
