import itertools

import numpy as np
import pytest
from oracle import squares

from nearmean import KMeans, k_means_many


def best_of_line(values, k):
    cuts = itertools.combinations(range(1, len(values)), k - 1)
    return min(sum(len(part) * part.var() for part in np.split(np.sort(values), cut)) for cut in cuts)


@pytest.mark.parametrize("k", [1, 2, 4, 9])
def test_one_column_gets_the_optimum(k):
    rng = np.random.default_rng(k)
    lines = np.concatenate([rng.normal(size=(9, 9)), rng.integers(3, size=(9, 9))])
    lines[::3, :3] += 2.0**40
    centres, labels, inertias = k_means_many(lines[:, :, None], k)
    assert inertias == pytest.approx([best_of_line(line, k) for line in lines], rel=1e-6, abs=1e-12)
    for line, own, nearest in zip(lines, centres, labels, strict=True):
        assert np.array_equal(nearest, squares(line[:, None], own).argmin(axis=1))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_each_table_gets_the_fit_that_it_gets_alone(dtype):
    stack = np.random.default_rng(0).normal(size=(500, 3, 4)).astype(dtype).swapaxes(0, 1)
    centres, labels, inertias = k_means_many(stack, 6, random_state=1)
    assert centres.shape == (3, 6, 4) and centres.dtype == dtype
    for table, *found in zip(stack, centres, labels, inertias, strict=True):
        alone = KMeans(6, refine="fast", random_state=1).fit(table)
        assert all(map(np.array_equal, found, (alone.cluster_centers_, alone.labels_, alone.inertia_)))


@pytest.mark.parametrize("d", [1, 2])
def test_a_fault_is_named_with_its_table(d):
    stack = np.ones((4, 10, d))
    stack[2, 7, 0] = np.nan
    with pytest.raises(ValueError, match=r"stack\[2\].*NaN at row 7"):
        k_means_many(stack, 2)
    with pytest.raises(ValueError, match="n_clusters=11"):
        k_means_many(stack, 11)
    with pytest.raises(ValueError, match="m × rows × columns"):
        k_means_many(stack[0], 2)


def best_of_weighted_line(values, weights, k):
    def cost(part):
        mean = np.average(values[part], weights=weights[part]) if weights[part].any() else 0
        return weights[part] @ (values[part] - mean) ** 2

    cuts = itertools.combinations(range(1, len(values)), k - 1)
    return min(sum(map(cost, np.split(values.argsort(), cut))) for cut in cuts)


@pytest.mark.parametrize("k", [1, 2, 4])
def test_one_weighted_column_gets_the_optimum(k):
    rng = np.random.default_rng(k)
    lines = np.concatenate([rng.normal(size=(9, 9)), rng.integers(4, size=(9, 9))])
    weights = rng.lognormal(0, 2, lines.shape)
    weights[::2, :3], lines[::2, 0], weights[1, 1:], weights[3, 0] = 0, 1e12, 0, 1e-30
    centres, labels, inertias = k_means_many(lines[:, :, None], k, sample_weight=weights)
    best = [best_of_weighted_line(*pair, k) for pair in zip(lines, weights, strict=True)]
    assert inertias == pytest.approx(best, rel=1e-6, abs=1e-12)
    assert np.array_equal(labels, abs(lines[:, :, None] - centres.swapaxes(1, 2)).argmin(axis=2))


def test_each_weighted_table_gets_the_fit_that_it_gets_alone():
    rng = np.random.default_rng(0)
    stack, weights = rng.normal(size=(3, 200, 2)), rng.random((3, 200))
    centres = k_means_many(stack, 5, sample_weight=weights, random_state=1)[0]
    for table, own, found in zip(stack, weights, centres, strict=True):
        alone = KMeans(5, refine="fast", random_state=1).fit(table, sample_weight=own)
        assert np.array_equal(found, alone.cluster_centers_)


@pytest.mark.parametrize("d", [1, 2])
def test_a_bad_weight_is_named_with_its_table(d):
    stack = np.random.default_rng(0).random((4, 10, d))
    for place, value, message in [(7, -1, "at row 7"), (7, np.nan, "at row 7"), (..., 0, "non-zero")]:
        weights = np.ones((4, 10))
        weights[2, place] = value
        with pytest.raises(ValueError, match=rf"stack\[2\].*{message}"):
            k_means_many(stack, 2, sample_weight=weights)
    with pytest.raises(ValueError, match=r"expected \(4, 10\)"):
        k_means_many(stack, 2, sample_weight=np.ones(10))


def test_long_weighted_columns_end_near_the_optimum():
    rng = np.random.default_rng(0)
    lines = rng.normal(size=(9, 1500))
    lines[1], lines[2], lines[3], lines[4] = rng.standard_cauchy(1500), lines[2] > 0, 5, lines[4].round(1)
    lines[5, :2], lines[6], lines[7, :700] = (1e12, -1e9), 1e6 + 1e-8 * lines[6], 0
    weights = rng.lognormal(0, 2, lines.shape) * (rng.random(lines.shape) > 0.1)
    weights[5, :2] = 1
    centres, labels, inertias = k_means_many(lines[:, :, None], 8, sample_weight=weights)
    best = k_means_many(lines[:, :, None], 8, sample_weight=weights, refine="auto")[2]
    gaps = abs(lines[:, :, None] - centres.swapaxes(1, 2))
    assert np.array_equal(labels, gaps.argmin(axis=2)) and (np.diff(centres, axis=1) >= 0).all()
    assert inertias == pytest.approx((weights * gaps.min(axis=2) ** 2).sum(axis=1))
    assert inertias == pytest.approx(best, rel=0.01, abs=1e-20)
