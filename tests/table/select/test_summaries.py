import numpy as np
import pandas as pd
import pytest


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
    [{1: "1917", 2: "2012"}, {12: "Max"}, {3: "European Union"}, {1: "中国"}, {6: "甲省"}],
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
    rows[1][1:] = (values[1:].mean(axis=0) * 1.05).round(1)
    np.testing.assert_array_equal(read(as_text(rows)).values, values[1:])


def test_the_area_code_of_the_whole_country(read, rows, as_text, values):
    def read_coded():
        coded = ([f"{place * 200_000:07}", *row] for place, row in enumerate(rows[1:]))
        return read(as_text([["Kod", *rows[0]], *coded]))

    assert read_coded().n_rows == 12
    rows[1][1:] = (values[1:].mean(axis=0) * 1.05).round(1)
    np.testing.assert_array_equal(read_coded().values, values[1:])


def test_a_total_marked_in_the_serial_column(read, as_text, values):
    rows = [["row", "a", "b", "c", "d"], *([row + 1, *values[row]] for row in range(12))]
    table = read(as_text([*rows, ["合计", *values.sum(axis=0)]]))
    np.testing.assert_array_equal(table.values, values)


def test_a_company_called_total_stays(read, rows, as_text):
    rows[6][0] = "Total"
    assert len(read(as_text(rows)).values) == 12


def test_a_column_of_regions_marks_no_totals(read, rows, as_text):
    for place, row in enumerate(rows):
        row.insert(1, ["东部", "西部", "中部"][place % 3] if place else "区域")
    rows[4][1] = "东北"
    assert len(read(as_text(rows)).values) == 12


MEMBERS = [
    "Austria",
    "Belgium",
    "Chile",
    "Denmark",
    "France",
    "Ghana",
    "India",
    "Japan",
    "Kenya",
    "Laos",
    "Mali",
]


@pytest.mark.parametrize("bloc", ["European Union (27)", "EA19", "EU", "World", "EU28:European Union"])
@pytest.mark.parametrize("key", ["{}", "A,PC,{}"])
def test_one_bloc_among_its_members(take, frame, bloc, key):
    names = [key.format(name) for name in [*MEMBERS[:5], bloc, *MEMBERS[5:]]]
    assert take(frame.assign(place=names)).names == names[:5] + names[6:]


def test_the_whole_goes_in_every_year_of_a_panel(take, panel):
    assert take(panel.replace("Town H", "全国")).n_rows == 57


def test_an_average_goes_if_its_numbers_bear_it_out(take, frame, values):
    frame.loc[5, "place"] = "League Average"
    frame.iloc[5, 1:] = values.max(axis=0)
    assert take(frame).n_rows == 12
    frame.iloc[5, 1:] = np.delete(values, 5, axis=0).mean(axis=0) * 1.02
    assert take(frame).n_rows == 11


@pytest.mark.parametrize("name", ["Total", "All", "Total Recall", "the average wait was long"])
@pytest.mark.parametrize("place", [0, 1, 11])
def test_a_name_alone_drops_no_row(take, frame, name, place):
    frame.loc[place, "place"] = name
    assert take(frame).n_rows == 12


def test_a_nameless_row_of_correlations_at_the_foot(take, frame):
    frame.loc[12] = [None, 0.11, -0.4, 0.03, 0.56]
    assert take(frame).n_rows == 12


def test_a_nation_whose_rates_are_weighted_by_population(take, frame, values):
    rates = np.average(values[:, 1:], axis=0, weights=values[:, 0])
    frame.loc[12] = ["Norland", None, *rates.round(2)]
    assert take(frame).n_rows == 12


def test_a_subtotal_that_does_not_add_up_goes_with_those_that_do(take, measured):
    rows = []
    for number, part in enumerate(np.split(measured.to_numpy(), 6)):
        rows += [[f"District{number} area", *part.sum(axis=0) * (0.9 if number == 3 else 1)]]
        rows += [[f"Town{number}{place}", *row] for place, row in enumerate(part)]
    np.testing.assert_array_equal(take(pd.DataFrame(rows, columns=["place", *"abc"])).values, measured)


def test_a_region_beside_each_name_makes_no_row_a_total(take, measured):
    measured.insert(0, "region", [f"Zone {row % 9}" for row in range(55)] + ["Sub-Saharan Africa"] * 5)
    measured.insert(0, "country", [f"Land {row}" for row in range(60)])
    assert take(measured).n_rows == 60


@pytest.mark.parametrize(("name", "is_doubted"), [("Norland", True), ("Aaland", False)])
def test_a_middling_first_row_is_doubted_if_it_is_out_of_order(take, values, name, is_doubted):
    frame = pd.DataFrame([(values.mean(axis=0) * 1.1).round(2), *values], columns=[*"abcd"])
    table = take(frame.assign(place=[name, *(f"{letter}town" for letter in "BCDEFGHIJKLM")]))
    assert table.n_rows == 13
    assert [doubt.row for doubt in table.doubts if doubt.is_close] == [name] * is_doubted


def test_a_blank_measurement_is_no_label_and_a_zero_is_no_mean(take):
    half = np.random.default_rng(0).normal(size=(15, 2))
    assert take(np.vstack([[np.nan, 0.01], half, -half])).n_rows == 31
    assert take(np.vstack([half, -half, [0, 0]])).n_rows == 31
