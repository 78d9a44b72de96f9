import json

import numpy as np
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
