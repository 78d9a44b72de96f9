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


@pytest.mark.parametrize("name", ["全  国", "合计", "Total", "平均", "各县平均", "东部地区"])
def test_a_marked_row_needs_no_arithmetic(read, rows, as_text, values, name):
    rows.insert(1, [name, *(values.mean(axis=0) + 3).round(1)])
    np.testing.assert_array_equal(read(as_text(rows)).values, values)


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ([2010, 2018, 2019], []),
        (["某某省"], []),
        (["European Union - 27 countries (from 2020)", "Euro area"], []),
        ([], ["Mean", "Std. Dev", "Max", "Min"]),
        ([], ["比上年增长(%)"]),
    ],
)
def test_rows_that_speak_for_all_the_others(read, rows, as_text, values, above, below):
    def made(names):
        return [[name, *(values.mean(axis=0) + 3 + place).round(1)] for place, name in enumerate(names)]

    text = as_text([rows[0], *made(above), *rows[1:], *made(below)])
    np.testing.assert_array_equal(read(text).values, values)
    assert len(read(text, keep_totals=True).values) == 12 + len(above + below)


@pytest.mark.parametrize(
    "names",
    [{1: "1917", 2: "2012"}, {12: "Max"}, {3: "European Union"}, {1: "中国"}, {1: "甲省", 5: "乙省"}],
)
def test_names_that_only_resemble_them_stay(read, rows, as_text, names):
    for place, name in names.items():
        rows[place][0] = name
    assert len(read(as_text(rows)).values) == 12


@pytest.mark.parametrize(
    "names", [["中国", "河北省", "山西省", "广东省"], ["China", "Hebei", "Hunan", "Jiangsu"]]
)
def test_the_country_among_its_provinces(read, rows, as_text, values, names):
    for row, name in zip(rows[1:], names, strict=False):
        row[0] = name
    np.testing.assert_array_equal(read(as_text(rows)).values, values[1:])


@pytest.mark.parametrize(("step", "first"), [(200_000, 1), (1, 0)])
def test_the_area_code_of_the_whole_country(read, rows, as_text, values, step, first):
    coded = [["Kod", *rows[0]], *([f"{place * step:07}", *row] for place, row in enumerate(rows[1:]))]
    np.testing.assert_array_equal(read(as_text(coded)).values, values[first:])


def test_a_total_marked_in_the_serial_column(read, as_text, values):
    rows = [["row", "a", "b", "c", "d"], *([row + 1, *values[row]] for row in range(12))]
    table = read(as_text([*rows, ["合计", *values.sum(axis=0)]]))
    np.testing.assert_array_equal(table.values, values)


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


def test_a_company_called_total_stays(read, rows, as_text):
    rows[6][0] = "Total"
    assert len(read(as_text(rows)).values) == 12


def test_a_column_of_regions_marks_no_totals(read, rows, as_text):
    for place, row in enumerate(rows):
        row.insert(1, ["东部", "西部", "中部"][place % 3] if place else "区域")
    rows[4][1] = "东北"
    assert len(read(as_text(rows)).values) == 12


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
