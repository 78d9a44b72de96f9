"""Input that is ordinary, and must be taken."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

from nearmean import analyze, load_model


def spending():
    logs = np.array([[2, 2], [6, 2], [6, 7]])[np.arange(90) % 3]
    return pd.DataFrame(
        np.exp(logs + np.random.default_rng(0).normal(0, 0.4, (90, 2))), columns=["food", "rent"]
    )


@pytest.mark.parametrize("cell", [0, -5])
def test_a_new_cell_with_no_logarithm_is_taken_as_very_low_and_flagged(cell):
    frame = spending()
    result = analyze(frame, 3, scale="log")
    frame.loc[1, "food"] = cell
    found = result.model.predict(frame)
    assert np.delete(found.numbers, 1).tolist() == np.delete(result.numbers, 1).tolist()
    assert found.numbers[1] == result.numbers[0] and np.flatnonzero(found.far).tolist() == [1]


def test_logarithms_are_signed_where_a_column_has_negatives(tmp_path):
    frame = spending().assign(rent=lambda t: t.rent - 9)
    result = analyze(frame, 3, scale="log")
    typical = np.exp(np.log(frame.rent.abs()).mean())
    logs = np.sign(frame.rent) * np.log1p(frame.rent.abs() / typical)
    np.testing.assert_allclose(result.space.points[:, 1], (logs - logs.mean()) / logs.std())
    np.testing.assert_allclose(result.projection.points, frame)
    result.save(tmp_path / "m.json")
    assert load_model(tmp_path / "m.json").predict(frame).numbers.tolist() == result.numbers.tolist()


@pytest.mark.parametrize("ks", ["2,4,6", "6，4，2", range(2, 7, 2), [6, 2, 4, 4], np.array([2, 4, 6])])
def test_k_may_be_any_list(tmp_path, ks):
    pd.DataFrame(make_blobs(200, 3, centers=4, cluster_std=0.3, random_state=0)[0]).add_prefix("m").to_csv(
        tmp_path / "t.csv", index=False
    )
    result = analyze(tmp_path / "t.csv", ks)
    assert (result.k, result.choice.ks) == (4, [2, 4, 6]) and result.command.endswith('-k "2,4,6"')


def test_a_list_of_k_keeps_to_the_size_bounds():
    assert analyze(spending(), [2, 3, 5, 9], size="15..40").choice.ks == [3, 5]


@pytest.mark.parametrize("ks", [[], "2,x", [0, 3], [2.5, 3], ",", range(0, 9, 3)])
def test_a_bad_list_of_k_is_refused(ks):
    with pytest.raises(ValueError, match="-k"):
        analyze(spending(), ks)


def test_a_stream_is_judged_by_all_its_rows_not_by_its_sample(tmp_path, monkeypatch):
    monkeypatch.setattr("nearmean.table.stream.sampler._MOST_SAMPLED", 100)
    rows = np.random.default_rng(0).normal(size=(1500, 2)).round(4)
    pd.DataFrame(np.tile(rows, (60, 1)), columns=["a", "b"]).to_csv(path := tmp_path / "t.csv", index=False)
    result = analyze(path, 1000, memory="1MB", refine=0, max_iter=2)
    assert len(result.table.values) < 1000 and sum(cluster.size for cluster in result.clusters) == 90_000
    assert "1000" in repr(result).replace(",", "")
    with pytest.raises(ValueError, match=r"90,?000 rows hold only 1,?500"):
        analyze(path, 2000, memory="1MB")
    with pytest.raises(ValueError, match=r"there are 90,?000"):
        analyze(path, 100_000, memory="1MB")
