"""--scale within: distance by the spread within the clusters."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from nearmean import analyze, load_model
from nearmean.analysis.prepare.whitening import Whitening
from nearmean.report.method import derivation, flow_steps

pytestmark = pytest.mark.filterwarnings("error")


def animals(rows=200, kinds=2):
    """Kinds that differ in shape, and far less than they vary in size."""
    rng, truth = np.random.default_rng(0), np.arange(rows) % kinds
    lengths = rng.normal(50, 8, (rows, 1)) + rng.normal(size=(rows, 4)) + np.outer(truth, [4, -4, 3, -3])
    return pd.DataFrame(lengths.round(2), columns=["head", "tail", "wing", "foot"]), truth


@pytest.mark.parametrize(("kinds", "k"), [(2, None), (2, 2), (3, None), (3, 3)])
def test_groups_along_a_shared_trend_are_found_unasked(kinds, k):
    frame, truth = animals(300, kinds)
    result = analyze(frame, k, lang="en")
    assert result.options.scale == "within" and adjusted_rand_score(truth, result.numbers) > 0.98
    assert "Mahalanobis" in str(result.notes[0]) and "--scale z" in str(result.notes[0])
    assert analyze(frame, kinds, scale="within").numbers.tolist() == result.numbers.tolist()
    np.testing.assert_allclose(result.centres, frame.groupby(result.numbers).mean())


def test_the_answer_on_z_scores_stands_beside_it():
    frame, _ = animals()
    result = analyze(frame)
    found = {(each.change, each.column or each.value): each for each in result.sensitivity}
    plain = analyze(frame, 2, scale="z")
    assert found["scale", "z"].ari == pytest.approx(adjusted_rand_score(result.numbers, plain.numbers))
    assert found["scale", "z"].verdict != (2, "clear") and found["drop", "foot"].ari > 0.95


def test_the_distance_is_mahalanobis_by_about_the_pooled_covariance():
    rng, truth = np.random.default_rng(0), np.arange(2000) % 2
    values = rng.normal(size=(2000, 3)) @ [[2, 1, 0], [0, 1, 1], [1, 0, 3]] + np.outer(truth, [9, -9, 0])
    result = analyze(values, 2, scale="within")
    inverse = np.linalg.inv(np.cov((values - result.centres[result.labels]).T))
    expected = cdist(values, result.centres, "mahalanobis", VI=inverse).min(axis=1)
    np.testing.assert_allclose(result.distances, expected, rtol=0.15)
    assert result.sse == pytest.approx((result.distances**2).sum())


def test_a_row_with_blanks_is_measured_over_the_cells_present():
    rng = np.random.default_rng(0)
    covariance, means = np.cov(rng.normal(size=(5, 12))), rng.normal(size=(3, 5))
    rows = np.where(rng.random((40, 5)) < [0, 0.4, 0.4, 0.4, 0.4], np.nan, rng.normal(size=(40, 5)))
    whitening = Whitening.of(covariance, means)
    found = cdist(whitening.apply(rows), whitening.apply(means))
    for row, distances in zip(rows, found, strict=True):
        has = ~np.isnan(row)
        inverse = np.linalg.inv(covariance[np.ix_(has, has)])
        [expected] = cdist([row[has]], means[:, has], "mahalanobis", VI=inverse)
        assert (distances.argmin(), distances.min()) == (expected.argmin(), pytest.approx(expected.min()))


@pytest.mark.parametrize("scale", ["within", "log-within"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"missing": "drop"},
        {"weight": "herd"},
        {"size": "95..105"},
        {"trim": 0.02},
        {"start_rows": [1, 2]},
    ],
)
def test_it_goes_with_the_other_options_and_into_the_model(tmp_path, scale, options):
    frame, truth = animals()
    frame.iloc[10:40, 0] = frame.iloc[30:50, 2] = np.nan
    columns, frame["herd"] = list(frame), 1 + np.arange(200) % 7
    result = analyze(frame, 2, scale=scale, columns=columns, **options)
    truth, placed = truth[result.table.kept], result.numbers > 0
    assert adjusted_rand_score(truth[placed], result.numbers[placed]) > 0.9 and result.sensitivity
    result.save(tmp_path / "m.json")
    stored = json.loads((tmp_path / "m.json").read_bytes())
    assert (stored["version"], stored["scaling"]["kind"]) == (3, scale)
    found = load_model(tmp_path / "m.json").predict(frame)
    assert found.numbers.tolist() == result.numbers.tolist()
    np.testing.assert_allclose(found.distances, result.distances)


def test_weights_count_in_the_covariance():
    frame, _ = animals()
    weights = np.where(frame["head"] > 55, 6, 1)
    weighted = analyze(frame.assign(herd=weights), 2, scale="within", weight="herd")
    residuals = weighted.space.points - weighted.fit.centres[weighted.labels]
    assert np.linalg.eigvalsh(np.cov(residuals.T, fweights=weights))[-1] == pytest.approx(1, abs=0.02)


def test_each_group_of_by_has_its_own():
    frame, truth = animals(400)
    result = analyze(frame.assign(site=np.repeat(["north", "south"], 200)), 2, by="site")
    for each in result.groups.values():
        assert each.options.scale == "within" and adjusted_rand_score(truth[:200], each.numbers) > 0.95


def test_a_stream_gives_what_memory_does(tmp_path):
    frame, truth = animals(60_000)
    frame.iloc[::50, 1] = np.nan
    frame.to_csv(tmp_path / "t.csv", index=False)
    whole, streamed = (analyze(tmp_path / "t.csv", tol=0, memory=memory) for memory in (None, "1MB"))
    assert streamed.table.is_sample and streamed.options.scale == "within"
    assert adjusted_rand_score(truth, whole.numbers) > 0.99 and streamed.sse == pytest.approx(whole.sse)
    assert np.concatenate([one for _, one, _ in streamed.labelled()]).tolist() == whole.numbers.tolist()


def test_the_method_tells_of_it(tmp_path):
    result = analyze(animals()[0], lang="en")
    told = " ".join(str(text) for texts, _ in derivation(result) for text in texts)
    assert "Mahalanobis" in told and any("Whiten" in str(step.text) for step in flow_steps(result))
    result.write(tmp_path / "r.html", tmp_path / "r.docx", tmp_path / "r.xlsx")


def test_round_groups_and_tiers_stay_on_z_scores():
    rng = np.random.default_rng(0)
    blobs = 9 * np.eye(3)[np.arange(150) % 3] + rng.normal(size=(150, 3))
    assert analyze(blobs).options.scale == "z"
    for _ in range(10):
        result = analyze(rng.lognormal(6, 0.3, (31, 1)) * rng.lognormal(0, 0.1, (31, 8)))
        assert (result.options.scale, result.choice.structure) == ("z", "none")


@pytest.mark.parametrize("matrix", [np.zeros((4, 4)), -np.eye(4), np.tri(4), np.eye(3)])
def test_a_damaged_whitening_is_named(tmp_path, matrix):
    analyze(animals()[0], 2).save(path := tmp_path / "m.json")
    stored = json.loads(path.read_bytes())
    stored["scaling"]["whitening"]["matrix"] = matrix.tolist()
    path.write_text(json.dumps(stored))
    with pytest.raises(ValueError, match=r"whitening\.matrix"):
        load_model(path)


def test_what_it_cannot_take_is_refused():
    with pytest.raises(ValueError, match="cannot go with --metric cosine"):
        analyze(animals()[0], scale="within", metric="cosine")
    with pytest.raises(ValueError, match="up to 500 columns"):
        analyze(np.random.default_rng(0).normal(size=(20, 501)), scale="within")
