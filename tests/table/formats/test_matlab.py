import io

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from nearmean.table import limits, read_table
from nearmean.table.formats import matlab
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


def matlab_object(name, kind):
    """A variable of class mxOPAQUE, as MATLAB stores a string, a datetime or a table."""

    def element(tag, body):
        return np.array([tag, len(body)], "<u4").tobytes() + body + bytes(-len(body) % 8)

    def words(tag, *numbers):
        return element(tag, np.array(numbers, "<u4").tobytes())

    handle = words(6, 13, 0) + words(5, 6, 1) + element(1, b"") + words(6, 0xDD000000, 2, 1, 1, 1, 1)
    names = b"".join(element(1, text) for text in (name, b"MCOS", kind))
    return element(14, words(6, 17, 0) + names + element(14, handle))


@pytest.mark.filterwarnings("error")
def test_strings_and_datetimes_beside_the_matrix(read, values, said):
    table = read(saved(X=values) + matlab_object(b"names", b"string") + matlab_object(b"days", b"datetime"))
    np.testing.assert_array_equal(table.values, values)
    assert "datetime or table: 2" in said(table)


def test_a_sparse_matrix_is_streamed_or_refused_within_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(matlab, "BLOCK_CELLS", 10_000)
    tall = scipy.sparse.random(30_000, 5, 0.3, "csc", random_state=0)
    (path := tmp_path / "t.mat").write_bytes(saved(X=tall))
    table = read_table(path, memory="2MB")
    assert table.is_sample and table.n_rows == 30_000
    np.testing.assert_allclose(table.moments.means, tall.toarray().mean(axis=0))
    for matrix, cause in (
        (scipy.sparse.eye(9000, format="csc"), "sparse matrix"),
        (np.zeros((999, 999)), "whole"),
    ):
        path.write_bytes(saved(X=matrix))
        with pytest.raises(InputError, match=f"{cause}.*may use 2 MB"):
            read_table(path, memory="2MB")
