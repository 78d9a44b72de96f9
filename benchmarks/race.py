"""Race nearmean against scikit-learn, scikit-learn-intelex and faiss, on an idle machine.

pip install ".[bench]" && python benchmarks/race.py [WORKLOAD ...] [--chart speed.svg]
"""

import argparse
import warnings
from functools import partial

import numpy as np
import sklearn.cluster
import sklearnex.cluster
from matplotlib.figure import Figure
from sklearn.metrics import pairwise_distances_argmin_min
from workloads import WORKLOADS, faiss_at_its_best, start_for, timed

import nearmean

faiss = faiss_at_its_best()
ITERATIONS = 50
TITLES = {"same": f"the same {ITERATIONS} iterations", "default": "a default fit"}


def with_estimator(kind, X, k, start, seed, **options):
    if start is not None:
        options |= {"init": start, "n_init": 1, "tol": 0, "max_iter": ITERATIONS}
    return kind(k, random_state=seed, **options).fit(X).cluster_centers_


def with_faiss(X, k, start, seed):
    model = faiss.Kmeans(
        X.shape[1], k, niter=ITERATIONS, min_points_per_centroid=1, max_points_per_centroid=len(X)
    )
    model.train(np.asarray(X, np.float32), init_centroids=np.float32(start))
    return model.centroids


DEFAULT = {
    "nearmean": partial(with_estimator, nearmean.KMeans),
    "scikit-learn": partial(with_estimator, sklearn.cluster.KMeans),
    "intelex": partial(with_estimator, sklearnex.cluster.KMeans),
}
SAME = DEFAULT | {
    "scikit-learn elkan": partial(DEFAULT["scikit-learn"], algorithm="elkan"),
    "faiss": with_faiss,
}


def race(runners, X, k, start):
    """The median seconds and mean SSE of each runner over three seeds, after a run to warm up."""
    found = {name: [] for name in runners}
    for runner in runners.values():
        runner(X[:25_000], k, start, 0)
    for seed in range(3):
        for name, runner in runners.items():
            seconds, centres = timed(runner, X, k, start, seed)
            gaps = pairwise_distances_argmin_min(np.float64(X), np.float64(centres))[1]
            found[name].append((seconds, gaps @ gaps))
    return {name: (np.median(runs, axis=0)[0], np.mean(runs, axis=0)[1]) for name, runs in found.items()}


def draw(speedups, names, path):
    figure = Figure(figsize=(7, 3.2), layout="constrained")
    ax = figure.subplots()
    for offset, (title, ratios), colour in zip(
        (-0.2, 0.2), speedups.items(), ("#0072b2", "#e69f00"), strict=True
    ):
        ax.bar_label(
            ax.bar(np.arange(len(names)) + offset, ratios, 0.4, label=title, color=colour),
            fmt="%.1f×",
            fontsize=7.5,
        )
    ax.axhline(1, color="black", linewidth=0.8)
    ax.set(xticks=range(len(names)), xticklabels=names, ylabel="times as fast as the fastest peer")
    ax.margins(y=0.1)
    ax.legend(frameon=False)
    figure.savefig(path, metadata={"Date": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS))
    parser.add_argument("--chart")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    speedups = {}
    for kind, runners in (("same", SAME), ("default", DEFAULT)):
        print(
            f"\n{TITLES[kind]}\n| workload | nearmean | fastest peer | speed-up | SSE against the best peer |"
        )
        for name in args.workloads:
            make, k = WORKLOADS[name]
            X = make()
            results = race(runners, X, k, start_for(X, k) if kind == "same" else None)
            seconds, sse = results.pop("nearmean")
            peer = min(results, key=results.get)
            speedups.setdefault(TITLES[kind], []).append(results[peer][0] / seconds)
            excess = sse / min(each[1] for each in results.values()) - 1
            print(
                f"| {name}, {len(X):,} × {X.shape[1]}, k={k} | {seconds:.3g} s | "
                f"{results[peer][0]:.3g} s, {peer} | {results[peer][0] / seconds:.1f}× | {excess:+.2%} |"
            )
    if args.chart:
        draw(speedups, args.workloads, args.chart)


if __name__ == "__main__":
    main()
