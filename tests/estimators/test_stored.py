"""Estimators that earlier releases pickled, on made-up rows."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize("name", sorted(path.name for path in STORED.glob("*.pickle")))
def test_a_stored_estimator_predicts_as_it_did_and_learns_on(name):
    rows = np.loadtxt(STORED / "rows.csv", delimiter=",", skiprows=1)
    model = pickle.loads((STORED / name).read_bytes())
    assert model.predict(rows).tolist() == json.loads((STORED / "expected.json").read_text())[name]
    assert model.get_params().keys() == type(model)().get_params().keys()
    before = model.score(rows)
    assert getattr(model, "partial_fit", model.fit)(rows).score(rows) >= before * (1 + 1e-9)
