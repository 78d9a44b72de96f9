import numpy as np
import pandas as pd
import pyreadstat
import pytest

from nearmean.table import read_table
from nearmean.wording import InputError


def test_spss_labels_tell_kinds_from_ratings(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(1, 3, (30, 4)), columns=["v", "q1", "q2", "q3"])
    labels = {"v": {1: "town", 2: "country"}} | {name: {1: "no", 2: "yes"} for name in frame.columns[1:]}
    labels["q1"][9] = "refused"
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    table = read_table(tmp_path / "a.sav")
    assert (table.columns, table.categories[0].levels) == (("q1", "q2", "q3"), ("country", "town"))


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_a_wrong_encoding_is_not_a_damaged_file(read, tmp_path, frame, write):
    write(frame.assign(place=[f"QQQQ{row}" for row in range(12)]), tmp_path / "made")
    content = (tmp_path / "made").read_bytes().replace(b"QQQQ", "青山".encode("gbk"))
    assert read(content, encoding="gbk").names[0] == "青山0"
    for encoding, cause in [
        (None, "it declares"),
        ("utf-8", "not utf-8 text"),
        ("klingon", "no text encoding"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(content, encoding=encoding)
