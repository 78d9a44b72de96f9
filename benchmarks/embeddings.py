"""Race on real embeddings: the token tables of two public models, which are downloaded by name.

python benchmarks/embeddings.py [tokens vocabulary million]

`million` is the vocabulary four times over, with noise, in float16. Each runner has a process of its own,
since the peers' thread pools disturb one another. Every time includes a label for each row.
"""

import multiprocessing
import sys
import time
import tracemalloc
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from workloads import start_for

import nearmean

ITERATIONS = 10


def token_table(model, tensor):
    with safe_open(hf_hub_download(model, "model.safetensors"), "np") as weights:
        return weights.get_tensor(tensor)


def vocabulary():
    model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    return token_table(model, "embeddings.word_embeddings.weight")


def million():
    X, rng = vocabulary()[:250_000], np.random.default_rng(0)
    return np.concatenate([np.float16(X + X.std() / 2 * rng.standard_normal(X.shape, "f")) for _ in range(4)])


def with_estimator(module, X, k, same=False, **options):
    if same:
        options |= {"init": start_for(X, k), "n_init": 1, "tol": 0, "max_iter": ITERATIONS}
    return import_module(module).KMeans(k, random_state=0, **options).fit(X).cluster_centers_


def with_superkmeans(X, k, **options):
    X, model = np.float32(X), import_module("superkmeans").SuperKMeans(k, X.shape[1], **options)
    centres = model.train(X)
    model.assign_training_points(X, centres)
    return centres


QUICK = {
    "nearmean": partial(with_estimator, "nearmean"),
    'nearmean, refine="fast"': partial(with_estimator, "nearmean", refine="fast"),
    "SuperKMeans": with_superkmeans,
}
ALL = QUICK | {
    "nearmean, refine=1": partial(with_estimator, "nearmean", refine=1),
    "SuperKMeans, flat": partial(with_superkmeans, hierarchical=False, sampling_fraction=1.0),
    "ten iterations: nearmean": partial(with_estimator, "nearmean", same=True),
    "ten iterations: scikit-learn": partial(with_estimator, "sklearn.cluster", same=True),
    "ten iterations: intelex": partial(with_estimator, "sklearnex.cluster", same=True),
}
WORKLOADS = {
    "tokens": (partial(token_table, "openai-community/gpt2", "wte.weight"), 512, ALL),
    "vocabulary": (vocabulary, 4096, ALL),
    "million": (million, 16_384, QUICK),
}


def measure(make, k, runner):
    """Seconds, the SSE, and the peak of NumPy's memory beside the input, as a share of the input."""
    warnings.simplefilter("ignore")
    X = make()
    runner(X[:20_000], 100)
    tracemalloc.start()
    began = time.perf_counter()
    centres = runner(X, k)
    seconds, peak = time.perf_counter() - began, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    model = nearmean.KMeans(k)
    model.cluster_centers_ = np.reshape(centres, (k, -1))
    return seconds, -model.score(X), peak / X.nbytes


if __name__ == "__main__":
    for name in sys.argv[1:] or WORKLOADS:
        make, k, runners = WORKLOADS[name]
        print(f"{name}, k={k}")
        for title, runner in runners.items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                seconds, sse, peak = pool.submit(measure, make, k, runner).result()
            memory = f", {peak:.2f} of the input's memory" if "nearmean" in title else ""
            print(f"  {title:30}{seconds:7.2f} s, SSE {sse:.6g}{memory}", flush=True)
