import numpy as np
import pytest

from nearmean.table.formats import delimited

HEAD = """% Made up, 2024
@RELATION shops
@attribute shop string
@attribute 'net sales' numeric
@ATTRIBUTE\tvisits REAL
@attribute grade{1,2,3}

@DATA
"""


@pytest.mark.parametrize("count", [12, 900])
def test_attributes_name_the_columns(read, monkeypatch, count):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 4000)
    lines = [f"'Jo\\'s, no {row}', {row}.5,{row % 7 or '?'},{row % 3 + 1}\n% 1,2\n" for row in range(count)]
    table = read(HEAD + "".join(lines))
    assert (table.columns, table.categories[0].name) == (("net sales", "visits"), "grade")
    assert (table.names[-1], table.lines[1]) == (f"Jo's, no {count - 1}", 11)
    np.testing.assert_array_equal(table.values[:, 0], np.arange(count) + 0.5)
