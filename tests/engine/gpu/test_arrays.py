"""Arrays that are on the GPU already, and the doors that lead there."""

import pickle

import numpy as np
import pytest
from oracle import blobs, same_partition

from nearmean import KMeans, MiniBatchKMeans, analyze, k_means_many

X, TRUTH = blobs(2000, 20, 5)


@pytest.fixture(params=["torch", "cupy"])
def put(request, torch):
    if request.param == "cupy":
        return pytest.importorskip("cupy").asarray
    return lambda values: torch.as_tensor(values, device="cuda")


def host(array):
    return array.get() if hasattr(array, "get") else array.cpu().numpy()


def test_answers_come_back_in_the_kind_of_array_given(put):
    rows, weights = put(X.astype(np.float32)), np.arange(2000.0) % 3
    model = KMeans(5, init=rows[:5], n_init=1).fit(rows, sample_weight=put(weights))
    plain = KMeans(5, init=host(rows[:5]), n_init=1).fit(host(rows), sample_weight=weights)
    for ask in (
        lambda model, _: model.labels_,
        lambda model, _: model.cluster_centers_,
        KMeans.predict,
        KMeans.transform,
        lambda model, rows: model.nearest(rows, 2)[0],
        lambda model, rows: model.nearest(rows, 2)[1],
    ):
        found, expected = ask(model, rows), ask(plain, host(rows))
        assert type(found) is type(rows) and found.device == rows.device
        assert host(found).dtype == expected.dtype and host(found) == pytest.approx(expected, rel=1e-6)
    assert model.score(rows, sample_weight=put(weights)) == pytest.approx(-plain.inertia_)
    assert np.array_equal(model.predict(host(rows)), plain.labels_)


def test_a_trace_from_a_start_that_a_function_gives(put):
    steps = KMeans(5, init=lambda rows, k, random_state: rows[:k], n_init=1).fit_trace(rows := put(X))
    assert {type(array) for step in steps for array in (step.labels, step.centres)} == {type(rows)}
    assert np.array_equal(host(steps[0].centres), X[:5])


def test_views_are_read_as_they_lie(put):
    rows = put(X)
    for view in (rows[::2, 3:], rows.T.T[:, ::3], put(X.T.copy()).T):
        model = KMeans(5, random_state=0).fit(view)
        assert np.array_equal(host(model.labels_), model.predict(host(view)))


def test_a_reversed_cupy_view(torch):
    rows = pytest.importorskip("cupy").asarray(X)[::-1]
    assert same_partition(KMeans(5).fit_predict(rows).get(), TRUTH[::-1])


@pytest.mark.parametrize("kind", ["float16", "bfloat16", "int32"])
def test_narrow_tensors_and_those_that_want_gradients(torch, kind):
    rows = torch.tensor(X * 4, device="cuda", requires_grad=True).to(getattr(torch, kind))
    model = KMeans(5, random_state=0).fit(rows)
    assert same_partition(host(model.labels_), TRUTH)
    assert model.cluster_centers_.dtype == (torch.float64 if kind == "int32" else torch.float32)


def test_a_tensor_with_no_room_for_its_rounded_copy(put, little_memory):
    rows = put(np.tile(X, (2, 1)))
    assert same_partition(host(KMeans(5, random_state=0).fit_predict(rows)), np.tile(TRUTH, 2))


def test_inside_inference_mode_and_on_another_stream(torch):
    rows = np.tile(X, (200, 1))
    with torch.inference_mode(), torch.autocast("cuda"), torch.cuda.stream(torch.cuda.Stream()):
        labels = KMeans(5, random_state=0, device="cuda").fit_predict(rows)
    assert same_partition(labels, np.tile(TRUTH, 200))


def test_a_pickle_needs_no_gpu(put):
    model = KMeans(5, random_state=0).fit(put(X))
    stored = pickle.dumps(model)
    assert b"torch" not in stored and b"cupy" not in stored
    assert np.array_equal(pickle.loads(stored).predict(X), host(model.labels_))


def test_what_runs_on_the_cpu_takes_a_copy(put):
    assert same_partition(KMeans(5, device="cpu", trim=1e-6).fit_predict(put(X)), TRUTH)
    assert same_partition(MiniBatchKMeans(5, random_state=0).fit_predict(put(X)), TRUTH)
    assert same_partition(k_means_many(put(X[None]), 5, random_state=0)[1][0], TRUTH)
    with pytest.raises(ValueError, match=r'trim.*device="cpu"'):
        KMeans(5, trim=0.1).fit(put(X))


def test_bad_arrays_are_refused(put):
    with pytest.raises(ValueError, match="2D"):
        KMeans(2).fit(put(X[0]))
    with pytest.raises(ValueError, match="Complex"):
        KMeans(2).fit(put(X.astype(complex)))
    with pytest.raises(ValueError, match="19 features"):
        KMeans(2).fit(put(X)).predict(put(X[:, 1:]))
    with pytest.raises(ValueError, match="is on cuda:0, but the device is cuda:7"):
        KMeans(2, device="cuda:7").fit(put(X))


def test_a_full_gpu_is_named(torch):
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(1e-6)
    try:
        with pytest.raises(ValueError, match="too little free memory"):
            KMeans(500, device="cuda").fit(np.tile(X, (2, 500)))
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


def test_a_table_is_analysed_as_on_the_cpu(torch):
    ours, theirs = analyze(X, device="cuda"), analyze(X)
    assert np.array_equal(ours.numbers, theirs.numbers)
