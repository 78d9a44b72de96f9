import numpy as np
import pandas as pd
import pytest

from nearmean import analyze
from nearmean.analysis.evidence.rules import find_rule, roundest


def meets(frame, conditions):
    met = np.ones(len(frame), bool)
    for each in conditions:
        low = -np.inf if each["above"] is None else each["above"]
        high = np.inf if each["at_most"] is None else each["at_most"]
        met &= frame[each["column"]].between(low, high, "right")
    return met


@pytest.mark.parametrize("rows", [80, 9000])
def test_precision_and_recall_are_those_of_the_stated_thresholds(rows):
    rng = np.random.default_rng(rows)
    frame = pd.DataFrame(rng.normal(size=(rows, 3)) * [1, 1e4, 1e-3], columns=list("abc"))
    frame.loc[::11, "a"] = np.nan
    result = analyze(frame, 4, n_init=1)
    for number, rule in enumerate(result.evidence.rules, 1):
        met, members = meets(frame, map(vars, rule.conditions)), result.numbers == number
        assert (rule.precision, rule.recall) == pytest.approx((members[met].mean(), met[members].mean()))
        assert min(rule.precision, rule.recall) > 0.5


@pytest.mark.parametrize("seed", range(8))
def test_a_box_is_found_exactly(seed):
    values = np.random.default_rng(seed).uniform(0, 10, (400, 4))
    members = (values[:, 0] > 3) & (values[:, 0] <= 7) & (values[:, 2] <= 6)
    rule = find_rule(values, [(name, None) for name in "abcd"], members, np.ones(4), 0, np.ones(len(values)))
    assert (rule.precision, rule.recall) == (1, 1)
    assert {each.column for each in rule.conditions} == {"a", "c"}


@pytest.mark.parametrize(
    ("low", "high", "value"), [(1712, 2390, 2000), (0, 1, 0.5), (-3, 4, 0), (0.1, np.nextafter(0.1, 1), 0.1)]
)
def test_a_threshold_is_round_and_parts_its_neighbours(low, high, value):
    assert roundest(low, float(high)) == value
