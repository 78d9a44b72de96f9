"""The default fit beside scikit-learn's, over a grid of rows, columns and k.

python benchmarks/default_grid.py [--most-work 3e9] [--rows N ...] [--columns D ...] [--clusters K ...]

A cell is passed over where rows × columns × k exceeds the most work, as scikit-learn then takes minutes.
"""

import argparse
import itertools
import time
import warnings

import numpy as np
import sklearn.cluster
from workloads import uneven_groups

import nearmean

CLIFF = 2.5
"""Neighbours may differ in time by this much more than their work does."""


def measure(library, X, k, seeds):
    """The median seconds and the mean SSE."""
    time.sleep(0.05)  # the last runner's threads spin for a while
    runs = []
    for seed in range(seeds):
        began = time.perf_counter()
        model = library.KMeans(k, random_state=seed).fit(X)
        runs.append((time.perf_counter() - began, model.inertia_))
    return np.median(runs, axis=0)[0], np.mean(runs, axis=0)[1]


def cliffs(seconds, axes):
    for cell, axis in itertools.product(seconds, range(3)):
        later = [value for value in axes[axis] if value > cell[axis]]
        if later and (neighbour := (*cell[:axis], later[0], *cell[axis + 1 :])) in seconds:
            ratio = seconds[neighbour] / seconds[cell]
            if not 1 / CLIFF < ratio < CLIFF * later[0] / cell[axis]:
                yield f"{cell} to {neighbour}: {ratio:.1f} times the time"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most-work", type=float, default=3e9)
    parser.add_argument(
        "--rows", type=int, nargs="+", default=[100, 1000, 10_000, 30_000, 100_000, 1_000_000]
    )
    parser.add_argument("--columns", type=int, nargs="+", default=[1, 2, 8, 32, 128, 768])
    parser.add_argument("--clusters", type=int, nargs="+", default=[2, 8, 50, 500])
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    axes, seconds, speedups, excesses = (args.rows, args.columns, args.clusters), {}, [], []
    for n, d in itertools.product(args.rows, args.columns):
        ks = [k for k in args.clusters if 2 * k <= n and n * (d + 8) * (k + 8) <= args.most_work]
        X, line = uneven_groups(n, d) if ks else None, ""
        for k in ks:
            seeds = int(np.clip(3e8 / (n * (d + 8) * (k + 8)), 2, 15))
            nearmean.KMeans(k).fit(X)
            (ours, sse), (theirs, their_sse) = (
                measure(each, X, k, seeds) for each in (nearmean, sklearn.cluster)
            )
            seconds[n, d, k] = ours
            speedups.append(theirs / ours)
            excesses.append(sse / their_sse - 1)
            line += f" | k={k} {1e3 * ours:7.1f} ms {theirs / ours:5.1f}× {excesses[-1]:+7.2%}"
        print(f"{n:>7} × {d:<3}{line}", flush=True)
    least, median, most = np.percentile(speedups, [0, 50, 100])
    slower = sum(each < 1 for each in speedups)
    print(f"{len(speedups)}: {least:.2f} to {most:.0f} times as fast, median {median:.1f}, {slower} slower")
    print(f"SSE against scikit-learn's: median {np.median(excesses):+.2%}, worst {max(excesses):+.4%}")
    print("cliffs:", "; ".join(cliffs(seconds, axes)) or "none")


if __name__ == "__main__":
    main()
