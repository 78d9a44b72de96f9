import multiprocessing
import os
import signal
import threading
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
import threadpoolctl
from oracle import blobs

from nearmean.engine.kernels.threads import run_all, run_spans, sum_spans, thread_count
from nearmean.fit import Settings, fit


def digest(n_jobs=2, shape=(60_000, 8), k=20):
    result = fit(blobs(*shape, 3)[0], Settings(k, n_jobs=n_jobs, max_iter=15))
    return result.centres.tobytes(), result.labels.tobytes(), result.sse


@pytest.mark.parametrize(("shape", "k"), [((60_000, 8), 20), ((6000, 200), 70), ((40_000, 2), 400)])
def test_the_same_bits_on_any_number_of_threads(shape, k):
    assert len({digest(n_jobs, shape, k) for n_jobs in (1, 2, 5)}) == 1


def test_fits_side_by_side_do_not_mix():
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(digest, [2] * 3)) == {digest()}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_fit_after_its_parent():
    first = digest()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(digest).get(100) == first


def test_ctrl_c_drops_the_tasks_not_yet_begun():
    done = []

    def job(task):
        if threading.current_thread() is threading.main_thread():
            signal.raise_signal(signal.SIGINT)
        threading.Event().wait(0.01)
        done.append(task)

    former = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run_all(job, range(1000), 3)
    finally:
        signal.signal(signal.SIGINT, former)
    assert len(done) < 500


@pytest.mark.parametrize("count", [1, 7, 1000, 123_457])
@pytest.mark.parametrize("work", [1, 1e4, 1e10])
def test_spans_cover_each_item_once(count, work):
    starts, stops = zip(*run_spans(lambda *span: span, count, work, 3), strict=True)
    assert (0, *stops) == (*starts, count) and all(np.subtract(stops, starts) > 0)


def test_no_span_begins_after_one_gives_up():
    begun = []
    assert sum_spans(lambda start, stop: stop - start, 1000, 1e10, 3) == 1000
    assert sum_spans(lambda start, stop: begun.append(start) or -1, 1000, 1e10, 1) is None
    assert begun == [0]


def test_threads_that_share_the_search_for_moved_rows_give_the_same_bits():
    X = np.random.default_rng(0).normal(size=(250_017, 2))
    one, three = (fit(X, Settings(9, init=X[:9], max_iter=40, tol=0, n_jobs=n)) for n in (1, 3))
    assert np.array_equal(one.centres, three.centres) and one.sse == three.sse


def test_the_thread_count_follows_omp_num_threads(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "37")
    assert (thread_count(None), thread_count(3)) == (37, 3)


@pytest.mark.parametrize("order", "CF")
def test_the_input_is_not_copied(order):
    X = np.random.default_rng(0).standard_normal((400_000, 60), np.float32).copy(order)
    fit(X[:30_000], Settings(8, max_iter=2))
    tracemalloc.start()
    fit(X, Settings(8, max_iter=2))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.5 * X.nbytes


def test_the_limits_of_threadpoolctl_and_joblib_are_followed(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    if thread_count(None) == 1:
        pytest.skip("needs two CPUs")
    with threadpoolctl.threadpool_limits(1):
        assert (thread_count(None), thread_count(3)) == (1, 3)
    ask = joblib.delayed(thread_count)
    assert joblib.Parallel(2, backend="threading")([ask(None)] * 2) == [1, 1]
    assert joblib.Parallel(1)([ask(None)]) == [thread_count(None)]


def test_a_worker_that_has_yet_to_wake_keeps_no_array_alive(monkeypatch):
    with ThreadPoolExecutor(1) as busy:
        busy.submit((release := threading.Event()).wait)
        monkeypatch.setattr("nearmean.engine.kernels.threads._pool", lambda: busy)
        cells = np.arange(6.0)
        alive = weakref.ref(cells)
        try:
            assert np.array_equal(run_all(cells.__getitem__, [slice(3), slice(3, 6)], 2)[1], [3, 4, 5])
            del cells
            assert alive() is None
        finally:
            release.set()
