"""Places, against the haversine formula of scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import haversine_distances

from nearmean import analyze, load_model

pytestmark = pytest.mark.filterwarnings("error")
TOWNS = {
    "north": [(60, 10), (60, 14), (62, 12)],
    "date line": [(-17, 180), (-20, 177), (-14, -176)],
    "pole": [(88, 0), (88, 120), (88, -120)],
    "world": [(51, 0), (-37, 175), (-33, -71)],
}


def around(towns, rows=90):
    places = np.array(towns)[np.arange(rows) % 3] + np.random.default_rng(0).normal(0, 0.2, (rows, 2))
    return pd.DataFrame({"longitude": (places[:, 1] + 180) % 360 - 180, "latitude": places[:, 0]})


def kilometres(first, second):
    return 6371 * haversine_distances(*(np.radians(np.asarray(one))[:, ::-1] for one in (first, second)))


@pytest.mark.parametrize("name", TOWNS)
def test_distances_centres_and_radii_are_those_on_the_globe(tmp_path, name):
    frame = around(TOWNS[name])
    result = analyze(frame, 3, lang="en")
    assert adjusted_rand_score(np.arange(90) % 3, result.numbers) == 1 and "--scale z" in str(result.notes[0])
    own = kilometres(frame, result.centres)[np.arange(90), result.labels]
    assert result.sse == pytest.approx((own**2).sum(), rel=1e-4)
    assert kilometres(np.array(TOWNS[name])[:, ::-1], result.centres).min(axis=1).max() < 15
    radii = [cluster["radius"] for cluster in result.to_dict(trace=True)["clusters"]]
    assert radii == pytest.approx([own[result.labels == label].max() for label in range(3)])
    assert max(cluster.sd.max() for cluster in result.clusters) < 0.3
    assert [row[6] for row in result.listings["sizes"].rows] == radii and "km of latitude" in repr(result)
    result.save(tmp_path / "m.json")
    assert load_model(tmp_path / "m.json").predict(frame).numbers.tolist() == result.numbers.tolist()


def test_a_map_has_north_up_and_is_to_scale():
    frame = around(TOWNS["north"])[["latitude", "longitude"]]
    result = analyze(frame, 3, lang="en")
    view = result.projection
    assert view.axes == ["longitude", "latitude"] and view.aspect == pytest.approx(2, rel=0.03)
    np.testing.assert_allclose(view.points, frame[view.axes])
    assert [str(result.clusters[j].name) for j in result.labels[:3]] == ["South-west", "South-east", "North"]


@pytest.mark.parametrize(("rows", "memory"), [(90, None), (150_000, "1MB")])
def test_a_place_that_lacks_a_coordinate_is_in_no_cluster(tmp_path, rows, memory):
    frame = around(TOWNS["date line"], rows)
    clean = analyze(frame.drop(4), 3, tol=0)
    frame.loc[4, "latitude"] = np.nan
    frame.to_csv(tmp_path / "t.csv", index=False)
    result = analyze(tmp_path / "t.csv", 3, tol=0, memory=memory)
    assert result.table.is_sample == bool(memory) and "Lacking a coordinate" in str(result.notes[1])
    assert result.sse == pytest.approx(clean.sse)
    assert [one.radius for one in result.clusters] == pytest.approx([one.radius for one in clean.clusters])


def test_what_is_no_place_is_refused():
    frame = around(TOWNS["north"])
    assert analyze(frame * 1000, 3).options.scale == "z"
    with pytest.raises(ValueError, match="out of range for degrees"):
        analyze(frame * 1000, 3, scale="km")
    with pytest.raises(ValueError, match="not 3 columns"):
        analyze(frame.assign(load=np.sin(frame.latitude * 99)), 3, scale="km")
    with pytest.raises(ValueError, match="cosine"):
        analyze(frame, 3, scale="km", metric="cosine")


@pytest.mark.parametrize(
    ("mark", "cell"), [(",", '"{},{}"'), (";", "{},{}"), ("\t", "{}, {}"), (",", "{} {}")]
)
def test_a_file_of_only_names_and_positions_is_read(tmp_path, mark, cell):
    places = [(31 + row % 2 + row / 1000, 121 + row / 500) for row in range(12)]
    cells = [cell.format(f"{north:.4f}", f"{east:.4f}") for north, east in places]
    lines = [f"stop {chr(65 + row)}{mark}{text}" for row, text in enumerate(cells)]
    (tmp_path / "t.csv").write_text("\n".join([f"name{mark}at", *lines]))
    result = analyze(tmp_path / "t.csv", 2)
    assert result.options.scale == "km" and result.row_names[0] == "stop A"
    assert result.table.values == pytest.approx(np.array(places))
