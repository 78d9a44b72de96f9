import numpy as np
import pytest
from oracle import blobs, squares

from nearmean import kmeans_plusplus
from nearmean.fit import Settings, fit


def start(X, k, init, weights=None, seed=0):
    return fit(X, Settings(k, init, refine=0, seed=seed), weights).start


def test_the_second_centre_is_drawn_by_weight_times_squared_distance():
    X, weights = np.array([[0.0], [1.0], [3.0]]), np.array([1e9, 6, 1])
    draws = [
        kmeans_plusplus(X, 2, sample_weight=weights, n_local_trials=1, random_state=s)[1] for s in range(600)
    ]
    assert np.mean([second == 2 for _, second in draws]) == pytest.approx(9 / 15, abs=0.06)


def test_greedy_seeding_beats_plain():
    X, _ = blobs(2000, 2, 40, spread=20)
    greedy, plain = (
        np.mean(
            [
                squares(X, kmeans_plusplus(X, 40, n_local_trials=t, random_state=s)[0]).min(axis=1).sum()
                for s in range(5)
            ]
        )
        for t in (None, 1)
    )
    assert greedy < 0.85 * plain


def test_farthest_first_takes_the_farthest_row_each_time():
    X, _ = blobs(700, 3, 5)
    centres = start(X, 9, "farthest")
    for j in range(1, 9):
        assert np.array_equal(centres[j], X[squares(X, centres[:j]).min(axis=1).argmax()])


@pytest.mark.parametrize("init", ["k-means++", "random", "farthest"])
def test_starts_are_distinct_rows_that_have_weight(init):
    X, weights = blobs(40, 3, 5)[0], np.arange(40) % 2
    assert sorted(start(X, 20, init, weights).tolist()) == sorted(X[1::2].tolist())


def test_range_starts_lie_within_the_data_but_are_not_rows():
    X, _ = blobs(100, 3, 5)
    centres = start(X, 30, "range")
    assert ((X.min(axis=0) <= centres) & (centres <= X.max(axis=0))).all()
    assert squares(X, centres).min() > 0
