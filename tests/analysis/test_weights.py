"""A weight counts as repeated rows."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from nearmean import analyze
from nearmean.analysis.evidence.relaxation import lower_bound
from nearmean.table.moments import quantiles


def table(rows=45, least=1):
    rng = np.random.default_rng(0)
    truth = np.arange(rows) % 3
    values = np.array([[20, 20, 20], [28, 20, 26], [20, 29, 33]])[truth] + rng.normal(size=(rows, 3)) * 1.5
    frame = pd.DataFrame(values, columns=["wind", "snow", "rain"])
    return frame.assign(
        kind=np.array(list("abc"))[(truth + (rng.random(rows) < 0.2)) % 3], w=rng.integers(least, 6, rows)
    )


def repeated(frame):
    return frame.loc[frame.index.repeat(frame.w)].drop(columns="w").reset_index(drop=True)


def figures(listing):
    return [cell for row in listing.rows for cell in row if isinstance(cell, int | float)]


@pytest.mark.parametrize(
    "options",
    [{"scale": scale} for scale in ("z", "robust", "log", "share", "clr", "minmax")]
    + [{"missing": rule} for rule in ("skip", "mean", "median", "zero")]
    + [{"metric": "cosine"}],
    ids=str,
)
def test_every_statistic_is_that_of_the_repeated_rows(options):
    frame = table(least=0 if options.get("scale") in ("z", "robust") else 1)
    if "missing" in options:
        frame.loc[[3, 10], "snow"] = np.nan
    options |= {"k": 3, "label": "kind", "trim": 0}
    weighted, plain = analyze(frame, weight="w", **options), analyze(repeated(frame), **options)
    assert (weighted.sse, weighted.explained) == pytest.approx((plain.sse, plain.explained))
    assert weighted.reach == pytest.approx(plain.reach)
    assert [(one.weight, one.share) for one in weighted.clusters] == [
        (one.size, one.share) for one in plain.clusters
    ]
    assert weighted.diagnostics.mean_silhouette == pytest.approx(plain.diagnostics.mean_silhouette)
    assert (weighted.label.accuracy, weighted.label.ari) == pytest.approx(
        (plain.label.accuracy, plain.label.ari)
    )
    for key in ("centres", "spread", "anova", "importance", "rules", "classes"):
        assert figures(weighted.listing(key)) == pytest.approx(figures(plain.listing(key))), key


def test_k_is_chosen_and_scored_as_for_repeated_rows():
    weighted, plain = analyze(table(), range(2, 5), weight="w"), analyze(repeated(table()), range(2, 5))
    assert weighted.k == plain.k == 3
    for name in ("sse", "silhouette", "calinski_harabasz", "davies_bouldin"):
        assert getattr(weighted.choice.scores[1], name) == pytest.approx(
            getattr(plain.choice.scores[1], name)
        )


def test_large_weights_are_no_evidence_of_groups():
    rng = np.random.default_rng(1)
    cloud = pd.DataFrame(rng.normal(size=(40, 2)), columns=["x", "y"]).assign(w=rng.integers(1e5, 1e6, 40))
    assert analyze(cloud, weight="w").choice.structure == "none"


def test_weights_that_are_shares_give_the_same_clusters():
    frame = table()
    shares = analyze(frame.assign(w=frame.w / frame.w.sum()), 3, weight="w")
    assert shares.centres == pytest.approx(analyze(frame, 3, weight="w").centres)
    assert np.isfinite([cluster.sd for cluster in shares.clusters]).all()


def test_quantiles():
    frame, shares = table(least=0), [0, 0.1, 0.5, 0.75, 1]
    found = quantiles(frame[["wind"]].to_numpy(), shares, frame.w.to_numpy(float))
    assert found[:, 0] == pytest.approx(np.quantile(repeated(frame).wind, shares))


@pytest.mark.parametrize("seed", range(6))
def test_the_bound_meets_the_weighted_optimum_from_below(seed):
    rng = np.random.default_rng(seed)
    points, weights = rng.normal(size=(8, 2)), rng.lognormal(size=8)

    def error(labels):
        parts = [(points[labels == label], weights[labels == label]) for label in (0, 1)]
        return sum(w @ ((x - np.average(x, axis=0, weights=w)) ** 2).sum(axis=1) for x, w in parts)

    best = min(map(np.array, list(product((0, 1), repeat=8))[1:-1]), key=error)
    bound = lower_bound(points, weights, best, 2, error(best), 1e-4, 1e8, lambda share: None)
    assert 0.99 * error(best) <= bound <= error(best)


def test_a_stream_agrees_with_memory(tmp_path):
    table(30_000).to_csv(path := tmp_path / "t.csv", index=False)
    options = {"k": 3, "weight": "w", "label": "kind"}
    streamed, held = analyze(path, memory="1MB", **options), analyze(path, **options)
    assert streamed.table.is_sample
    assert streamed.centres == pytest.approx(held.centres, rel=1e-3)
    assert streamed.label.counts == pytest.approx(held.label.counts, abs=10)
    for asked in ({"size": "equal"}, {"scale": "robust"}, {"missing": "median"}):
        with pytest.raises(ValueError, match="memory"):
            analyze(path, memory="1MB", **options, **asked)


def test_a_blank_weight_is_left_out_and_a_bad_one_is_named():
    frame = table().astype({"w": object})
    frame.loc[4, "w"] = None
    result = analyze(frame, 3, weight="w")
    assert result.n_rows == 44
    assert "no weight (1)" in str(result)
    for bad in (-2, "many"):
        frame.loc[4, "w"] = bad
        with pytest.raises(ValueError, match=f"{bad}.* is no weight"):
            analyze(frame, 3, weight="w")
    with pytest.raises(ValueError, match="No row has a weight"):
        analyze(frame.assign(w=0), 3, weight="w")
    with pytest.raises(ValueError, match=r"mean.* wind"):
        analyze(frame, 3, weight="wnd")


def test_a_gross_outlier_has_no_part_in_the_mean_that_fills_blanks():
    frame = table(300).drop(columns=["kind", "w"])
    frame.loc[5, "wind"], frame.loc[[7, 8], "wind"] = 1e6, np.nan
    result = analyze(frame, 3, missing="mean")
    assert np.flatnonzero(result.numbers == 0).tolist() == [5]
    assert (
        result.table.values[7, 0] == result.table.blanks.fill[0] == pytest.approx(frame.wind.drop(5).mean())
    )
