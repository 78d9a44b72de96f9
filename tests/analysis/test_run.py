"""An analysis says nothing that is not in the data."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from nearmean import analyze, load_model
from nearmean.analysis.prepare import space
from nearmean.analysis.prepare.scaling import SCALES


@pytest.fixture
def frame():
    centres = np.array([[20, 20, 20], [60, 20, 40], [20, 60, 60]])[np.arange(60) % 3]
    values = centres + np.random.default_rng(0).normal(0, 3, (60, 3))
    return pd.DataFrame(values.round(2), columns=["wind", "snow", "rain"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("columns", [["wind", "snow", "rain"], ["snow", "rain"]])
def test_a_cluster_with_no_cell_in_a_column_has_no_centre_there(tmp_path, frame, columns):
    frame.loc[2::3, "rain"] = np.nan
    result = analyze(frame[columns], start_rows=[1, 2, 3])
    cluster, record = result.clusters[2], result.to_dict(trace=True)
    assert result.numbers[2::3].tolist() == [3] * 20 and cluster.size == 20
    assert record["clusters"][2]["centre"][-1] is record["history"][-1]["centres"][2][-1] is None
    assert result.listing("centres").rows[-1][3] is None
    assert re.search(r"rain +[\d.]+ +[\d.]+ +- ", repr(result))
    assert np.isnan(cluster.profile[-1]) and "rain" not in f"{cluster.name}{cluster.sentence}"
    assert result.projection.kind == "components"
    shared = result.fit.centres[:, :-1]
    assert result.listing("centre_distances").rows[0][3] == pytest.approx(
        np.linalg.norm(shared[0] - shared[2])
    )
    result.write(tmp_path / "r.html")
    result.save(tmp_path / "m.json")
    assert load_model(tmp_path / "m.json").predict(frame).numbers.tolist() == result.numbers.tolist()


@pytest.mark.parametrize("choice", [{"columns": ["c", "d"]}, {"drop": ["a", "b"]}])
def test_choosing_columns_does_not_change_what_a_blank_means(choice):
    rng = np.random.default_rng(0)
    parts = rng.random((40, 4)) * (rng.random((40, 4)) < [1, 1, 0.6, 0.6])
    shares = pd.DataFrame(100 * parts / parts.sum(axis=1, keepdims=True), columns=list("abcd")).round(2)
    blanked = shares.replace(0, np.nan)
    assert blanked[["c", "d"]].isna().all(axis=1).any()
    result = analyze(blanked, 2, **choice)
    np.testing.assert_array_equal(result.table.values, shares[["c", "d"]])
    assert result.model.predict(blanked).numbers.tolist() == result.numbers.tolist()


@pytest.mark.parametrize("scale", [scale for scale in SCALES if scale != "km"])
@pytest.mark.parametrize("seed", range(4))
def test_rounding_noise_is_never_printed(scale, seed):
    """Few distinct rows, with zeros, and under a linear scale with columns that sum to zero."""
    rng = np.random.default_rng(seed)
    kinds = rng.integers(3, size=(4 + seed % 2, 3)) * [0.1, 0.7, 1.3] + np.eye(4 + seed % 2, 3) + [0, 0, 0.3]
    values = np.repeat(kinds, 7, axis=0)
    if seed >= 2 and scale not in ("log", "share", "clr"):
        values -= values.mean(axis=0).round(10)
        values = np.vstack([values, -values])
    for options in ({"k": 3}, {"k": 4}, {"start_rows": [1, 8, 15]}):
        result = analyze(values, scale=scale, lang="en", **options)
        # A p value may truly be that small.
        listings = [
            [cell for title, cell in zip(one.header, row, strict=True) if title != "p"]
            for one in result.listings.values()
            for row in one.rows
        ]
        text = (
            re.sub('"p": [^,]*', "", json.dumps(result.to_dict(trace=True))) + repr(result) + repr(listings)
        )
        assert not re.findall(r".{0,60}\de-(?:1[3-9]|[2-9]\d)", text)


def test_rows_go_by_their_numbers_in_the_file(tmp_path, frame):
    frame.loc[4], frame.loc[9] = np.nan, [20, 20, 45]
    (path := tmp_path / "t.csv").write_text("Weather, made up\n\n" + frame.to_csv(index=False, na_rep="NA"))
    result = analyze(path, start_rows=[1, 2, 3], scale="none")
    assert "no measurement: source row 8." in repr(result)
    assert str(result.notes[0]) == "Far from every cluster: row 13."
    assert [row[0] for row in result.listing("membership").rows[:5]] == ["4", "5", "6", "7", "9"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{"k": 3}, {"k": 3, "trim": 0.1}, {}])
def test_a_row_of_zeros_takes_no_part_under_the_cosine(tmp_path, frame, options):
    clean = analyze(frame, metric="cosine", **options)
    frame.loc[60] = 0
    result = analyze(frame, metric="cosine", **options)
    assert result.numbers.tolist() == [*clean.numbers, 0]
    assert (result.sse, result.explained) == pytest.approx((clean.sse, clean.explained))
    assert "no direction and in no cluster (1): row 61." in repr(result)
    assert result.to_dict(trace=True)["rows"][60]["distance"] is None
    assert result.model.predict(frame).numbers.tolist() == result.numbers.tolist()
    result.write(tmp_path / "r.html", tmp_path / "r.xlsx", tmp_path / "r.csv")
    with pytest.raises(ValueError, match="Start 2 is all zeros"):
        analyze(frame, metric="cosine", start_rows=[1, 61])


@pytest.mark.parametrize("copies", [1, 20])
def test_a_chosen_k_is_fitted_in_full_once(frame, monkeypatch, copies):
    fitted, efforts = space.fitted, []

    def counted(points, settings, weights):
        efforts.append((settings.k, settings.refine))
        return fitted(points, settings, weights)

    monkeypatch.setattr(space, "fitted", counted)
    values = np.tile(frame, (copies, 1)) + np.random.default_rng(0).normal(size=(60 * copies, 3))
    result = analyze(values, range(2, 5))
    assert result.k == 3 and result.choice.scores[1].sse == result.sse
    assert efforts.count((3, 1)) == 1
    np.testing.assert_array_equal(result.numbers, analyze(values, 3).numbers)


def test_vectors_are_clustered_unscaled_and_described_by_typical_rows():
    rng, truth = np.random.default_rng(0), np.arange(150) % 3
    vectors = rng.normal(size=(3, 40))[truth] * 5 + rng.normal(size=(150, 40)) * np.arange(1, 41) / 20
    result = analyze(
        pd.DataFrame({"title": [f"Text {i}" for i in range(150)], "v": list(vectors)}), 3, lang="en"
    )
    first = vectors[result.numbers == 1]
    assert result.sse == pytest.approx(sum(vectors[truth == j].var(axis=0).sum() * 50 for j in range(3)))
    nearest = np.flatnonzero(result.numbers == 1)[
        np.linalg.norm(first - first.mean(axis=0), axis=1).argsort()
    ]
    cluster = result.to_dict()["clusters"][0]
    assert cluster["typical_rows"] == [f"Text {i}" for i in nearest[:5]]
    assert cluster["name"] == f"Like Text {nearest[0]}" and "v[1]" not in repr(result)
