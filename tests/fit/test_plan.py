"""Which stages run, for which data and settings."""

import pickle

import numpy as np
import pytest
import scipy.sparse
from oracle import blobs

from nearmean import KMeans, MiniBatchKMeans
from nearmean.fit import Settings, fit

RELAXED = "over-relaxed lloyd"


def names(X, k, **options):
    return [stage.name for stage in fit(X, Settings(k, **options)).stages]


@pytest.mark.parametrize(
    ("shape", "options", "first"),
    [
        ((150, 4), {}, ["k-means++", "lloyd", "swap"]),
        ((150, 4), {"init": np.eye(3, 4), "refine": 2}, ["given", "lloyd", "swap"]),
        ((150, 4), {"n_init": 3, "init": "random"}, ["random", "lloyd", "best of", "swap"]),
        ((150, 1), {}, ["k-means++", "lloyd", "exact"]),
        ((150, 1), {"trim": 0.1}, ["k-means++", "lloyd", "swap"]),
        ((30_000, 4), {"n_init": 3}, ["sample", "k-means++", "lloyd", "best of", "swap"]),
    ],
)
def test_a_search_follows_the_first_run(shape, options, first):
    found = names(blobs(*shape, 6)[0], 3, **options)
    assert found[: len(first)] == first and "grow" not in found


@pytest.mark.parametrize(
    ("shape", "options", "stages"),
    [
        ((150, 4), {"n_init": 1}, ["k-means++", "lloyd"]),
        ((150, 4), {"init": np.eye(3, 4), "algorithm": "hartigan"}, ["given", "hartigan"]),
        ((150, 4), {"refine": "fast"}, ["k-means++", "swap", RELAXED, "assign"]),
        ((30_000, 4), {}, ["sample", "k-means++", "swap", RELAXED, "lloyd"]),
        ((200_000, 4), {}, ["sample", "k-means++", "swap", "sample", RELAXED, RELAXED, "lloyd"]),
        ((1100, 64), {}, ["grow", "split-merge", "lloyd"]),
        ((1100, 64), {"refine": "fast"}, ["grow", "assign"]),
        ((150, 4), {"n_init": 1, "size_max": 50}, ["k-means++", "lloyd", "balance", "size bounds"]),
        ((150, 4), {"n_init": 1, "size_max": 150}, ["k-means++", "lloyd"]),
    ],
)
def test_the_whole_course(shape, options, stages):
    assert names(blobs(*shape, 7)[0], 3, **options) == stages


@pytest.mark.parametrize(("k", "grows"), [(256, False), (512, True)])
def test_fast_grows_narrow_rows_only_among_many_clusters(k, grows):
    assert ("grow" in names(blobs(6000, 8, 7)[0], k, refine="fast")) == grows


def test_a_fallback_is_told_and_what_it_replaced_is_not():
    X, truth = blobs(3000, 64, 12)
    X[:, 0] += 1e6 * (truth % 2)
    assert "swap" in names(X, 12) and "grow" not in names(X, 12)
    X, _ = blobs(60_000, 3, 5, spread=30)
    X[:3] = 1e5
    samples = [stage.parameters["method"] for stage in fit(X, Settings(6)).stages if stage.name == "sample"]
    assert samples == ["even", "far from centres"]


def test_smaller_forms_of_the_input_are_stages():
    pixels = np.random.default_rng(0).integers(20, size=(300_000, 3), dtype=np.uint8)
    colours, *_, last = fit(pixels, Settings(4)).stages
    assert (colours.name, colours.rows, last.rows) == ("distinct colours", 300_000, 20**3)
    hashed = scipy.sparse.random_array((100, 5000), density=0.002, rng=0).tocsr()
    assert names(hashed, 3)[:2] == ["used columns", "random partition"]


def test_a_stage_tells_its_rows_iterations_and_sse():
    X, _ = blobs(500, 3, 5)
    model = pickle.loads(pickle.dumps(KMeans(5, init=X[:5], max_iter=7, tol=0).fit(X)))
    run = model.stages_[-1]
    assert (run.rows, run.iterations, run.sse) == (500, model.n_iter_, model.inertia_)
    assert run.parameters == {"max_iter": 7}
    stages = MiniBatchKMeans(5, random_state=0).fit(X).stages_
    assert [stage.name for stage in stages] == ["k-means++", "swap", "mini-batch", "lloyd"]


def test_more_effort_makes_more_trials():
    X, _ = blobs(500, 4, 8)
    swaps = (
        next(s for s in fit(X, Settings(8, refine=r)).stages if s.name == "swap") for r in ("auto", 1, 3)
    )
    frugal, once, thrice = (stage.iterations for stage in swaps)
    assert 5 * frugal < once and thrice == pytest.approx(3 * once, rel=0.2)


def test_the_sample_stops_growing_with_the_rows():
    rows = (np.broadcast_to(np.arange(n, dtype=np.float32)[:, None], (n, 2)) for n in (400_000, 1_600_000))
    smaller, larger = (fit(X, Settings(2)).stages[0].rows for X in rows)
    assert smaller == larger < 5000


@pytest.mark.parametrize(("n", "tol"), [(5000, "auto"), (100_000, 1e-4), (100_000, 0)])
def test_over_relaxed_iterations_end_once_no_row_moves(n, tol):
    stages = fit(blobs(n, 2, 3, spread=10)[0], Settings(3, tol=tol)).stages
    assert 0 < max(stage.iterations for stage in stages if stage.name == RELAXED) < 20
