import tracemalloc

import numpy as np
import pytest
import scipy.sparse
from oracle import blobs

from nearmean import KMeans
from nearmean.engine.kernels.dtypes import BFLOAT16, IN_PLACE, widened


def typed(kind, n=3000, d=70):
    X = blobs(n, d, 9)[0].astype(np.float32)
    if kind == BFLOAT16:
        return (X.view(np.uint32) >> 16).astype(np.uint16).view(BFLOAT16)
    return (X * 5 + 128 * (kind == np.uint8)).astype(kind)


@pytest.mark.parametrize(
    ("kind", "precision"),
    [(np.float16, np.float32), (BFLOAT16, np.float32), (np.int8, np.float64), (np.uint8, np.float64)],
)
def test_a_narrow_type_gives_the_bits_that_its_values_give(kind, precision):
    X = typed(kind)
    own, plain = (KMeans(9, init=widened(X[:9])).fit(rows) for rows in (X, widened(X, precision)))
    assert own.cluster_centers_.dtype == precision and own.inertia_ == plain.inertia_
    assert np.array_equal(own.cluster_centers_, plain.cluster_centers_)
    assert (
        np.array_equal(own.predict(X[::-1]), plain.labels_[::-1]) and own.predict(X[:1]) == plain.labels_[0]
    )


@pytest.mark.skipif(np.float16 not in IN_PLACE, reason="this CPU cannot read float16")
def test_a_memory_map_of_float16_is_not_widened(tmp_path):
    np.save(tmp_path / "rows.npy", typed(np.float16, 40_000, 256))
    X = np.load(tmp_path / "rows.npy", mmap_mode="r")
    KMeans(50, refine="fast").fit(X[:2000])
    tracemalloc.start()
    KMeans(50, refine="fast").fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes


def test_a_bad_cell_of_float16_is_named():
    X = typed(np.float16)
    X[2500, 3] = np.inf
    with pytest.raises(ValueError, match="infinity at row 2500, column 3"):
        KMeans(3).fit(X)


@pytest.mark.parametrize("kind", ["bfloat16", "float16", "float32"])
def test_a_torch_tensor_is_read_in_place(kind):
    torch = pytest.importorskip("torch")
    from nearmean.estimators.base import as_rows

    tensor = torch.tensor(blobs(3000, 70, 9)[0], dtype=getattr(torch, kind), requires_grad=True)
    assert as_rows(tensor).ctypes.data == tensor.data_ptr()
    own, plain = (KMeans(9, random_state=0).fit(X) for X in (tensor, tensor.detach().float().numpy()))
    assert np.array_equal(own.cluster_centers_, plain.cluster_centers_)


def test_an_image_is_fitted_as_its_colours_with_the_same_result():
    rng = np.random.default_rng(0)
    pixels = (
        (blobs(4000, 3, 6, spread=6)[0] * 6 + 128)
        .clip(0, 255)
        .astype(np.uint8)[rng.integers(4000, size=320_000)]
    )
    own, plain = (KMeans(6, init=pixels[:6], tol="auto").fit(X) for X in (pixels, pixels.astype(float)))
    assert np.array_equal(own.labels_, own.predict(pixels))
    assert own.inertia_ == pytest.approx(-own.score(pixels)) and own.inertia_ == pytest.approx(
        plain.inertia_, rel=1e-4
    )


@pytest.mark.parametrize("method", ["predict", "score", "transform", "nearest"])
@pytest.mark.parametrize(("d", "k", "scale"), [(3, 40, 1), (3, 40, 1e135), (128, 200, 1)])
@pytest.mark.parametrize(("cell", "named"), [(np.nan, "NaN"), (np.inf, "infinity"), (-1e145, "too large")])
def test_a_fitted_model_names_a_bad_cell(method, d, k, scale, cell, named):
    X = np.random.default_rng(0).normal(size=(3000, d)) * scale
    model = KMeans(k, init=X[:k], n_init=1, max_iter=1).fit(X)
    for row in (0, 2999):
        rows = X.copy()
        rows[row, 2] = cell
        with pytest.raises(ValueError, match=f"{named}.* row {row}, column 2"):
            getattr(model, method)(rows)


@pytest.mark.parametrize("method", ["fit", "predict"])
@pytest.mark.parametrize(
    ("form", "field", "change", "message"),
    [
        ("csr", "indices", 10**8, "Entry 5 .* in column 1000"),
        ("csr", "indices", -100, "Entry 5 .* in column -"),
        ("csr", "indptr", 10**8, "indptr"),
        ("csc", "indices", 200, "Entry 5 .* of 200 rows"),
        ("coo", "row", 10**8, "Entry 5 .* in row 1000"),
    ],
)
def test_sparse_indices_out_of_range_are_refused(method, form, field, change, message):
    X = scipy.sparse.random_array((200, 30), density=0.3, rng=0).asformat(form)
    model = KMeans(3).fit(X)
    getattr(X, field)[5] += change
    with pytest.raises(ValueError, match=message):
        getattr(model, method)(X)


@pytest.mark.parametrize(("n", "k", "blank"), [(60, 20, 0.3), (300, 8, 0.5), (40, 3, 0.1)])
def test_the_cosine_with_blanks_stops(n, k, blank):
    rng = np.random.default_rng(0)
    X = np.where(rng.random((n, 8)) < blank, np.nan, rng.normal(size=(n, 8)))
    fits = (
        KMeans(k, metric="cosine", missing="skip", refine=False, random_state=s).fit(X) for s in range(40)
    )
    assert max(model.n_iter_ for model in fits) < 60
