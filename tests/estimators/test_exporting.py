import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn.cluster
from scipy.sparse import csr_array
from sklearn.exceptions import NotFittedError

from nearmean import KMeans, MiniBatchKMeans

CLOUD = np.random.default_rng(0).normal(size=(1500, 4)).astype(np.float32)
CITY = CLOUD[:, :2] * np.float32(0.03) + np.float32([40.7, -74.0])
MODELS = {
    "plain": (KMeans(12, random_state=0), CLOUD),
    "cosine": (KMeans(12, metric="cosine", random_state=0), CLOUD),
    "far from the origin": (KMeans(12, random_state=0), CITY),
    "balanced": (KMeans(12, balance=0.02, random_state=0), CITY),
    "balanced, cosine": (KMeans(12, balance=0.02, metric="cosine", random_state=0), CLOUD),
    "in batches": (MiniBatchKMeans(12, random_state=0), CLOUD),
    "one cluster": (KMeans(1), CITY),
}


@pytest.fixture(params=MODELS)
def fitted(request):
    model, X = MODELS[request.param]
    return model.fit(X), X


def test_it_predicts_the_same_without_nearmean(fitted):
    model, X = fitted
    stored = pickle.dumps(model.to_sklearn())
    assert b"nearmean" not in stored
    assert np.array_equal(pickle.loads(stored).predict(X), model.predict(X))


def test_skops_and_onnx_take_it(fitted):
    skops, skl2onnx, runtime = map(pytest.importorskip, ("skops.io", "skl2onnx", "onnxruntime"))
    model, X = fitted
    plain = skops.loads(skops.dumps(model.to_sklearn()))
    session = runtime.InferenceSession(skl2onnx.to_onnx(plain, X[:1], target_opset=17).SerializeToString())
    assert np.array_equal(session.run(None, {"X": X})[0].ravel(), model.predict(X))


def test_a_plain_model_is_a_kmeans_with_its_own_copy_of_the_centres():
    model = KMeans(5, random_state=0).fit(CLOUD)
    plain = model.to_sklearn()
    assert type(plain) is sklearn.cluster.KMeans
    assert not np.shares_memory(plain.cluster_centers_, model.cluster_centers_)
    assert plain.transform(CLOUD) == pytest.approx(model.transform(CLOUD), abs=1e-4)
    assert np.array_equal(plain.predict(csr_array(CLOUD)), model.labels_)


@pytest.mark.filterwarnings("error")
def test_the_columns_keep_their_names(fitted):
    model, X = fitted
    frame = pd.DataFrame(X).add_prefix("x")
    plain = model.fit(frame).to_sklearn()
    assert np.array_equal(plain.predict(frame), model.predict(frame))
    with pytest.raises(ValueError, match="feature names"):
        plain.predict(frame.iloc[:, ::-1])


@pytest.mark.parametrize("option", [{"trim": 0.1}, {"missing": "skip"}])
def test_what_scikit_learn_cannot_do_is_refused_by_name(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        KMeans(3, **option).fit(CLOUD).to_sklearn()


def test_it_needs_a_fit():
    with pytest.raises(NotFittedError):
        KMeans(3).to_sklearn()
