import numpy as np
import pandas as pd
import pytest

from nearmean import analyze, load_model

VALUES = np.random.default_rng(0).normal(size=(30, 2)) + 20 * (np.arange(30) % 3)[:, None] * [1, -1]
FRAME = pd.DataFrame(VALUES, columns=["wind", "snow"])


def test_new_names_reach_the_results_and_the_model_reads_the_old_columns(tmp_path):
    result = analyze(FRAME, 3, rename={"wind": "Gusts, m/s"}, cluster_names="Calm,Fair,Wild")
    record = result.to_dict()
    assert [column["name"] for column in record["columns"]] == ["Gusts, m/s", "snow"]
    assert [cluster["name"] for cluster in record["clusters"]] == ["Calm", "Fair", "Wild"]
    assert "wind" not in repr(result) + repr(result.listings)
    result.save(tmp_path / "m.json")
    model = load_model(tmp_path / "m.json")
    assert (model.columns, model.titles) == (("wind", "snow"), ("Gusts, m/s", "snow"))
    prediction = model.predict(FRAME)
    assert prediction.numbers.tolist() == result.numbers.tolist()
    assert prediction.cluster_names[1:] == ["Calm", "Fair", "Wild"]


def test_some_clusters_can_be_named():
    plain, named = analyze(FRAME, 3), analyze(FRAME, 3, cluster_names={2: "Fair, {mostly}"})
    names = [str(cluster.name) for cluster in plain.clusters]
    assert [str(cluster.name) for cluster in named.clusters] == [names[0], "Fair, {mostly}", names[2]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rename": "wnid=x"}, "nearest is “wind”"),
        ({"rename": "wind"}, "OLD=NEW"),
        ({"rename": "wind=snow"}, "two columns called “snow”"),
        ({"cluster_names": "a,b"}, "2 entries for 3 clusters"),
        ({"cluster_names": "4=a"}, "no cluster 4"),
    ],
)
def test_names_that_do_not_fit_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        analyze(FRAME, 3, **options)
