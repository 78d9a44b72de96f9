"""Clusters of equal size, beside k-means-constrained and beside a fit with no bounds; then `balance`."""

import tracemalloc
import warnings

import numpy as np
from k_means_constrained import KMeansConstrained
from workloads import least_time, timed, uneven_groups

from nearmean import KMeans


def equal(kind, n, k, **options):
    return kind(k, size_min=n // k, size_max=-(-n // k), random_state=0, **options)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    equal(KMeans, 9000, 9).fit(uneven_groups(9000, 8))
    for n, d, k in [(200, 4, 5), (2000, 2, 40), (5000, 30, 10)]:
        X = uneven_groups(n, d)
        (ours, model), (theirs, peer) = (
            timed(equal(kind, n, k).fit, X) for kind in (KMeans, KMeansConstrained)
        )
        excess = model.inertia_ / peer.inertia_ - 1
        print(
            f"{n} × {d}, k={k}: {ours:.3g} s against {theirs:.3g} s, {theirs / ours:.0f}×, SSE {excess:+.2%}"
        )
    for n in (100_000, 1_000_000):
        X = uneven_groups(n, 8)
        bounded, free = (
            least_time(model.fit, X) for model in (equal(KMeans, n, 50), KMeans(50, random_state=0))
        )
        tracemalloc.start()
        equal(KMeans, n, 50).fit(X)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{n} × 8, k=50: {bounded:.3g} s, {bounded / free:.1f} free fits, {peak / n:.0f} bytes a row")
    for n, d, k in [(100_000, 8, 50), (1_000_000, 8, 50), (100_000, 128, 1000), (500_000, 8, 8192)]:
        X = uneven_groups(n, d)
        KMeans(20, balance=0.05).fit(X[:70_000])
        (seconds, model), (free_seconds, free) = (
            timed(KMeans(k, balance=balance, random_state=0).fit, X) for balance in (0.05, None)
        )
        sizes = np.bincount(model.predict(X)) * k / n
        print(
            f"{n} × {d}, k={k}, balance=0.05: {seconds:.3g} s, {seconds / free_seconds:.1f} free fits, "
            f"SSE {model.inertia_ / free.inertia_ - 1:+.1%}, sizes within {abs(sizes - 1).max():.1%}"
        )
