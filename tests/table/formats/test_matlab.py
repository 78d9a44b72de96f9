import io

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from nearmean.table import limits
from nearmean.wording import InputError


def saved(**variables):
    scipy.io.savemat(out := io.BytesIO(), variables, do_compression=True)
    return out.getvalue()


def test_the_largest_matrix_with_its_names(read, frame, values, said):
    content = saved(
        X=values, y=np.arange(12.0) / 2, towns=list(frame.place), heads=np.array([*"pqrs"], object)
    )
    table = read(content)
    np.testing.assert_array_equal(table.values, values)
    assert (table.columns, table.names) == (tuple("pqrs"), list(frame.place))
    assert "Read X; the file also holds y" in said(table)
    assert read(content, sheet="y").columns == ("y",)


@pytest.mark.parametrize("form", ["vectors", "struct", "sparse", "cells", "structs"])
def test_other_forms_of_a_table(read, frame, rows, values, form):
    vectors = dict(zip("abcd", values.T, strict=True))
    variables = {
        "vectors": {**vectors, "k": 3},
        "struct": {"s": vectors},
        "sparse": {"m": scipy.sparse.csc_matrix(values)},
        "cells": {"raw": np.array(rows, object)},
        "structs": {"s": frame.to_records(index=False)},
    }
    np.testing.assert_array_equal(read(saved(**variables[form])).values, values)


def test_refusals(read, values, monkeypatch):
    with pytest.raises(InputError, match="no matrix"):
        read(saved(note="hello", cube=np.zeros((2, 2, 2))))
    with pytest.raises(InputError, match="damaged"):
        read(saved(X=values)[:200])
    monkeypatch.setattr(limits, "MATLAB_CELLS", 40)
    with pytest.raises(InputError, match="48 cells"):
        read(saved(X=values))
