"""Model files that earlier releases wrote for the made-up rows.csv. They are never rewritten."""

import json
from pathlib import Path

import pytest

from nearmean import load_model

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", ["model_z.json", "model_log.json", "model_trim.json", "model_cosine.json"])
def test_a_stored_model_gives_its_clusters_back(tmp_path, name):
    model = load_model(HERE / name)
    expected = json.loads((HERE / "expected.json").read_text(encoding="utf-8"))[name]
    assert model.predict(HERE / "rows.csv").numbers.tolist() == expected
    model.save(tmp_path / name)
    before, after = (json.loads((folder / name).read_bytes()) for folder in (HERE, tmp_path))
    assert (before.pop("version"), after["version"]) == (1, 2)
    del before["written_by"]
    for key, stored in before.items():
        assert after[key] == (after[key] | stored if isinstance(stored, dict) else stored)
    assert load_model(tmp_path / name).predict(HERE / "rows.csv").numbers.tolist() == expected


@pytest.mark.parametrize("name", sorted(path.name for path in HERE.glob("model[23]_*.json")))
def test_a_later_model_gives_its_clusters_back_and_is_saved_whole(tmp_path, name):
    model = load_model(HERE / name)
    expected = json.loads((HERE / "expected.json").read_text(encoding="utf-8"))[name]
    assert model.predict(HERE / "rows.csv").numbers.tolist() == expected
    model.save(tmp_path / name)
    before, after = (json.loads((folder / name).read_bytes()) for folder in (HERE, tmp_path))
    assert after | {"written_by": None} == before | {"written_by": None}
