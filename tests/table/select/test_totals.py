import numpy as np
import pytest

from nearmean.table import ReadOptions, read_table


@pytest.mark.parametrize("place", [1, 6, 13])
@pytest.mark.parametrize("name", ["某省", ""])
def test_an_unmarked_total_is_found_by_arithmetic(read, rows, as_text, values, said, place, name):
    total = values.sum(axis=0).round(2)
    total[3] = values[:, 3].mean().round(2)  # a rate
    rows.insert(place, [name, *total])
    table = read(as_text(rows))
    np.testing.assert_array_equal(table.values, values)
    assert f"row {place + 1}" in said(table)
    assert len(read(as_text(rows), keep_totals=True).values) == 13


def test_a_nameless_mean(read, rows, as_text, values):
    np.testing.assert_array_equal(read(as_text([*rows, ["", *values.mean(axis=0).round(2)]])).values, values)


@pytest.mark.parametrize("flip", [1, -1])
def test_subtotals_and_their_total(values, flip):
    groups = [np.vstack([group.sum(axis=0), group]) for group in np.split(values, [3, 8])]
    table = read_table(np.vstack([values.sum(axis=0), *groups])[::flip])
    np.testing.assert_array_equal(table.values, values[::flip])


def test_a_lone_row_that_is_the_sum_of_its_neighbours_stays(values):
    values = np.vstack([values[:5], values[5:7].sum(axis=0), values[5:]])
    assert len(read_table(values).values) == 13


def test_a_large_row_is_no_total(values):
    for factors in ([3, 3, 3, 3], [1.03, 0.98, 1.02, 0.96], [1, 1.5, 0.6, 2]):
        assert len(read_table(np.vstack([values, (values.sum(axis=0) * factors).round(2)])).values) == 13


def test_no_row_of_a_random_table_is_lost():
    rng = np.random.default_rng(0)
    for trial in range(600):
        shape = rng.integers(4, 60), rng.integers(1, 9)
        level = rng.lognormal(3, 2, (shape[0], 1))
        kinds = rng.integers(0, 6, shape), rng.lognormal(4, 2, shape), level * rng.uniform(0.9, 1.1, shape)
        table = read_table(kinds[trial % 3].round(trial % 2), ReadOptions(columns=(f"1..{shape[1]}",)))
        assert len(table.values) == shape[0], trial


@pytest.mark.parametrize("seed", range(20))
def test_totals_nested_to_uneven_depths(seed):
    rng, leaves = np.random.default_rng(seed), []

    def tree(depth):
        if depth == 4 or (depth > 1 and rng.random() < 0.6):
            leaves.append(rng.uniform(100, 9000, 3).round(1))
            return [leaves[-1]]
        parts = [tree(depth + 1) for _ in range(rng.integers(2, 5))]
        return [sum(part[0] for part in parts), *(row for part in parts for row in part)]

    way = 1 - 2 * (seed % 2)
    np.testing.assert_array_equal(read_table(np.array(tree(0))[::way]).values, leaves[::way])


def test_regions_between_a_nation_and_its_states(take):
    states = np.random.default_rng(0).integers(10**5, 10**6, (30, 3))
    regions = [states[start::4].sum(axis=0) for start in range(4)]
    table = take(np.vstack([states.sum(axis=0), *regions, states]) + 0.0)
    np.testing.assert_array_equal(table.values, states)
