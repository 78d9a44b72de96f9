"""The rows that an index scans for 90% of the ten true neighbours, with faiss's centres and ours.

    python benchmarks/index.py VECTORS.npy:K [VECTORS.npy:K ...]

2,000 of the vectors are kept out as queries. Each time includes a label for every row. Needs faiss-cpu.
"""

import sys
import time
from functools import partial

import faiss
import numpy as np

from nearmean import KMeans


def by_faiss(X, k, **options):
    model = faiss.Kmeans(X.shape[1], k, min_points_per_centroid=1, **options)
    model.train(X)
    model.assign(X)
    return model.centroids


def by_us(X, k, for_index):
    model = KMeans(k, refine="fast", random_state=0).fit(X)
    return model.index_centers(X) if for_index else model.cluster_centers_


def rows_scanned(centres, X, queries, truth):
    k = len(centres)
    lists, probes = faiss.knn(X, centres, 1)[1][:, 0], faiss.knn(queries, centres, k)[1]
    found_at = np.take_along_axis(probes.argsort(axis=1), lists[truth], axis=1)
    recall = np.bincount(found_at.ravel(), minlength=k).cumsum() / truth.size
    return np.interp(0.9, recall, np.bincount(lists, minlength=k)[probes].mean(axis=0).cumsum())


RUNNERS = {
    "faiss": by_faiss,
    "spherical": partial(by_faiss, spherical=True),
    "our means": partial(by_us, for_index=False),
    "index_centers": partial(by_us, for_index=True),
}

if __name__ == "__main__":
    for path, _, k in (argument.rpartition(":") for argument in sys.argv[1:]):
        vectors = np.random.default_rng(0).permutation(np.load(path)).astype(np.float32)
        queries, X = np.split(vectors, [2000])
        truth = faiss.knn(queries, X, 10)[1]
        by_us(X[:5000], 64, for_index=True)  # loads the kernels
        print(f"{path}: {len(X):,} × {X.shape[1]}, k={k}")
        for name, run in RUNNERS.items():
            began = time.perf_counter()
            centres = run(X, int(k))
            seconds = time.perf_counter() - began
            print(
                f"  {name:14}{rows_scanned(centres, X, queries, truth):8,.0f} rows{seconds:7.2f} s",
                flush=True,
            )
