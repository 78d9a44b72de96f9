"""The smaller races: python benchmarks/others.py [kernel predict scaling line sparse minibatch]"""

import sys
import timeit
import tracemalloc
import warnings

import numpy as np
import sklearn.cluster
from workloads import documents, groups, least_time, patches, timed

import nearmean
from nearmean.engine.assign.fused import Fused
from nearmean.engine.kernels.rows import rows_of
from nearmean.engine.kernels.threads import run_all, thread_count

LIBRARIES = nearmean, sklearn.cluster


def compare(title, ours, theirs):
    print(f"{title}: {ours:.3g} s against scikit-learn's {theirs:.3g} s, {theirs / ours:.1f}×")


def kernel():
    """Brute force with the argmin, beside a large square sgemm and a bare read of memory."""
    threads, square = thread_count(None), np.ones((4096, 4096), np.float32)
    peak = 2e-9 * 4096**3 / least_time(np.matmul, square, square, repeats=5)
    print(f"sgemm: {peak:.0f} GFLOP/s")
    for n, d, k in [(100_000, 64, 128), (100_000, 108, 256), (30_000, 768, 512)]:
        X = groups(n, d, k, 1, np.float32)
        ours = least_time(Fused(rows_of(X), k, threads), np.float64(X[:k]), repeats=5)
        speed = 2e-9 * n * d * k / ours
        print(f"{n} × {d}, k={k}: {speed:.0f} GFLOP/s, {speed / peak:.0%} of sgemm")
    X = groups(4_000_000, 16, 8, 1)
    ours = least_time(Fused(rows_of(X), 8, threads), X[:8])
    bare = least_time(run_all, np.max, np.array_split(X, threads), threads)
    print(f"4000000 × 16, k=8: {X.nbytes / ours / 1e9:.0f} GB/s, {bare / ours:.0%} of a bare read")


def predict():
    for d, k, dtype in [(16, 8, np.float64), (2, 100, np.float64), (64, 128, np.float32)]:
        X = groups(1_000_000, d, 12, 1, dtype)
        models = [library.KMeans(k, random_state=0).fit(X[:5000]) for library in LIBRARIES]
        compare(f"predict 1000000 × {d}, k={k}", *(least_time(model.predict, X) for model in models))
        names = [{"model": model, "row": X[:1]} for model in models]
        compare(
            "predict one row",
            *(min(timeit.repeat("model.predict(row)", number=200, globals=n)) / 200 for n in names),
        )


def scaling():
    figures = []
    for n in (400_000, 4_000_000):
        X = groups(n, 16, 12, 1)
        model = nearmean.KMeans(50, init=X[:50], tol=0, max_iter=20)
        seconds = least_time(model.fit, X) / model.n_iter_
        tracemalloc.start()
        model.fit(X)
        figures.append((seconds, tracemalloc.get_traced_memory()[1]))
        tracemalloc.stop()
    print(
        "ten times the rows: {:.1f}× the time of an iteration, {:.1f}× the memory".format(
            *np.divide(*figures[::-1])
        )
    )


def line():
    X = np.random.default_rng(0).lognormal(size=(1_000_000, 1))
    print(f"the optimum of 1000000 values, k=10: {least_time(nearmean.KMeans(10).fit, X):.2f} s")


def sparse():
    X = documents()
    models = [
        library.KMeans(50, init=X[:50].toarray(), n_init=1, tol=0, max_iter=10) for library in LIBRARIES
    ]
    times = [least_time(model.fit, X, repeats=2) / model.n_iter_ for model in models]
    compare(f"an iteration on {X.shape}, {X.nnz / X.shape[0]:.0f} entries a row, k=50", *times)


def minibatch():
    for X, k in [
        (groups(1_000_000, 16, 12, 1), 8),
        (groups(1_000_000, 16, 12, 1), 50),
        (patches(6, 100_000), 256),
    ]:
        figures = []
        for library in LIBRARIES:
            library.MiniBatchKMeans(k).fit(X[:5000])
            runs = [timed(library.MiniBatchKMeans(k, random_state=seed).fit, X) for seed in range(5)]
            figures.append(np.mean([(seconds, model.inertia_) for seconds, model in runs], axis=0))
        (ours, sse), (theirs, their_sse) = figures
        compare(f"MiniBatchKMeans {X.shape}, k={k}, SSE {sse / their_sse - 1:+.2%}", ours, theirs)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    RACES = {job.__name__: job for job in (kernel, predict, scaling, line, sparse, minibatch)}
    for name in sys.argv[1:] or RACES:
        RACES[name]()
