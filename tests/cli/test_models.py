import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from nearmean import analyze, load_model
from nearmean.wording import InputError

CUSTOMERS, NEW = "examples/customers.csv", "examples/new_customers.csv"
VERSION_1 = Path(__file__).parents[1] / "stored" / "model_version_1.json"


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--scale log",
        "--scale share",
        "--scale robust --missing median",
        "--scale minmax --missing drop",
        "--missing zero --trim 0.05",
        "--metric cosine --missing mean",
        "--metric cosine",
    ],
)
def test_a_model_gives_its_own_table_its_clusters_back(nearmean, options):
    fitted = nearmean(CUSTOMERS, "-k", 4, "--save", "m.json", "--json", *options.split()).json
    again = nearmean("predict", "m.json", CUSTOMERS, "--json").json
    for key in ("name", "cluster", "distance"):
        assert [row[key] for row in again["rows"]] == [row[key] for row in fitted["rows"]]
    assert [cluster["size"] for cluster in again["clusters"]] == [
        cluster["size"] for cluster in fitted["clusters"]
    ]


def test_a_version_1_file_means_what_the_manual_says():
    stored, frame = json.loads(VERSION_1.read_text(encoding="utf-8")), pd.read_csv(NEW, skiprows=1)
    scaling, clusters = stored["scaling"], stored["clusters"]
    points = (np.log(frame[stored["columns"]].to_numpy() + scaling["base"]) - scaling["shift"]) / scaling[
        "spread"
    ]
    squares = np.nansum((points[:, None] - [cluster["centre"] for cluster in clusters]) ** 2, axis=2)
    prediction = load_model(VERSION_1).predict(NEW)
    expected = np.where(squares.min(axis=1) > stored["cutoff"], 0, squares.argmin(axis=1) + 1)
    assert list(prediction.numbers) == list(expected)
    assert list(prediction.far) == list(
        (np.sqrt(squares) > [cluster["reach"] for cluster in clusters]).all(axis=1)
    )
    assert prediction.far.any()
    np.testing.assert_allclose(prediction.distances**2, squares.min(axis=1))


def test_columns_are_matched_by_name_and_one_row_will_do():
    model, frame = analyze(CUSTOMERS, 4).model, pd.read_csv(NEW, skiprows=1)
    shuffled = frame[frame.columns[::-1]].assign(extra=1.5)
    assert list(model.predict(shuffled).numbers) == list(model.predict(NEW).numbers)
    assert model.predict(shuffled[3:4]).numbers[0] == model.predict(NEW).numbers[3]
    with pytest.raises(ValueError, match=r"balance.*credit_limit"):
        model.predict(frame.drop(columns=["balance", "credit_limit"]))


def test_predict_shows_rows_and_flags_the_far_one(nearmean):
    text = nearmean("predict", VERSION_1, NEW).out
    assert "C2001" in text
    assert "only a guess: C2008" in text
    assert "已剔除" in nearmean("predict", VERSION_1, CUSTOMERS, "--lang", "zh").out


def test_predict_refuses_swapped_arguments_and_its_input_as_output(nearmean):
    assert "not a nearmean model" in nearmean("predict", NEW, VERSION_1).err
    before = Path(NEW).read_bytes()
    assert nearmean("predict", VERSION_1, NEW, "-o", NEW).status == 1
    assert Path(NEW).read_bytes() == before
    assert "--missing mean" in nearmean("predict", VERSION_1, NEW, "--missing", "mean").err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a nearmean model"),
        (b"\x80\x04\x95pickle", "not a nearmean model"),
        (b'{"format": "other"}', "not a nearmean model"),
        (b'{"format": "nearmean-model", "version": 99}', "version 99"),
        (b'{"format": "nearmean-model", "version": 1}', "columns"),
        (b'{"a": ' + b"[" * 100_000, "Cannot read"),
        (b'{"a": "\xff"}', "Cannot read"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_model_is_refused(content, cause):
    Path("m.json").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load_model("m.json")


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def damaged(rng):
    text = VERSION_1.read_bytes()
    if rng.random() < 0.3:
        at = rng.randrange(len(text))
        return text[:at] + rng.randbytes(rng.randrange(3)) + text[at + rng.choice([1, 9, len(text)]) :]
    document = json.loads(text)
    holder, key = rng.choice(list(places(document)))
    odd = [None, True, 0, -1, 1e-320, 1e149, 1e308, 10**400, np.nan, np.inf, "", "1", "\ud800", [], [[]], {}]
    holder[key] = rng.choice([*odd, "share", "cosine", "mean", "balance"])
    if rng.random() < 0.2:
        del holder[key]
    return json.dumps(document).encode()


@pytest.mark.filterwarnings("error")
def test_a_damaged_model_is_refused_or_gives_sound_answers():
    rng, refused = random.Random(0), 0
    for _ in range(800):
        Path("m.json").write_bytes(damaged(rng))
        try:
            model = load_model("m.json")
            prediction = model.predict(NEW)
        except InputError as error:
            assert error.text.render("zh") != str(error)
            refused += 1
        else:
            assert len(prediction.to_dict()["rows"]) == 8
            assert repr(prediction).encode()
            assert np.isfinite(prediction.distances).all()
            assert 0 <= prediction.numbers.min() <= prediction.numbers.max() <= model.k
    assert 500 < refused < 800


def test_a_model_keeps_the_codes_for_no_answer(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(1, 6, (90, 4)), columns=["q1", "q2", "q3", "q4"])
    frame.iloc[::9, 0] = frame.iloc[1::9, 1] = 99
    result = analyze(frame, 3)
    result.save(tmp_path / "m.json")
    model = load_model(tmp_path / "m.json")
    assert model.predict(frame[:1]).distances == pytest.approx(result.distances[:1])
    assert model.predict(frame[:1], missing="zero").table.values[0, 0] == 0
