import numpy as np
import pandas as pd
import pytest

from nearmean.table import Blanks, ReadOptions, read_centres, read_new_rows, read_table
from nearmean.wording import InputError


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "new.csv").write_text(text, encoding="utf-8")
        return tmp_path / "new.csv"

    return write


def test_one_new_row_is_matched_by_name(file):
    table = read_new_rows(
        file("Body Mass,who,extra,ID,gap\n5,x,9,1,\n"), ["id", "gap", "body_mass"], Blanks()
    )
    np.testing.assert_array_equal(table.values, [[1, np.nan, 5]])
    assert (table.names, table.columns) == (["x"], ("id", "gap", "body_mass"))


def test_new_rows_get_the_models_fill(file):
    table = read_new_rows(file("a,b\n1,\n,4\n"), ["a", "b"], Blanks("mean", (10.0, 20.0)))
    assert table.values.tolist() == [[1, 20], [10, 4]]


def test_one_row_of_a_frame_is_a_new_row():
    frame = pd.DataFrame({"name": ["x", "y"], "b": [2.5, 4], "a": [1, 3]})
    table = read_new_rows(frame.iloc[1], ["a", "b"], Blanks(), named_by="name")
    assert (table.values.tolist(), table.names) == ([[3, 4]], ["y"])
    assert read_new_rows(frame.a, ["a"], Blanks()).values.tolist() == [[1], [3]]


def test_decisions_read_as_sentences_at_a_prompt(read):
    assert repr(read("1,5.5\n7,2\n3,3\n").decisions[0]).startswith("'There is no header")


def test_missing_columns_are_named(file):
    with pytest.raises(InputError, match=r"missing: c, d. The file has a, b"):
        read_new_rows(file("a,b\n1,2\n"), ["a", "c", "d"], Blanks())


@pytest.mark.parametrize("text", ["1,2\n3,4\n", "b,cluster,a\n2,1,1\n4,2,3\n", "low 1 2\nhigh 3 4\n"])
def test_start_centres(file, text):
    assert read_centres(file(text), ["a", "b"]).tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(("text", "cause"), [("1,2,3\n", "but has 3"), ("a,b\n1,2\n3,\n", "row 3, column b")])
def test_bad_start_centres(file, text, cause):
    with pytest.raises(InputError, match=cause):
        read_centres(file(text), ["a", "b"])


@pytest.mark.parametrize("largest", ["codes", "one row"])
def test_a_sheet_that_cannot_be_clustered_gives_way_to_the_next(tmp_path, frame, values, said, largest):
    codes = pd.DataFrame({"id": range(1, 200), "name": [f"item {n}" for n in range(199)]})
    wide = pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (1, 99))).add_prefix("x")
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as book:
        {"codes": codes, "one row": wide}[largest].to_excel(book, sheet_name="list", index=False)
        frame.to_excel(book, sheet_name="data", index=False)
    table = read_table(path)
    np.testing.assert_array_equal(table.values, values)
    assert table.sheet == "data" and "Sheet list has the most numbers, but was passed over" in said(table)
    np.testing.assert_array_equal(read_new_rows(path, table.columns, table.blanks).values, values)
    with pytest.raises(InputError, match="no column nothing"):
        read_table(path, ReadOptions(columns=("nothing",)))
