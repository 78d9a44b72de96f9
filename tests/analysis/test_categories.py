"""Categories that take part, and known classes that do not."""

import json
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from nearmean import analyze, load_model

TRUTH = np.arange(120) % 3
PLANS = np.array(["basic", "plus", "pro"])


def table():
    rng = np.random.default_rng(0)
    age, device = rng.normal(40, 9, 120).round(), np.array(["phone", "tablet", "tv"])[TRUTH]
    return pd.DataFrame(
        {"age": age, "plan": PLANS[TRUTH], "device": device, "city": rng.choice(["A", "B"], 120)}
    )


@pytest.mark.parametrize("scale", ["z", "log"])
def test_levels_are_divided_by_the_root_of_the_mean_gini_impurity(scale):
    frame = table()
    result = analyze(frame, 1, columns="plan,city", scale=scale)
    levels = pd.get_dummies(frame[["plan", "city"]]).astype(float)
    assert result.space.points == pytest.approx(
        ((levels - levels.mean()) / np.sqrt(levels.var().sum() / 2)).to_numpy()
    )


@pytest.mark.parametrize("columns", ["age,plan,device", "plan,device"])
def test_the_evidence_speaks_of_categories_and_levels(columns):
    result = analyze(table(), columns=columns, k=3, rename="plan=tariff")
    found, names = result.to_dict(), set(columns.replace("plan", "tariff").split(","))
    assert adjusted_rand_score(TRUTH, result.numbers) == 1
    assert {each["column"] for each in found["importance"]} == names
    assert {each.column for each in result.sensitivity if each.change == "drop"} == names
    first = found["clusters"][result.labels[0]]
    assert first["levels"] == {"tariff": {"basic": 1}, "device": {"phone": 1}}
    assert "tariff is basic in 100.0% (overall 33.3%)" in first["description"]
    [condition] = first["rule"]["conditions"]
    assert condition["equal"]
    assert condition["level"] in ("basic", "phone")


@pytest.mark.parametrize("missing", ["skip", "mean", "median", "zero"])
def test_a_saved_model_takes_blank_unseen_and_respelt_levels(tmp_path, missing):
    frame = table()
    frame.loc[7, "plan"] = None
    result = analyze(frame, 3, columns="age,plan,device", missing=missing, rename="plan=tariff")
    assert result.table.blank_cells == 1
    result.save(path := tmp_path / "m.json")
    assert load_model(path).predict(frame).distances == pytest.approx(result.distances)
    new = frame[:3].assign(plan=["BASIC", "plus", "pro"], device=["watch", None, "tv"])
    assert load_model(path).predict(new.iloc[:, ::-1]).numbers.tolist() == result.numbers[:3].tolist()
    path.write_text(json.dumps(json.loads(path.read_text()) | {"categories": {"plan": ["basic", "gold"]}}))
    with pytest.raises(ValueError, match="categories"):
        load_model(path)


def test_a_stream_agrees_with_memory(tmp_path):
    frame = pd.concat([table()] * 1500, ignore_index=True)
    frame.loc[1000::20_000, "plan"] = [f"rare {number}" for number in range(9)]
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    streamed, held = (analyze(path, 3, columns="age,plan,device", memory=memory) for memory in ("1MB", None))
    assert streamed.table.is_sample
    assert streamed.table.levels == held.table.levels
    assert streamed.sse == pytest.approx(held.sse)


@pytest.mark.parametrize("options", [{"scale": "clr"}, {"transpose": True}])
def test_what_takes_only_numbers_refuses_a_category(options):
    with pytest.raises(ValueError, match="The category plan cannot go with"):
        analyze(table(), 2, columns="age,plan", **options)


@pytest.mark.parametrize("k", [2, 3, 4])
def test_known_classes_are_matched_at_their_best(k):
    frame = table().assign(height=TRUTH + np.random.default_rng(1).normal(size=120) * 0.6)
    frame.loc[0, "plan"] = None
    result = analyze(frame, k, label="plan")
    known, labels, truth = result.label, result.labels[1:], TRUTH[1:]
    best = max(np.mean(np.array(order)[labels] == truth) for order in permutations(range(max(k, 3))))
    assert (known.accuracy, known.ari) == pytest.approx((best, adjusted_rand_score(truth, labels)))
    assert len(known.disagreeing) == round(119 * (1 - best))
    assert known.counts.tolist() == pd.crosstab(truth, labels).to_numpy().tolist()


def test_a_label_of_numbers_is_not_clustered():
    frame = table().assign(grade=TRUTH * 1.5)
    assert analyze(frame, 2, label="grade").table.columns == ("age",)
    with pytest.raises(ValueError, match="cannot be clustered too"):
        analyze(frame, 2, label="grade", columns="age,grade")


@pytest.mark.parametrize("columns", [None, "age,plan"])
def test_numeric_codes_as_categories_give_the_answer_of_their_words(tmp_path, columns):
    words = table()[["age", "plan"]]
    codes = words.assign(plan=np.array([1, 2, 99])[TRUTH])
    expected, result = (
        analyze(words, 3, columns="age,plan"),
        analyze(codes, 3, columns=columns, categories="plan"),
    )
    assert result.table.columns == ("age", "plan=1", "plan=2", "plan=99")
    assert result.sse == pytest.approx(expected.sse)
    result.save(tmp_path / "m.json")
    assert load_model(tmp_path / "m.json").predict(codes).numbers.tolist() == result.numbers.tolist()


def test_added_categories_reach_each_group():
    frame = table().assign(plan=TRUTH + 1)
    groups = analyze(frame, 2, by="city", categories="plan").groups.values()
    assert {each.table.columns for each in groups} == {("age", "plan=1", "plan=2", "plan=3")}


@pytest.mark.parametrize("repeats", [1, 1000])
def test_a_file_without_a_number_is_clustered_by_its_categories(tmp_path, repeats):
    lines = table()[["plan", "device", "city"]].to_csv(index=False).splitlines()
    (tmp_path / "t.csv").write_text("\n".join(["Subscribers", lines[0], *lines[1:] * repeats]) + "\n")
    result = analyze(tmp_path / "t.csv", 3, categories="plan,device")
    assert adjusted_rand_score(np.tile(TRUTH, repeats), result.numbers) == 1
    with pytest.raises(ValueError, match="categories: plan, device, city"):
        analyze(tmp_path / "t.csv", 3)
