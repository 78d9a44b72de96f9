"""The GPU against the CPU, plain PyTorch and flash-kmeans, on the card at hand.

    python benchmarks/gpu.py [labels] [iterations] [fits] [stream]

labels      For the same centres, how many labels differ from the CPU's on the raced workloads.
iterations  Twenty iterations from the same rows, on tensors that are on the GPU already.
fits        The default fit, seeding and search included, beside the CPU's.
stream      Rows in main memory, with the GPU held to less than they take.
"""

import sys
import time
from functools import partial
from importlib.util import find_spec

import torch
from workloads import WORKLOADS, patches, pixels, start_for

from nearmean import KMeans
from nearmean.fit.predicting import Predictor

SHAPES = (10_000_000, 128, 1024), (1_000_000, 768, 4096), (50_000_000, 8, 64)
ITERATIONS = 20
PEAKS = {"H100 80GB HBM3": (989e12, 3.35e12), "H200": (989e12, 4.8e12)}
"""Dense float16 operations and bytes a second, from NVIDIA's data sheets."""


def timed(job, repeats=3):
    """The least seconds after a first call, and the result."""
    times = []
    for _ in range(1 + repeats):
        torch.cuda.synchronize()
        began = time.perf_counter()
        result = job()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - began)
    return min(times[1:]), result


def overlapping_groups(n, d, count):
    """Made-up. A quarter as many groups as clusters leaves many rows near a border."""
    draw = partial(torch.randn, device="cuda", generator=torch.Generator("cuda").manual_seed(0))
    return draw(n, d).add_(draw(count, d)[draw(n).argsort() % count])


def plain_torch(X, centres, cells, iterations):
    step = cells // len(centres)
    for _ in range(iterations):
        rounded = centres.to(X.dtype)
        lengths = rounded.square().sum(dim=1)
        labels = torch.cat(
            [torch.addmm(lengths, part, rounded.T, alpha=-2).argmin(dim=1) for part in X.split(step)]
        )
        sums = torch.zeros_like(centres).index_add_(0, labels, X.float())
        counts = torch.bincount(labels, minlength=len(centres))[:, None]
        centres = torch.where(counts > 0, sums / counts, centres)
    return centres


def best_torch(X, start, tf32=False):
    """At the best of three sizes of chunk."""
    torch.backends.cuda.matmul.allow_tf32 = tf32
    cells = min(
        (2**23, 2**26, 2**29), key=lambda cells: timed(partial(plain_torch, X, start, cells, 1), 1)[0]
    )
    seconds = timed(partial(plain_torch, X, start, cells, ITERATIONS), 1)[0]
    torch.backends.cuda.matmul.allow_tf32 = False
    return seconds


def flash(X, start):
    from flash_kmeans import batch_kmeans_Euclid

    job = partial(
        batch_kmeans_Euclid, X[None], len(start), ITERATIONS, init_centroids=start.to(X.dtype)[None]
    )
    seconds = timed(job, 2)[0]
    labels = batch_kmeans_Euclid(X[None], len(start), 1, init_centroids=start.to(X.dtype)[None])[0][0]
    exact = Predictor(start.to(X.dtype).double().cpu().numpy()).labels(X)
    return seconds, f"{(labels != exact).float().mean():.2%} of its first labels are not the nearest"


def iterations():
    """Our time is a whole `fit`: checking and rounding the rows, and one more sweep for the labels."""
    peaks = PEAKS.get(torch.cuda.get_device_name().removeprefix("NVIDIA "))
    for n, d, k in SHAPES:
        X = overlapping_groups(n, d, k // 4)
        start = X[:k].clone()
        for rows in (X, X.half()):
            model = KMeans(k, init=start, n_init=1, tol=0, max_iter=ITERATIONS)
            ours = timed(partial(model.fit, rows))[0]
            assert model.n_iter_ == ITERATIONS
            each = ours / ITERATIONS
            print(f"{n:,} x {d}, k={k}, {rows.dtype}: {each * 1e3:.1f} ms an iteration", flush=True)
            if peaks:
                shares = 2 * n * d * k / each / peaks[0], rows.nbytes / each / peaks[1]
                print("  {:.0%} of peak arithmetic, {:.0%} of peak memory speed".format(*shares))
            peers = {"torch": (best_torch(rows, start), "")}
            if rows is X:
                peers["torch, TF32"] = best_torch(rows, start, tf32=True), ""
            if find_spec("flash_kmeans"):
                peers["flash-kmeans"] = flash(rows, start)
            for name, (seconds, remark) in peers.items():
                print(f"  {name:13}{seconds / ITERATIONS * 1e3:7.1f} ms {seconds / ours:5.2f}x  {remark}")


def labels():
    for name, (make, k) in WORKLOADS.items():
        X = make()
        start = start_for(X, k)
        both = [
            KMeans(k, init=start, n_init=1, tol=0, max_iter=20, device=on).fit(X) for on in ("cpu", "cuda")
        ]
        differing = [
            int((Predictor(centres, device="cuda").labels(X) != Predictor(centres).labels(X)).sum())
            for centres in (start, both[0].cluster_centers_)
        ]
        differing.append((both[0].labels_ != both[1].labels_).sum())
        print("{:8} differ: {} at the start, {} at the end, {} when each fits".format(name, *differing))


def fits():
    cases = {f"{n:,} x {d}, k={k}": (partial(overlapping_groups, n, d, k // 4), k) for n, d, k in SHAPES}
    cases["patches 300,000 x 192, k=1024"] = lambda: torch.tensor(patches(8, 300_000), device="cuda"), 1024
    cases["pixels 546,560 x 3, k=1024"] = lambda: torch.tensor(pixels(), device="cuda"), 1024
    for name, (make, k) in cases.items():
        X = make()
        rows = X.cpu().numpy()
        KMeans(k // 8, max_iter=2).fit(rows[:50_000])
        began = time.perf_counter()
        theirs = KMeans(k, random_state=0).fit(rows).inertia_
        print(f"{name}: CPU {time.perf_counter() - began:.2f} s", flush=True)
        for where, given in (("on the GPU", X), ("from main memory", rows)):
            seconds, model = timed(partial(KMeans(k, random_state=0, device="cuda").fit, given), 1)
            print(f"  {where:17}{seconds:6.2f} s, SSE {model.inertia_ / theirs - 1:+.2%}", flush=True)


def stream():
    n, d, k = SHAPES[0]
    X = overlapping_groups(3 * n, d, k // 4).cpu().numpy()
    model = partial(KMeans, k, init=X[:k], n_init=1, tol=0, max_iter=5, device="cuda")
    whole = model().fit(X)
    torch.cuda.empty_cache()
    ballast = torch.empty(torch.cuda.mem_get_info()[0] - X.nbytes // 2, dtype=torch.uint8, device="cuda")
    seconds, streamed = timed(partial(model().fit, X), 1)
    del ballast
    print(
        f"{X.nbytes / 1e9:.1f} GB through half as much: {seconds / 6 * 1e3:.0f} ms a sweep,",
        end=" ",
    )
    print(f"{(whole.labels_ != streamed.labels_).sum()} labels differ")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (labels, iterations, fits, stream)}
    print(torch.cuda.get_device_name(), "with PyTorch", torch.__version__)
    for name in sys.argv[1:] or parts:
        parts[name]()
