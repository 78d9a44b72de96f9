import numpy as np
import pandas as pd
import pytest

from nearmean.table.select.scoring import COLUMN_WEIGHTS, DECIDES, ROW_WEIGHTS, SUM_WEIGHTS
from nearmean.wording import InputError

COUNT = 60
ROWS = np.arange(COUNT)
RNG = np.random.default_rng(1)
SCATTERED = RNG.choice(np.arange(20, 9000), COUNT, replace=False)


@pytest.fixture
def with_column(read, as_text):
    def run(name, cells, /, **options):
        measured = np.random.default_rng(2).normal(50, 9, (COUNT, 2)).round(2)
        body = ([cell, *row] for cell, row in zip(cells, measured, strict=True))
        return read(as_text([[name, "a", "b"], *body]), **options)

    return run


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", ROWS + 1),
        ("", np.sort(SCATTERED)),
        ("Unnamed: 0", SCATTERED),
        ("customerID", SCATTERED),
        ("user_id", SCATTERED // 500),
        ("客户编号", SCATTERED),
        ("EmployeeNumber", np.sort(SCATTERED)),
        ("InvoiceNo", 536_000 + ROWS // 4),
        ("MEMBER_NO", SCATTERED),
        ("CLIENTNUM", 700_000_000 + SCATTERED * 99),
        ("Customer", SCATTERED),
        ("#", 1 + ROWS * 9 // 10),
        ("year", [20, *(2000 + ROWS[1:] % 5)]),
        ("Overall rank", ROWS + 1),
        ("x", [f"{value:05d}" for value in SCATTERED]),
        ("x", 13_800_000_001 + SCATTERED * 1010),
        ("year", 2000 + ROWS % 5),
        ("anno", 2000 + ROWS % 5),
        ("联系手机", [861_990_000_001, 20_000_001, *(19_900_000_000 + SCATTERED[2:] * 1013)]),
        ("id_teilnehmer", np.sort(SCATTERED) + 0.1 * (ROWS % 30 == 7)),
        ("Code secteur", SCATTERED),
        ("nm", 900 - 2.5 * ROWS),
        ("x", 20200101 + ROWS % 28),
        ("x", [f"2020/1/{1 + row % 28}" for row in ROWS]),
        ("性别", 1 + ROWS % 2),
        ("Customer_Segment", 1 + ROWS % 3),
        ("x", ["0", "1", "2", "3+"] * 15),
        ("x", ["True", "False"] * 30),
        ("x", [7] * COUNT),
        ("x", [row if row % 5 == 0 else "" for row in SCATTERED]),
    ],
)
def test_what_is_no_measurement(with_column, said, name, cells):
    table = with_column(name, cells)
    assert table.columns == ("a", "b")
    assert (name or "V1") in said(table)
    assert len(table.original) == 3


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("income", np.sort(SCATTERED)),
        ("age", ROWS + 18),
        ("paid", np.sort(SCATTERED)),
        ("No. of cars", SCATTERED),
        ("Student number", SCATTERED),
        ("lines of code", SCATTERED),
        ("price index", np.sort(SCATTERED)),
        ("ID", SCATTERED / 7),
        ("population", 100_000 + SCATTERED * 90),
        ("revenue", 10**10 + SCATTERED * 7_654_321 // 10 * 10 + 1),
        ("customers", SCATTERED),
        ("phone", 20 + SCATTERED % 100),
        ("sales to date", 2000 + SCATTERED),
        ("shots_on_target", SCATTERED % 9),
        ("time", 1820 + SCATTERED % 270),
        ("age", [f"Name{'x' * row}" if row % 8 == 1 else 18 + row % 6 for row in ROWS]),
        ("salary", 1900 + ROWS * 7 % 200),
        ("years", ROWS % 9),
        ("rating", 1 + ROWS // 12),
        ("mark", ["absent" if row % 4 == 1 else row * 7 % 100 for row in ROWS]),
    ],
)
def test_a_real_measurement_stays(with_column, name, cells):
    assert with_column(name, cells).columns == (name, "a", "b")


@pytest.mark.parametrize(
    ("first", "last", "dropped"),
    [
        (800_000 + SCATTERED, 2 + SCATTERED % 2 * 2, {"V1", "V8"}),
        (ROWS + 1, np.repeat([1, 2, 4, 5], 15), {"V1", "V8"}),
        (SCATTERED, SCATTERED % 9, set()),
    ],
)
def test_ids_and_classes_with_no_header(read, as_text, first, last, dropped):
    measured = np.random.default_rng(2).normal(50, 9, (COUNT, 6)).round(2)
    table = read(as_text([head, *row, tail] for head, row, tail in zip(first, measured, last, strict=True)))
    assert {f"V{number}" for number in range(1, 9)} - set(table.columns) == dropped


def test_a_key_that_does_not_come_first(read, as_text):
    body = ([row + 1, 20_000 + key, key % 97, 50_000 + key] for row, key in enumerate(SCATTERED))
    assert read(as_text([["Sl_No", "Customer Key", "calls", "limit"], *body])).columns == ("calls", "limit")


@pytest.mark.parametrize("added", [["cluster", "distance"], ["类别", "距离", "类别_", "距离_"]])
def test_an_export_is_not_clustered_on_its_own_results(read, rows, as_text, values, said, added):
    body = (
        [*row, *[1 + place % 3, 0.5 + place / 8] * (len(added) // 2)] for place, row in enumerate(rows[1:])
    )
    table = read(as_text([rows[0] + added, *body]))
    np.testing.assert_array_equal(table.values, values)
    assert "earlier run" in said(table)


def test_a_short_table_may_measure_in_steps_of_one(read):
    assert read("x,y\n1,4\n2,9\n3,1\n4,4\n5,7\n").columns == ("x", "y")
    assert read("deaths,corps\n0,109\n1,65\n2,22\n3,3\n4,1\n").columns == ("deaths", "corps")


def test_row_numbers_alone_are_nothing_to_cluster(read):
    with pytest.raises(InputError, match="No column is left"):
        read(",colour,size\n1,red,big\n2,red,small\n3,blue,big\n")


def test_names_stay_as_typed(read):
    table = read("sample,a,b\n01,1,5\n02a,4,2\n03b,2,2\n1.10,9,9\nNA,3,1\n04c,5,5\n")
    assert table.names == ["01", "02a", "03b", "1.10", "NA", "04c"]


def test_the_name_column_is_the_one_in_words(read):
    table = read(
        "no,iso,kind,place,a\n1,AAA,x,Upton,5\n2,BBB,y,Downton,2\n3,CCC,X,Midton,9\n4,DDD,x,Endton,4\n"
    )
    assert table.name_column == "place"


def test_categories_line_up_with_the_rows_kept(read):
    table = read("kind,a\nx,1\ny,\nY,4\n,9\nx,3\ny,7\nx,8\ny,2\n")
    (kind,) = table.categories
    assert (kind.levels, kind.codes.tolist()) == (("x", "Y"), [0, 1, -1, 0, 1, 0, 1])
    assert (table.kept.tolist(), table.original_rows) == ([0, 2, 3, 4, 5, 6, 7], 8)


def test_options_overrule(with_column):
    assert with_column("id", ROWS, columns=("b,ID",)).columns == ("b", "id")
    assert with_column("id", ROWS, columns=("1..3",), drop=("a",)).columns == ("id", "b")
    assert with_column("id", ROWS, name="none").names is None
    named = with_column("id", ROWS, name="a")
    assert (named.columns, named.name_column) == (("b",), "a")
    with pytest.raises(InputError, match=r"no column c. The columns are id, a, b"):
        with_column("id", ROWS, drop=("c",))
    with pytest.raises(InputError, match="x would be a category, but its 60"):
        with_column("x", [f"word {row}" for row in range(COUNT)], columns=("x",))


def test_with_no_column_left_the_reasons_are_given(read):
    with pytest.raises(InputError, match=r"No column is left.*ids or codes: id.*constant: a"):
        read("id,a\n1,5\n2,5\n3,5\n")


TIED = np.repeat(np.arange(1, 61, 3), 3) + np.tile([0, 0, 2], 20)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Rank 2020", TIED[::-1]),
        ("Lp", TIED),
        ("x", TIED),
        ("record", np.arange(60) ** 2 + 7),
        ("1", range(2, 62)),
    ],
)
def test_ranks_and_record_numbers(take, measured, name, cells):
    measured.insert(0, name, cells)
    assert take(measured).columns == tuple("abc")


def test_ranks_stay_where_they_are_the_data(take, measured):
    assert len(take(measured.rank().add_suffix(" rank")).columns) == 3


@pytest.mark.parametrize(
    ("header", "first", "step", "is_date"),
    [
        ("date", 2000, 1 / 12, True),
        ("timestamp", 1.6e9, 7.25, True),
        ("year", 1565, 5, True),
        ("decade", 1500, 10, True),
        ("time", 1200, 7, False),
    ],
)
def test_early_and_fractional_dates_are_no_measurements(take, header, first, step, is_date):
    noise = np.random.default_rng(0).normal(size=(2, 40))
    table = take(pd.DataFrame({"a": noise[0], "b": noise[1], header: first + step * np.arange(40)}))
    assert (header not in table.columns) == is_date


def test_no_word_decides_alone():
    weights = [*COLUMN_WEIGHTS.values(), *SUM_WEIGHTS.values(), *ROW_WEIGHTS.values()]
    assert max(weight for own in weights for sign, weight in own.items() if sign.endswith("word")) < DECIDES


def test_a_table_of_comments_is_not_clustered_on_its_likes(take):
    comments = [f"the parcel came {row} days late and nobody said sorry" for row in ROWS]
    frame = pd.DataFrame({"comment": comments, "likes": SCATTERED % 50})
    with pytest.raises(InputError, match="mostly free text, in column comment"):
        take(frame)
    assert take(frame, columns=("likes",)).columns == ("likes",)


def test_ranks_within_each_year_and_under_any_header(take, measured):
    ranks = {"position": ROWS % 20 + 1, "ra": measured.a.round().rank()}
    assert take(measured.assign(**ranks)).columns == tuple("abc")


@pytest.mark.parametrize("levels", [3, 1000])
def test_stray_names_among_numbers_are_never_printed(take, measured, said, levels):
    names = ["Ann Lee", "Bo Chen", "Cy Diaz", "Di Egan", "Ed Fox"]
    table = take(measured[:16].assign(age=[*names, *(20 + np.arange(11) % levels)]))
    assert table.columns == (*"abc",) and not table.categories and table.name_column is None
    assert "mixed with words: age" in said(table)


@pytest.mark.parametrize(
    ("cells", "suspected"),
    [
        (np.repeat(SCATTERED[:12] % 500, 5), "category"),  # one code for each run of rows
        (np.resize([3, 17, 40, 52], COUNT), "category"),  # a designed experiment
        (1950 + SCATTERED % 70, "date"),
    ],
)
def test_a_hunch_raises_a_doubt_and_drops_nothing(take, measured, cells, suspected):
    table = take(measured.assign(zz=cells))
    assert table.columns == (*"abc", "zz")
    assert [(one.column, one.suspected, one.is_close) for one in table.doubts] == [("zz", suspected, True)]


def test_distinct_whole_numbers_in_front_are_doubted_unless_related(take, measured):
    def doubted(cells):
        table = take(measured.assign(zz=cells)[["zz", *"abc"]])
        assert "zz" in table.columns
        return [doubt.column for doubt in table.doubts if doubt.is_close]

    assert doubted(SCATTERED) == ["zz"]
    assert doubted((measured.a * 100 + measured.b * 20).round()) == []


def test_a_rating_stays_whatever_its_header_and_saved_spss_results_go(take):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(1, 6, (COUNT, 4)), columns=["safe", "Status", "fun", "sporty"])
    assert take(frame.assign(QCL_2=rng.random(COUNT))).columns == tuple(frame.columns)


def test_a_price_per_unit(take, measured):
    assert take(measured.assign(price=[f"{one}元/平米" for one in SCATTERED])).values[0, 3] == SCATTERED[0]
