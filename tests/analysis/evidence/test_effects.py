import numpy as np
import pytest
from scipy.stats import f_oneway

from nearmean import analyze


@pytest.fixture(scope="module")
def values():
    return np.random.default_rng(0).normal(size=(60, 3)) * [1, 50, 3] + [0, 900, 0]


def test_the_usual_table_is_scipys(values):
    result = analyze(values, 3)
    for (_, *cells), column in zip(result.listing("differences").rows, values.T, strict=True):
        groups = [column[result.numbers == number] for number in (1, 2, 3)]
        effect = 1 - sum(group.var() * len(group) for group in groups) / (60 * column.var())
        moments = [value for group in groups for value in (group.mean(), group.std(ddof=1))]
        assert cells == pytest.approx([*moments, *f_oneway(*groups), effect])


@pytest.mark.parametrize("scale", ["z", "none"])
def test_importance_is_the_share_of_the_explained_squares(values, scale):
    result = analyze(values, 3, scale=scale)
    points = values / values.std(axis=0) if scale == "z" else values
    means = np.array([points[result.numbers == number].mean(axis=0) for number in (1, 2, 3)])
    between = means[result.labels].var(axis=0)
    assert result.evidence.importance == pytest.approx(between / between.sum())
    assert result.listing("importance").rows[0][0] == result.table.columns[between.argmax()]
