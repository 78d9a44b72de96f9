"""Shapes, components, profiles, and models that replay a recipe. The tables are the made-up examples."""

import html
import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score as agreement

from nearmean import KMeans, analyze, load_model
from nearmean.analysis.curves import name_curves

EXAMPLES = Path(__file__).parents[2] / "examples"
SCORES = {"score": {"price": "Q1..Q3", "quality": ["Q4", "Q5", "Q6"]}, "reverse": "Q3"}
JOBS = {
    "log": ("orders.csv", {}),
    "months": (
        "orders.csv",
        {"per": "member", "pivot": "date:month", "derive": {"spent": "sum(unit_price)"}},
    ),
    "survey": ("survey_zh.csv", SCORES),
    "items": ("survey_zh.csv", {"reverse": "Q3"}),
    "curves": ("loads.csv", {"scale": "shape"}),
    "components": (
        "districts.csv",
        {"derive": {"each": "output / people"}, "drop": "people,output", "pca": 2},
    ),
}


def example(name):
    return pd.read_csv(EXAMPLES / name)


def saved(job, folder):
    name, options = JOBS[job]
    result = analyze(EXAMPLES / name, 3, **options)
    result.save(folder / "model.json")
    return result, folder / "model.json"


@pytest.mark.parametrize("job", JOBS)
def test_a_model_replays_its_steps(job, tmp_path):
    result, path = saved(job, tmp_path)
    assert json.loads(path.read_text(encoding="utf-8"))["version"] == 3
    raw, fitted = example(JOBS[job][0]), dict(zip(result.row_names, result.distances, strict=True))
    few = raw[raw.member == "M101"] if "member" in raw else raw[4:6]
    result.write(tmp_path / "export.csv")
    for rows in (raw, few.rename(columns=str.upper), tmp_path / "export.csv"):
        found = load_model(path).predict(rows)
        assert found.distances == pytest.approx([fitted[name] for name in found.row_names])


def test_a_later_log_counts_days_from_its_own_end(tmp_path):
    result, path = saved("log", tmp_path)
    log = example("orders.csv")
    later = log.assign(date=pd.to_datetime(log.date) + pd.Timedelta(days=500))
    assert load_model(path).predict(later).distances == pytest.approx(result.distances)
    with pytest.raises(ValueError, match="missing: quantity"):
        load_model(path).predict(log.drop(columns="quantity"))


@pytest.mark.parametrize(
    "edit", [{"dates": {}}, {"per": []}, {"formulas": {"x": "sum("}}, {"scores": {"a": 3}}]
)
def test_a_damaged_recipe_is_refused(tmp_path, edit):
    path = saved("log", tmp_path)[1]
    document = json.loads(path.read_text(encoding="utf-8"))
    path.write_text(json.dumps(document | {"recipe": document["recipe"] | edit}))
    with pytest.raises(ValueError, match=r"recipe|formula for x"):
        load_model(path)


def test_shape_is_each_row_standardised():
    loads = example("loads.csv").set_index("meter")
    loads.iloc[0], loads.iloc[1, 3] = 5.0, np.nan
    result = analyze(loads, 3, scale="shape")
    expected = loads.sub(loads.mean(axis=1), axis=0).div(loads.std(axis=1).replace(0, 1), axis=0)
    assert result.space.points == pytest.approx(expected.to_numpy(), nan_ok=True)
    assert agreement(np.arange(1, 45) % 3, result.numbers[1:]) == 1


def test_tiers_of_curves_offer_shape():
    loads = example("loads.csv").set_index("meter")
    levels = loads[::3].mul(np.repeat([1, 6, 12], 5) / loads[::3].mean(axis=1), axis=0)
    assert "--scale shape" in str(analyze(levels, 3).notes)
    assert "--scale shape" not in str(analyze(levels.set_axis([*"abcdefghijkl"], axis=1), 3).notes)


def test_curves_are_named_by_peak_or_trend():
    curves = {
        "Rising": [1, 2, 3, 4, 6, 7],
        "Falling": [9, 7, 6, 4, 3, 3],
        "Peak at Mar": [1, 2, 9, 3, 1, 1],
        "Peak at Jan": [9, 2, 1, 1, 2, 8],
        "Peaks at Feb and May": [1, 9, 2, 1, 8, 2],
        "Dip at Apr": [8, 9, 8, 1, 8, 9],
    }
    means = np.array([*curves.values()], float)
    names = name_curves(means, ["Jan", "Feb", "Mar", "Apr", "May", "Jun"], False)
    assert list(map(str, names)) == list(curves)


def test_components_agree_with_scikit_learn():
    frame = example("districts.csv").iloc[:, 3:]
    plain = PCA(0.85).fit(standard := (frame - frame.mean()) / frame.std())
    result, scores = analyze(frame, 3, pca=0.85), plain.transform(standard)
    found = result.to_dict()["components"]
    assert result.sse == pytest.approx(KMeans(3, random_state=0).fit(scores).inertia_)
    assert np.abs(found["loadings"]) == pytest.approx(np.abs(np.corrcoef(frame.T, scores.T)[:6, 6:]))
    statistic = -(36 - 1 - 17 / 6) * np.log(np.linalg.det(frame.corr()))
    assert np.log(found["bartlett_p"]) == pytest.approx(scipy.stats.chi2.logsf(statistic, 15))
    assert analyze(frame.assign(twin=2 * frame.wage), 3, pca=2).to_dict()["components"]["kmo"] is None
    with pytest.raises(ValueError, match="more components than the 6"):
        analyze(frame, 3, pca=7)


def test_weights_count_as_repeats_in_components_and_profiles():
    frame = example("districts.csv").iloc[:, 3:].assign(kind=[*"xyyx"] * 9, times=[1, 2, 3] * 12)
    options = {"pca": 2, "profile": "kind,rent", "drop": "times"}
    weighed = analyze(frame, 3, weight="times", **options).to_dict()
    repeated = analyze(frame.loc[frame.index.repeat(frame.times)], 3, **options).to_dict()
    assert weighed["components"]["eigenvalues"] == pytest.approx(repeated["components"]["eigenvalues"])
    assert [one["p"] for one in weighed["profile"]] == pytest.approx(
        [one["p"] for one in repeated["profile"]]
    )


def test_a_profile_agrees_with_scipy_in_each_group():
    frame = example("survey_zh.csv").assign(wave=["a", "b"] * 45)
    for wave, result in analyze(frame, 3, by="wave", **SCORES).groups.items():
        own, (sex, age) = frame[frame.wave == wave], result.profile
        counts = pd.crosstab(own["性别"], result.numbers)
        assert sex.p == pytest.approx(scipy.stats.chi2_contingency(counts).pvalue)
        assert sex.effect == pytest.approx(scipy.stats.contingency.association(counts))
        assert age.p == pytest.approx(
            scipy.stats.f_oneway(*(one for _, one in own.groupby(result.numbers)["年龄"])).pvalue
        )


@pytest.mark.parametrize(
    ("job", "told"),
    [
        ("log", "aggregated by member into 60"),
        ("survey", "Cronbach's α = 0.9"),
        ("curves", "Peaks at 08:00 and 20:00"),
        ("components", "KMO = 0."),
    ],
)
def test_the_reports_tell_each_job(job, told, tmp_path):
    name, options = JOBS[job]
    result = analyze(EXAMPLES / name, 3, lang="en", **options)
    for suffix in ("docx", "html", "xlsx"):
        result.write(tmp_path / f"report.{suffix}")
    document = zipfile.ZipFile(tmp_path / "report.docx").read("word/document.xml").decode()
    assert told in html.unescape(re.sub("<.*?>", "", document))


def test_tiers_of_answers_have_higher_marks():
    names = [
        str(one.name) for one in analyze(example("survey_zh.csv"), 2, columns="Q4..Q6", lang="en").clusters
    ]
    assert names == ["Higher marks", "Lower marks"]
