import pytest

from nearmean.analysis import Listing
from nearmean.report.text_tables import as_text_table


@pytest.mark.parametrize(
    ("mean", "sd", "shown"),
    [
        (59.8497, 0.0432, "59.850 ± 0.043"),
        (5252.3, 586.1, "5,252 ± 586"),
        (2.5, None, "2.500"),
        (None, None, "–"),
    ],
)
def test_a_mean_has_the_digits_that_its_spread_needs(mean, sd, shown):
    header = ["column", "mean", "sd", "F", "p", "η²"]
    table = as_text_table(Listing("differences", "", header, [["x", mean, sd, 35.081, 1e-9, 0.714]]), str)
    assert table.rows == [["x", shown, "35.08", "< 0.001", "0.71"]]
