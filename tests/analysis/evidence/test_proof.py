from itertools import product

import numpy as np
import pytest
from sklearn.datasets import load_iris

from nearmean import analyze
from nearmean.analysis.evidence.relaxation import lower_bound


def enumerated(points, k):
    """The SSE and labels of every partition into k clusters, best first."""
    labels = np.array([(0, *rest) for rest in product(range(k), repeat=len(points) - 1)])
    members = labels[:, :, None] == np.arange(k)
    labels, members = (each[members.any(axis=1).all(axis=1)] for each in (labels, members))
    means = np.einsum("pik,id->pkd", members, points) / members.sum(axis=1)[:, :, None]
    errors = ((points - np.take_along_axis(means, labels[:, :, None], axis=1)) ** 2).sum(axis=(1, 2))
    order = np.argsort(errors)
    return errors[order], labels[order]


@pytest.mark.parametrize("seed", range(30))
def test_the_bound_never_exceeds_the_optimum(seed):
    """Whatever the shape, the units, the ties and the partition that it starts from."""
    rng, k = np.random.default_rng(seed), 2 + seed % 3
    points = rng.normal(size=(rng.integers(6, 9), rng.integers(1, 5)))
    points = [points, points**3, (2 * points).round(), points + 1e7 * (points > 0), points * 1e-30][seed % 5]
    errors, labels = enumerated(points, k)
    for known, budget in product((0, len(errors) // 2), (1, 1e7)):
        if errors[known]:
            bound = lower_bound(
                points, np.ones(len(points)), labels[known], k, errors[known], 0, budget, lambda share: None
            )
            assert 0 <= bound <= errors[0]


def test_iris_is_proven_within_its_work():
    points, spent = load_iris().data, []
    result = analyze(points, 3, scale="none", prove=True)
    assert result.proof.is_optimal and 78.8435 < result.proof.bound <= 78.851442
    assert "global optimum to within 0.01%" in " ".join(repr(result).split())
    lower_bound(points, np.ones(len(points)), result.labels, 3, result.sse, 1e-4, 1e9, spent.append)
    assert spent == sorted(spent) and spent[-1] < 0.6


def test_a_poor_partition_is_told_of_a_better_one():
    points = np.random.default_rng(0).normal(size=(9, 2)).round(2)
    result = analyze(points, start_rows=[1, 2, 3], max_iter=1, scale="none", prove=True)
    best = enumerated(points, 3)[0][0]
    assert not result.proof.is_optimal and result.proof.better == pytest.approx(best)
    assert result.proof.gap == pytest.approx(1 - best / result.sse, abs=1e-4)


def test_it_comes_only_when_asked_for_and_one_column_is_exact():
    points = np.random.default_rng(0).normal(size=(600, 2))
    assert analyze(points[:20], 2).to_dict()["proof"] is None
    line = analyze(points[:, :1], 3, prove=True)
    assert (line.proof.bound, line.proof.gap) == (line.sse, 0)


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (slice(1, None), {}, "up to 500 rows, and this table has 599"),
        (slice(1, 30), {"metric": "cosine"}, "--metric cosine"),
        (slice(1, 30), {"trim": 0.1}, "--trim 0.1"),
        (slice(30), {}, "--missing"),
    ],
)
def test_what_the_bound_does_not_cover_is_refused(rows, options, cause):
    points = np.random.default_rng(0).normal(size=(600, 2))
    points[0, 0] = np.nan
    with pytest.raises(ValueError, match=cause):
        analyze(points[rows], 2, prove=True, **options)
