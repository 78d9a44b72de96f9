"""How algorithm="auto" compares with the best forced choice, over shapes and two kinds of data."""

import itertools
import time
import warnings

import numpy as np
from workloads import groups, start_for

from nearmean import KMeans

ALGORITHMS = ["auto", "lloyd", "elkan", "kdtree"]


def seconds(X, start, algorithm):
    began = time.perf_counter()
    KMeans(len(start), init=start, tol=0, max_iter=25, algorithm=algorithm).fit(X)
    return time.perf_counter() - began


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    worst = 0
    for d, k, spread in itertools.product(
        [1, 2, 4, 8, 16, 64, 256, 1024], [2, 8, 32, 128, 512, 4096], [0, 2]
    ):
        X = groups(
            int(np.clip(3e9 / (k + 30) / (d + 8), 4 * k, 300_000)), d, max(k // 2, 3), spread, np.float32
        )
        start = start_for(X, k)
        tried = ALGORITHMS[: 4 if d <= 16 else 3]
        times = np.min([[seconds(X, start, algorithm) for algorithm in tried] for _ in range(3)], axis=0)
        worst = max(worst, ratio := times[0] / times[1:].min())
        listed = "  ".join(f"{name} {1e3 * each:6.1f} ms" for name, each in zip(tried, times, strict=False))
        print(
            f"{len(X):6} × {d:<4} k={k:<4} {'groups' if spread else 'noise':6} {ratio:.2f}  {listed}",
            flush=True,
        )
    print(f"auto took at most {worst:.2f} times the best forced choice")
