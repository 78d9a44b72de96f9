import os
import pickle

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from oracle import blobs

from nearmean import KMeans
from nearmean.fit import Settings, fit


def test_losing_a_worker_during_the_fit_changes_nothing():
    X, _ = blobs(4000, 5, 12, spread=1)
    expected = fit(X, Settings(6, X[:6], max_iter=6))
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        rows = da.from_array(X, chunks=(500, 5)).map_blocks(np.copy).persist()
        before = client.run(os.getpid)

        def end_a_worker(progress):
            if progress.done == 2:
                client.sync(next(iter(cluster.workers.values())).process.process.kill)

        result = fit(rows, Settings(6, X[:6], max_iter=6, progress=end_a_worker))
        assert isinstance(result.labels, da.Array)
        assert np.array_equal(result.labels.compute(), expected.labels)
        assert not set(before) <= set(client.scheduler_info()["workers"])
    assert result.centres == pytest.approx(expected.centres, abs=1e-9)


def test_a_dask_frame_gives_lazy_answers_and_keeps_its_column_names():
    X, _ = blobs(600, 3, 4)
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    lazy = dd.from_pandas(frame, npartitions=4)
    model = KMeans(4, random_state=0).fit(lazy, sample_weight=lazy["a"].abs())
    assert list(model.feature_names_in_) == ["a", "b", "c"]
    assert isinstance(model.predict(lazy), da.Array)
    assert np.array_equal(model.predict(lazy).compute(), model.predict(frame))
    assert model.transform(lazy).compute() == pytest.approx(model.transform(frame))
    assert model.score(lazy, sample_weight=np.abs(X[:, 0])) == pytest.approx(-model.inertia_)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(frame), model.predict(frame))
    with pytest.raises(ValueError, match="feature names"):
        model.predict(lazy[["c", "b", "a"]])


def test_labels_fit_beside_a_frame_with_an_empty_partition():
    frame = pd.DataFrame(blobs(90, 2, 3)[0], columns=["a", "b"])
    lazy = dd.from_pandas(frame.assign(keep=np.arange(90) // 30 != 1), npartitions=3)
    lazy = lazy[lazy.keep].drop(columns="keep")
    model = KMeans(3, random_state=0).fit(lazy)
    for labels in (model.labels_, model.predict(lazy)):
        beside = lazy.assign(cluster=labels).compute()
        assert np.array_equal(beside.cluster, model.predict(beside[["a", "b"]]))
    assert model.transform(lazy).compute().shape == (60, 3)
