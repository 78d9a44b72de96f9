"""Race dask-ml on a local cluster of two worker processes, and measure what an iteration sends."""

import pickle

import dask.array as da
import dask_ml.cluster
import numpy as np
from distributed import Client, LocalCluster, wait
from workloads import groups, timed

import nearmean
from nearmean.engine.sources.block import BlockSettings
from nearmean.engine.sources.dense import DenseBlock

ROWS, CHUNK, COLUMNS, K = 5_000_000, 625_000, 16, 50

if __name__ == "__main__":
    X = groups(ROWS, COLUMNS, K, 1)
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        chunks = client.scatter(np.split(X, ROWS // CHUNK))
        rows = da.concatenate([da.from_delayed(chunk, (CHUNK, COLUMNS), float) for chunk in chunks]).persist()
        wait(rows)
        nearmean.KMeans(K, max_iter=2).fit(rows)
        judge = nearmean.KMeans(K, init=X[:K], max_iter=1).fit(X[:1000])
        for kind in (nearmean.KMeans, dask_ml.cluster.KMeans):
            seconds, model = timed(kind(K, random_state=0).fit, rows)
            judge.cluster_centers_ = np.asarray(model.cluster_centers_)
            print(f"{kind.__module__}: {seconds:.2f} s, SSE {-judge.score(X):.6g}", flush=True)
        short, long = (timed(nearmean.KMeans(K, init=X[:K], tol=0, max_iter=n).fit, rows)[0] for n in (2, 22))
    block = DenseBlock(X[:CHUNK], None, BlockSettings())
    back = len(pickle.dumps(block.totals(X[:K], block.nearest(X[:K]))))
    print(f"an iteration: {(long - short) / 20:.3f} s; a chunk: {X[:K].nbytes} bytes out, {back} back")
