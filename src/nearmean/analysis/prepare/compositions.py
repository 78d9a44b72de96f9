"""Rows that are parts of a whole: their shares, and their log-ratios (Aitchison 1986, "The statistical
analysis of compositional data")."""

import numpy as np

from nearmean.engine.kernels.arrays import Floats
from nearmean.table import Chunk, Table
from nearmean.table.moments import Moments
from nearmean.wording import large

BELOW_DETECTION = 0.65
"""A zero is taken for this much of the least that was seen, as Martín-Fernández et al. advise."""


def shares(values: Floats, usual: Floats) -> Floats:
    """A blank cell is taken to hold its column's `usual` part, so that it does not inflate the others."""
    part_present = np.where(np.isnan(values), 0.0, usual).sum(axis=1)
    return np.asarray(values * (part_present / np.nansum(values, axis=1))[:, None])


def zero_shares(table: Table) -> Floats:
    """For each column, the share that stands in for a zero. Together they stay below the whole."""

    def positive(chunk: Chunk) -> Moments:
        with np.errstate(invalid="ignore", divide="ignore"):
            parts = _closed(chunk.values)
        return Moments.of(np.where(parts > 0, parts, np.nan))

    least = table.total(positive, large.MEASURING()).lows
    return np.asarray(BELOW_DETECTION * np.fmin(least, 1 / len(least)))


def log_shares(values: Floats, for_zero: Floats) -> Floats:
    """After the multiplicative replacement of Martín-Fernández, Barceló-Vidal and Pawlowsky-Glahn 2003,
    "Dealing with zeros and missing values in compositional data sets using nonparametric imputation"."""
    is_zero = values == 0
    rest = 1 - (is_zero * for_zero).sum(axis=1, keepdims=True)
    return np.log(np.where(is_zero, for_zero, _closed(values) * rest))


def centred(offsets: Floats) -> Floats:
    """Log-ratios from each row's log shares less the usual ones. A blank part counts as being usual."""
    ratios = offsets - np.nanmean(offsets, axis=1, keepdims=True)
    return np.asarray(ratios.round(12) + 0.0)  # equal compositions differ in their last bits


def _closed(values: Floats) -> Floats:
    return np.asarray(values / np.nansum(values, axis=1, keepdims=True))
