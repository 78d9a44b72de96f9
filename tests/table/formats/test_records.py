import json

import numpy as np
import pandas as pd
import pytest


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("orient", ["records", "lines", "columns", "index", "split", "table", "values"])
def test_every_form_that_pandas_writes(read, frame, values, orient, encoding):
    lines = orient == "lines"
    text = frame.to_json(orient="records" if lines else orient, lines=lines, force_ascii=False)
    table = read(text.encode(encoding))
    np.testing.assert_array_equal(table.values, values)
    assert table.names == list(frame.place)


def test_columns_as_lists(read, frame, values):
    np.testing.assert_array_equal(read(json.dumps(frame.to_dict("list"))).values, values)


def test_records_inside_an_answer_with_nested_and_absent_fields(read, said):
    records = [
        {"who": {"name": f"p{row}"}, "x": row * 1.5, "y": str(row**2 / 4), "tags": ["a"]} for row in range(9)
    ]
    del records[2]["x"]
    text = json.dumps([{"page": 1, "links": [{"next": 2}]}, records])
    table = read(text)
    assert (table.columns, table.name_column) == (("x", "y"), "who.name")
    np.testing.assert_array_equal(table.values[2:4], [[np.nan, 1], [4.5, 2.25]])
    assert "also holds 1.links" in said(table)


def test_embeddings_in_json_lines(read, values):
    table = read("\n".join(json.dumps({"v": row, "n": 3}) for row in values.tolist()))
    np.testing.assert_array_equal(table.values, values)
    assert table.vector_column == "v"


def test_a_short_list_does_not_displace_the_other_numbers(read, values):
    records = [{"a": a, "b": b, "at": at} for a, b, *at in values.tolist()]
    assert read(json.dumps(records)).columns == ("a", "b")


def test_a_fence_or_a_comment_around_it(read, frame, values):
    text = f"```json\n// made up\n{frame.to_json(orient='records')}\n```\n"
    np.testing.assert_array_equal(read(text).values, values)


@pytest.mark.parametrize("orient", ["columns", "index", "split"])
@pytest.mark.parametrize(
    ("shape", "index"), [((12, 30), "counted"), ((4, 60), "counted"), ((12, 30), "dated"), ((60, 3), "named")]
)
def test_a_frame_is_not_turned(read, shape, index, orient):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=shape).round(3)).add_prefix("gene")
    if index != "counted":
        days = pd.date_range("2024-01-01", periods=len(frame))
        frame.index = days if index == "dated" else [f"s{row}" for row in frame.index]
    np.testing.assert_array_equal(read(frame.to_json(orient=orient, date_format="iso")).values, frame)


def test_named_rows_go_by_types_or_sizes_and_else_as_pandas_writes_them(read, said):
    frame = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (12, 30)).round(3)).add_prefix("gene")
    frame = frame.rename(index="s{}".format)
    assert read(frame.assign(kind="x").to_json(orient="index")).names == list(frame.index)
    unlike = frame.T * 10.0 ** (np.arange(12) % 4)
    assert read(unlike.to_json(orient="index")).names == list(unlike.index)
    table = read(frame.to_json())
    assert table.names == list(frame.index) and "outer keys as columns" in said(table)
    assert read(frame.to_json(), sheet="rows").names == list(frame.columns)


def test_split_keeps_its_index_and_columns_of_one_name(read, frame, values):
    table = read(frame.set_index("place").set_axis([*"aabc"], axis=1).to_json(orient="split"))
    assert (table.names, table.columns) == (list(frame.place), ("a", "a (2)", "b", "c"))
    np.testing.assert_array_equal(table.values, values)


def test_a_dotted_key_beside_a_nested_one(read, values):
    table = read(json.dumps([{"a.b": first, "a": {"b": second}} for first, second, *_ in values.tolist()]))
    np.testing.assert_array_equal(table.values, values[:, :2])
