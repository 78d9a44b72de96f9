import pickle
import tracemalloc

import numpy as np
import pytest
import scipy.sparse

from nearmean import MiniBatchKMeans


def batches(d, count=6):
    rng = np.random.default_rng(0)
    for _ in range(count):
        columns = rng.integers(300, size=(40, 4)) * (d // 300)
        yield scipy.sparse.csr_array((rng.random(160), (np.arange(40).repeat(4), columns.ravel())), (40, d))


@pytest.mark.parametrize("ratio", [0, 0.5])
def test_sparse_batches_teach_what_dense_ones_do(ratio):
    start = np.random.default_rng(1).random((5, 900)) / 20
    sparse, dense = (
        MiniBatchKMeans(5, init=start, reassignment_ratio=ratio, random_state=0) for _ in range(2)
    )
    for number, batch in enumerate(batches(900)):
        sparse.partial_fit(batch), dense.partial_fit(batch.toarray())
        batch.data[:] = 0
        if number == 2:
            sparse = pickle.loads(pickle.dumps(sparse))
            sparse.cluster_centers_[1] = dense.cluster_centers_[1] = 0.01
    assert sparse.cluster_centers_ == pytest.approx(dense.cluster_centers_, abs=1e-12)
    assert np.array_equal(sparse.labels_, dense.labels_) and sparse.inertia_ == pytest.approx(dense.inertia_)


def test_a_batch_takes_no_memory_for_the_columns_that_it_does_not_use():
    model, (first, *others) = MiniBatchKMeans(20, random_state=0), batches(2**18)
    model.partial_fit(first)
    tracemalloc.start()
    for batch in others:
        model.partial_fit(batch)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < model.cluster_centers_.nbytes / 10
    assert np.array_equal(model.labels_, model.predict(batch))
