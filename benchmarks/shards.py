"""Fit many clusters to Parquet shards of float16 vectors, in bounded memory.

    python benchmarks/shards.py FOLDER [scan] [e-means] [dask] [--rows 20000000] [-k 16384] [--memory 500MB]

The shards are written to FOLDER unless they are there: 5.2 GB at the default size. They are made up, and in
topic order. Each contender runs in a process of its own, whose peak resident memory is given. The SSE is
that of the same 1 in 100 rows for all. Linux and macOS only.

scan     KMeans(k, refine="fast").fit(scan(...)). Its time includes labelling every row.
e-means  The streaming loop of faiss.contrib.e_means, fed shuffled batches from all shards. It labels no row.
dask     The same fit as `scan`, on two workers of one thread. The bytes are all that crossed the loopback.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import zip_longest
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

COLUMNS, SHARD_ROWS, GROUP_ROWS = 128, 250_000, 25_000
LATENT, TOPICS_IN_A_SHARD, JUDGED_ONE_IN = 16, 8, 100
SHUFFLED_ROWS = 200_000


def write_shard(folder, rows, number):
    """A topic is a cloud along 16 directions of its own, with noise. Neighbouring shards have like topics."""
    rng, size = np.random.default_rng([0, number]), min(SHARD_ROWS, rows - number * SHARD_ROWS)
    field = np.random.default_rng([1, number // 4]).normal(size=COLUMNS)
    X = np.empty((size, COLUMNS), np.float16)
    for part in np.array_split(X, TOPICS_IN_A_SHARD):
        directions = rng.standard_normal((LATENT, COLUMNS), np.float32) * np.float32(0.25)
        cells = rng.standard_normal((len(part), LATENT), np.float32) @ directions
        cells += (0.5 * field + 0.5 * rng.normal(size=COLUMNS)).astype(np.float32)
        part[:] = cells + rng.random(cells.shape, np.float32)
    X = X[rng.permutation(size)]  # so that reading all shards side by side gives e-means a true shuffle
    table = pa.table({"emb": pa.FixedSizeListArray.from_arrays(X.ravel(), COLUMNS)})
    options = {"use_dictionary": False, "compression": "none", "write_statistics": False}
    pq.write_table(table, folder / f"part-{number:04}.parquet", row_group_size=GROUP_ROWS, **options)
    return X[::JUDGED_ONE_IN].copy()


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )


def warm_up():
    import nearmean

    X = np.random.default_rng(0).normal(size=(4000, COLUMNS)).astype(np.float16)
    nearmean.KMeans(256, refine="fast").fit(nearmean.scan(lambda: [X], memory="2MB")).predict(X)


def by_scan(folder, options):
    import nearmean
    from nearmean.engine.sources.reading.reader import Reader

    warm_up()
    passes, began = log_calls(Reader, ["each"], time.perf_counter), time.perf_counter()
    model = nearmean.KMeans(options.k, refine="fast", random_state=0)
    model.fit(nearmean.scan(folder, memory=options.memory))
    seconds = time.perf_counter() - began
    starts = ", ".join(f"{start - began:.0f}" for start in passes)
    note = f"a sample of {model.stages_[0].rows:,}; passes began at {starts} s"
    return model.cluster_centers_, seconds, len(passes), peak_megabytes(), note


def log_calls(owner, names, reading):
    """A list that gets a reading as each call of these methods begins, but for calls inside another."""
    log, inside = [], []

    def logged(method):
        def call(*arguments):
            log.extend([] if inside else [reading()])
            inside.append(method)
            try:
                return method(*arguments)
            finally:
                inside.pop()

        return call

    for name in names:
        setattr(owner, name, logged(getattr(owner, name)))
    return log


def shuffled_pools(files, rng):
    """Each has some rows of every shard."""
    opened = [pq.ParquetFile(file, buffer_size=2**16, pre_buffer=False) for file in files]
    readers = [file.iter_batches(max(SHUFFLED_ROWS // len(files), 1), use_threads=False) for file in opened]
    for batches in zip_longest(*readers):
        pool = np.concatenate([batch[0].flatten().to_numpy() for batch in batches if batch]).reshape(
            -1, COLUMNS
        )
        yield pool[rng.permutation(len(pool))]


def by_emeans(folder, options):
    from workloads import faiss_at_its_best

    faiss_at_its_best()
    from faiss.contrib.e_means import NumpyEmeans

    files, rng, began = sorted(folder.glob("*.parquet")), np.random.default_rng(0), time.perf_counter()
    model = NumpyEmeans(COLUMNS, options.k, nepochs=options.epochs, capture_assignments=False)
    model.begin(options.rows, next(shuffled_pools(files, rng))[: options.k])
    size = model.recipe["batch_size"]
    for left in model.recipe["epoch_rows"]:
        filled = 0
        for pool in shuffled_pools(files, rng):
            while left and len(pool):
                piece, pool = np.split(pool, [min(size - filled, left)])
                statistics, filled, left = model.accumulate(piece), filled + len(piece), left - len(piece)
                if filled == size or not left:
                    model.update(statistics)
                    filled = 0
            if not left:
                break
        model.end_epoch()
    centres = model.finalize()
    return centres, time.perf_counter() - began, options.epochs, peak_megabytes(), f"batches of {size:,}"


def by_dask(folder, options):
    import dask.dataframe as dd
    import psutil
    from distributed import Client, LocalCluster

    import nearmean
    from nearmean.engine.sources.distributed import Distributed

    def sent():
        return sum(
            nic.bytes_sent for name, nic in psutil.net_io_counters(True).items() if name in ("lo", "lo0")
        )

    warm_up()
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        client.run(warm_up)
        log, began = log_calls(Distributed, ["survey", "running_means", "totals"], sent), time.perf_counter()
        column = dd.read_parquet(folder, dtype_backend="pyarrow")["emb"]
        model = nearmean.KMeans(options.k, refine="fast", random_state=0).fit(column)
        seconds, passes = time.perf_counter() - began, np.diff([*log, sent()]) / 1e6
        workers = max(client.run(peak_megabytes).values())
    note = f"a worker peaked at {workers:.0f} MB; MB sent in each pass: {passes.round().tolist()}"
    return model.cluster_centers_, seconds, len(passes), peak_megabytes(), note


CONTENDERS = {"scan": by_scan, "e-means": by_emeans, "dask": by_dask}


def mean_square(folder, centres):
    from nearmean.fit import nearest

    return nearest(np.load(folder / "_judged.npy"), np.asarray(centres, float))[1].mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("contenders", nargs="*", help=", ".join(CONTENDERS))
    parser.add_argument("--rows", type=int, default=20_000_000)
    parser.add_argument("-k", type=int, default=16_384)
    parser.add_argument(
        "--memory", default="500MB", help="for scan; Python and the libraries take 300 MB more"
    )
    parser.add_argument("--epochs", type=float, default=1, help="of e-means")
    options = parser.parse_args()
    folder = options.folder / str(options.rows)
    processes = partial(ProcessPoolExecutor, mp_context=get_context("spawn"))
    if not (folder / "_judged.npy").exists():
        folder.mkdir(parents=True, exist_ok=True)
        with processes() as pool:
            judged = pool.map(
                partial(write_shard, folder, options.rows), range(-(-options.rows // SHARD_ROWS))
            )
            np.save(folder / "_judged.npy", np.concatenate(list(judged)))
    with processes(1) as pool:  # compiling would count towards a peak
        pool.submit(warm_up).result()
    print(f"{'':8} {'seconds':>8} {'passes':>7} {'peak MB':>8} {'SSE a row':>10}")
    for name in options.contenders or CONTENDERS:
        with processes(1) as pool:
            centres, seconds, passes, peak, note = pool.submit(CONTENDERS[name], folder, options).result()
            error = pool.submit(mean_square, folder, centres).result()
        print(f"{name:8} {seconds:8.1f} {passes:7g} {peak:8.0f} {error:10.3f}  {note}", flush=True)


if __name__ == "__main__":
    main()
