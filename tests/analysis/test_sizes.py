import numpy as np
import pandas as pd
import pytest

from nearmean import analyze


def table():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(60, 2)) + np.repeat([[0, 0], [6, 0], [0, 6]], [40, 12, 8], axis=0)
    return pd.DataFrame(values, columns=["wind", "snow"])


@pytest.mark.parametrize(
    ("size", "low", "high"), [("equal", 15, 15), ("12..", 12, 60), ("..16", 1, 16), ((13, 17), 13, 17)]
)
def test_bounds_hold_and_distances_are_to_the_own_centre(size, low, high):
    result = analyze(table(), 4, size=size)
    assert all(low <= count <= high for count in np.bincount(result.numbers)[1:])
    assert (result.distances**2).sum() == pytest.approx(result.sse)


def test_k_is_chosen_among_those_that_can_meet_the_bounds():
    result = analyze(table(), size="4..5")
    assert result.choice.ks == [12, 13, 14, 15]
    assert {cluster.size for cluster in result.clusters} <= {4, 5}


def test_rows_set_aside_do_not_count():
    frame = table()
    frame.loc[3, "wind"] = 1e6
    assert sorted(np.bincount(analyze(frame, 3, size="equal").numbers)) == [1, 19, 20, 20]


def test_refits_keep_to_the_bounds():
    """Free refits would find the three natural groups, and call the result frail."""
    result = analyze(table(), 3, size="equal")
    assert max(each.ari for each in result.sensitivity if each.change == "scale") > 0.8
    assert result.proof is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"k": 5, "size": "1..11"},
            "5 clusters of at most 11 hold 55, which is less than the 60 rows. -k 6..60",
        ),
        ({"k": 5, "size": "13.."}, "need 65, which is more than the 60 rows"),
        ({"size": "35..40"}, "2 clusters of at least 35 need 70"),
        ({"k": 3, "size": "equal", "weight": "w"}, "row 1 alone weighs 100"),
        ({"size": "equal", "weight": "w"}, "row 1 alone weighs 100"),
        ({"k": 3, "size": "equal", "trim": 0.1}, "cannot go with --trim"),
        ({"k": 3, "size": "equal", "prove": True}, "does not cover --size"),
        ({"size": "9..3"}, "--size must be"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        analyze(table().assign(w=[100] + [1] * 59), columns="wind,snow", **options)


def test_weights_that_cannot_be_shared_out():
    with pytest.raises(ValueError, match=r"--size 9..11: no way was found"):
        analyze(table()[:5].assign(w=[6, 6, 6, 6.5, 6]), 3, weight="w", size="9..11")
