"""Small, tied, gappy and lopsided tables give a whole analysis or a clear refusal."""

import numpy as np
import pytest

from nearmean import analyze
from nearmean.analysis.prepare.scaling import SCALES
from nearmean.wording import InputError


def awkward(rng):
    shape = rng.choice([2, 3, 5, 9, 40]), rng.choice([1, 2, 3, 12])
    values = rng.lognormal(size=shape) * 10.0 ** rng.choice([-9, 0, 0, 0, 12])
    if rng.random() < 0.3:
        values = rng.integers(3, size=shape) * 1.5
    if rng.random() < 0.2:
        values = values[rng.integers(min(3, len(values)), size=len(values))]
    if rng.random() < 0.3:
        values[rng.random(shape) < 0.25] = np.nan
    options = {
        "k": [None, None, 1, 2, 3, len(values), range(1, 5)][rng.integers(7)],
        "scale": str(rng.choice(SCALES)),
        "metric": "cosine" if rng.random() < 0.25 else "euclidean",
        "trim": rng.choice([0, 0, 0.1, 0.4]),
        "init": str(rng.choice(["k-means++", "range"])),
        "refine": bool(rng.random() < 0.7),
        "max_iter": int(rng.choice([1, 300])),
        "lang": str(rng.choice(["en", "zh"])),
    }
    return values, options


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(24))
def test_an_awkward_table(seed):
    values, options = awkward(np.random.default_rng(seed))
    try:
        result = analyze(values, **options)
    except InputError as refusal:
        assert refusal.text.render("zh") != str(refusal)
        return
    record = result.to_dict(trace=True)
    assert record["history"][-1]["sse"] == pytest.approx(
        result.sse, abs=1e-12 * np.nanmax(result.space.points**2)
    )
    assert [cluster.size for cluster in result.clusters] == [
        len(cluster.members) for cluster in result.clusters
    ]
    assert 0 <= result.explained <= 1
    assert "nan" not in repr(result)
    assert np.isfinite(result.projection.points).all()
    assert len(result.listing("membership").rows) == result.n_rows
    assert len(result.listings["centres"].rows) == len(result.columns)
