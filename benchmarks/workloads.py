"""The data that is raced: made-up groups, and the two sample photos that come with scikit-learn."""

import os
import time
from importlib import import_module

import numpy as np
import scipy.sparse
from sklearn.datasets import load_sample_images
from threadpoolctl import threadpool_info


def faiss_at_its_best():
    """Its wheel's OpenBLAS takes a new CPU for an old one, unless it is told NumPy's choice."""
    chosen = next(pool["architecture"] for pool in threadpool_info() if pool["internal_api"] == "openblas")
    os.environ["OPENBLAS_CORETYPE"] = "Haswell" if chosen in ("Haswell", "Zen") else "SkylakeX"
    return import_module("faiss")


def groups(n, d, count, spread, dtype=np.float64):
    rng = np.random.default_rng(0)
    middles = spread * rng.normal(size=(count, d))
    return (middles[rng.integers(count, size=n)] + rng.normal(size=(n, d))).astype(dtype)


def uneven_groups(n, d, count=30):
    """Groups of unlike sizes and spreads, some of which overlap, along columns of unlike importance."""
    rng = np.random.default_rng(0)
    which = rng.choice(count, n, p=rng.dirichlet(np.ones(count)))
    middles = rng.normal(size=(count, d)) * 4 / np.sqrt(1 + np.arange(d))
    X = rng.standard_normal((n, d), np.float32 if d > 32 else np.float64)
    X *= rng.uniform(0.4, 1.2, count)[which, None]
    X += middles.astype(X.dtype)[which]
    return X


def pixels():
    return np.reshape(load_sample_images().images, (-1, 3)) / np.float32(255)


def patches(side, n):
    photos, rng = np.array(load_sample_images().images), np.random.default_rng(0)
    which, top, left = (rng.integers(size, size=n) for size in np.subtract(photos.shape[:3], (0, side, side)))
    cuts = [photos[p, y : y + side, x : x + side].ravel() for p, y, x in zip(which, top, left, strict=True)]
    return np.array(cuts) / np.float32(255)


def documents(n=100_000, words=50_000, topics=50, length=95):
    """Like TF-IDF: half of each document's words follow Zipf's law, and half its topic's own ranking."""
    rng = np.random.default_rng(0)
    ranks = (words ** rng.random((n, length))).astype(int) - 1
    topic = rng.integers(topics, size=(n, 1))
    chosen = np.where(rng.random(ranks.shape) < 0.5, ranks, (ranks * 7 + topic * 997) % words)
    cells = np.repeat(np.arange(n, dtype=np.int32), length), chosen.ravel().astype(np.int32)
    X = scipy.sparse.csr_array((np.ones(n * length), cells), (n, words))
    X.data *= np.log(n / np.bincount(X.indices)[X.indices]) + 1
    X.data /= np.repeat(np.sqrt((X * X).sum(axis=1)), np.diff(X.indptr))
    return X


WORKLOADS = {
    "small": (lambda: groups(2_000, 8, 6, 1), 5),
    "pixels": (pixels, 64),
    "geo": (lambda: groups(1_000_000, 2, 100, 20), 100),
    "table": (lambda: groups(1_000_000, 16, 12, 1), 8),
    "patches": (lambda: patches(6, 100_000), 256),
    "noise": (lambda: groups(100_000, 64, 1, 0, np.float32), 128),
    "wide": (lambda: patches(16, 30_000), 512),
}


def start_for(X, k):
    """k distinct rows."""
    rng = np.random.default_rng(1)
    return rng.permutation(np.unique(X[rng.integers(len(X), size=4 * k)], axis=0))[:k]


def timed(job, *args, **options):
    """Seconds, and the result. The pause lets the last runner's spinning threads go to sleep."""
    time.sleep(0.25)
    began = time.perf_counter()
    result = job(*args, **options)
    return time.perf_counter() - began, result


def least_time(job, *args, repeats=3, **options):
    job(*args, **options)
    return min(timed(job, *args, **options)[0] for _ in range(repeats))
