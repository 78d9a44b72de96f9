"""Race on real embeddings: the token tables of public models, which are downloaded by name.

python benchmarks/embeddings.py [WORKLOAD ...]

Each peer is set beside nearmean's quickest mode that ends as low. `million` is the vocabulary four times
over, with noise, in float16. Each runner has a process of its own, since the peers' thread pools disturb one
another. A time is the best of up to three, and includes a label for each row.
"""

import multiprocessing
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from workloads import faiss_at_its_best, start_for

import nearmean

ITERATIONS = 10
WORDS = "embeddings.word_embeddings.weight"


def token_table(model, tensor):
    with safe_open(hf_hub_download(model, "model.safetensors"), "np") as weights:
        return weights.get_tensor(tensor)


def vocabulary():
    model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    return token_table(model, WORDS)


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


def with_emeans(X, k, epochs):
    faiss_at_its_best()
    X, model = (
        np.float32(X),
        import_module("faiss.contrib.e_means").NumpyEmeans(X.shape[1], k, nepochs=epochs),
    )
    model.train(X)
    model.assign(X)
    return model.centroids


def ours(*efforts):
    return {f"nearmean, {effort}": partial(with_estimator, "nearmean", refine=effort) for effort in efforts}


QUICK = ours("fast", "auto") | {"SuperKMeans": with_superkmeans}
ALL = QUICK | ours(0.2, 1) | {f"e-means, {n} epochs": partial(with_emeans, epochs=n) for n in (1, 2, 5, 15)}
ALL |= {
    f"ten iterations: {module}": partial(with_estimator, module, same=True)
    for module in ("nearmean", "sklearn.cluster")
}
WORKLOADS = {
    "gpt2": (partial(token_table, "openai-community/gpt2", "wte.weight"), 512, ALL),
    "distilbert": (
        partial(token_table, "distilbert/distilbert-base-uncased", f"distilbert.{WORDS}"),
        700,
        ALL,
    ),
    "whisper": (partial(token_table, "openai/whisper-tiny", "model.decoder.embed_tokens.weight"), 2000, ALL),
    "t5": (partial(token_table, "google-t5/t5-small", "shared.weight"), 200, ALL),
    "mpnet": (partial(token_table, "sentence-transformers/all-mpnet-base-v2", WORDS), 64, ALL),
    "vocabulary": (vocabulary, 4096, ALL),
    "million": (million, 16_384, QUICK),
}


def measure(make, k, runner):
    """Seconds, and the SSE."""
    warnings.simplefilter("ignore")
    X, times = make(), []
    runner(X[:20_000], 100)
    while len(times) < 3 and sum(times) < 3:
        began = time.perf_counter()
        centres = runner(X, k)
        times.append(time.perf_counter() - began)
    model = nearmean.KMeans(k)
    model.cluster_centers_ = np.reshape(centres, (k, -1))
    return min(times), -model.score(X)


if __name__ == "__main__":
    for name in sys.argv[1:] or WORKLOADS:
        (make, k, runners), modes = WORKLOADS[name], []
        print(f"{name}, k={k}")
        for title, runner in runners.items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                seconds, sse = pool.submit(measure, make, k, runner).result()
            lead = ""
            if title.startswith("nearmean"):
                modes.append((seconds, sse))
            elif not title.startswith("ten"):
                lead = f", {seconds / min((t for t, own in modes if own <= sse), default=np.inf):.1f}×"
            print(f"  {title:32}{seconds:7.2f} s, SSE {sse:.6g}{lead}", flush=True)
