import numpy as np
import pandas as pd
import pytest

from nearmean.table.moments import Moments


def figures(moments):
    return [moments.counts, moments.means, moments.sds, moments.lows, moments.highs]


@pytest.fixture
def gapped():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(200, 3)) + np.array([0, 1e9, 5])
    values[rng.random(values.shape) < 0.2] = values[:50, 2:] = np.nan
    return values


def test_chunks_add_up_to_what_pandas_finds(gapped):
    found = Moments.of(gapped[:0]) + Moments.of(gapped[:40]) + Moments.of(gapped[40:])
    expected = pd.DataFrame(gapped).agg(["count", "mean", "std", "min", "max"])
    np.testing.assert_allclose(figures(found), expected, rtol=1e-6)


def test_clusters_pool_to_the_rows_that_are_in_one(gapped):
    labels = np.arange(200) // 50
    labels[-20:] = -1
    found = Moments.by_cluster(gapped, labels, 5)
    np.testing.assert_allclose(found.means[:4], pd.DataFrame(gapped[:-20]).groupby(labels[:-20]).mean())
    assert not found.counts[4].any()
    np.testing.assert_allclose(figures(found.pooled()), figures(Moments.of(gapped[:-20])), rtol=1e-6)


@pytest.mark.parametrize("unit", [1e-200, 1e150])
def test_squares_beyond_a_float_do_no_harm(unit):
    assert Moments.of(unit * np.array([[1.0], [2], [3]])).sds / unit == pytest.approx(1)


def test_rounding_leaves_no_trace():
    found = Moments.of(np.array([[0.1, 0.1], [0.1, 0.2], [0.1, -0.3]]))
    assert (found.means.tolist(), found.sds[0]) == ([0.1, 0], 0)
