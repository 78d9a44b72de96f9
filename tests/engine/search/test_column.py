import numpy as np
import pytest

from nearmean.engine.search.exact_1d import binned

SHAPES = {
    "uniform": lambda rng, n: rng.random(n),
    "normal": lambda rng, n: rng.normal(size=n) + 1e9,
    "lognormal": lambda rng, n: rng.lognormal(size=n),
    "even groups, which nearly tie": lambda rng, n: rng.normal(size=n) + 6 * (np.arange(n) % 11),
    "a few far values": lambda rng, n: np.append(rng.normal(size=n - 3), [-40, 50, 51]),
}


def cost_of(values, weights, centres):
    return weights @ (values - centres[np.searchsorted((centres[1:] + centres[:-1]) / 2, values)]) ** 2


@pytest.mark.parametrize("k", [2, 7, 20])
@pytest.mark.parametrize("shape", SHAPES)
def test_bins_lose_no_optimum(shape, k):
    rng = np.random.default_rng(k)
    values, weights = np.sort(SHAPES[shape](rng, 150_000)), rng.uniform(0.2, 3, 150_000)
    best = cost_of(values, weights, binned.optimal_centres(values, weights, k, np.inf))
    for is_filled in (best, 1.5 * best, 1e6 * best):
        found = binned.optimal_centres(values, weights, k, is_filled)
        assert cost_of(values, weights, found) == pytest.approx(best, rel=1e-11)


def test_bins_leave_few_values_to_solve():
    values = np.sort(np.random.default_rng(0).normal(size=200_000))
    ones = np.ones(len(values))
    is_filled = cost_of(values, ones, np.linspace(-2, 2, 8))
    assert len(binned._uncut_stretches(values, ones, 8, is_filled)) < len(values) / 10
