"""Time every feature through every door: on a small input, a large one, and ten times the large one.

python benchmarks/features.py                                # all of them, after `nearmean compile`
python benchmarks/features.py scan analyze --without prove   # by words in the features' names
python benchmarks/features.py command --sizes small large

Each cell gives the seconds, and how many times as fast that is as the peer, where there is one. The data is
made up. benchmarks/app.py times the app, and benchmarks/sizes.py has the peer for bounded sizes.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import warnings
from functools import cache, partial
from pathlib import Path

import ckwrap
import dask.array
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import sklearn.cluster
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import StandardScaler, normalize
from workloads import documents, faiss_at_its_best, uneven_groups

import nearmean

faiss = faiss_at_its_best()
FOLDER = tempfile.TemporaryDirectory()
ARRAYS, WIDE, TABLES, FILES = (
    (300, 100_000, 1_000_000),
    (300, 20_000, 200_000),
    (40, 20_000, 200_000),
    (40, 100_000, 1_000_000),
)
SHEETS = 40, 10_000, 100_000
SIZES = {"small": "small", "large": "large", "tenfold": "ten times that"}
K = 20
rows = cache(uneven_groups)


def both(job):
    return partial(job, nearmean), partial(job, sklearn.cluster)


def fits(X, k=K, weights=None):
    return both(lambda library: library.KMeans(k, random_state=0).fit(X, sample_weight=weights))


def alone(X, **options):
    return partial(nearmean.KMeans(K, random_state=0, **options).fit, X), None


def served(X, k, method):
    models = (library.KMeans(k, random_state=0).fit(X[:3000]) for library in (nearmean, sklearn.cluster))
    return tuple(partial(getattr(model, method), X) for model in models)


def nearest(n):
    X = rows(n, 200)
    model, index = nearmean.KMeans(250).fit(X[:3000]), faiss.IndexFlatL2(200)
    index.add(model.cluster_centers_)
    return partial(model.nearest, X, 5), partial(index.search, X, 5)


def batches(X, size):
    def learn(library):
        model = library.MiniBatchKMeans(K, random_state=0)
        for first in range(0, X.shape[0], size):
            model.partial_fit(X[first : first + size])

    return both(learn)


def lines(n):
    X = rows(n, 12)[:, :1].reshape(-1, 100, 1)
    return partial(nearmean.k_means_many, X, 6), lambda: [ckwrap.ckmeans(line.ravel(), 6) for line in X]


def tables(n, weighted=False):
    X = rows(n, 12).reshape(-1, 100, 12)
    W = 1.0 + np.arange(n).reshape(-1, 100) % 5 if weighted else None

    def one_by_one():
        for place, each in enumerate(X):
            sklearn.cluster.KMeans(6).fit(each, sample_weight=W[place] if weighted else None)

    return partial(nearmean.k_means_many, X, 6, sample_weight=W), one_by_one


def vectors(n):
    """An Arrow column of n vectors of 200 float32."""
    return pa.FixedSizeListArray.from_arrays(np.float32(rows(n, 200)).ravel(), 200)


def unpacked(column):
    return column.flatten().to_numpy().reshape(len(column), -1)


def column_of_vectors(n):
    column = vectors(n)
    return alone(column)[0], lambda: sklearn.cluster.KMeans(K, random_state=0).fit(unpacked(column))


def scanned(n):
    """The peer reads the whole file into memory."""
    pq.write_table(pa.table({"vector": vectors(n)}), path := Path(FOLDER.name, f"vectors {n}.parquet"))

    def read_and_fit():
        column = pq.read_table(path)["vector"].combine_chunks()
        sklearn.cluster.KMeans(K, random_state=0).fit(unpacked(column))

    return lambda: nearmean.KMeans(K, random_state=0).fit(nearmean.scan(path)), read_and_fit


def index_centres(n):
    X = np.float32(rows(n, 200))
    return partial(nearmean.KMeans(100, random_state=0).fit(X).index_centers, X), None


def exported(n):
    """The export, and its prediction of all rows."""
    X = rows(n, 12)
    model = nearmean.KMeans(K, random_state=0).fit(X[:3000])
    return lambda: model.to_sklearn().predict(X), None


def mapped(n):
    np.save(path := Path(FOLDER.name, f"{n}.npy"), rows(n, 40))
    return fits(np.load(path, mmap_mode="r"))


def cosine(n):
    X = rows(n, 12)
    return alone(X, metric="cosine")[0], lambda: sklearn.cluster.KMeans(K, random_state=0).fit(normalize(X))


@cache
def table(n):
    """Shops in two years, with eight amounts, a place and a category."""
    rng, amounts = np.random.default_rng(0), uneven_groups(n, 8, 5)
    frame = pd.DataFrame(
        (amounts - amounts.min() + 1).round(3), columns=[f"amount {letter}" for letter in "abcdefgh"]
    )
    frame.insert(0, "shop", [f"Shop {number // 2}" for number in range(n)])
    frame.insert(1, "year", 2020 + np.arange(n) % 2)
    frame["kind"] = rng.choice(["kiosk", "store", "outlet"], n)
    return frame


def analysis(n, read=str, extra=None, **options):
    frame = table(n).assign(**extra(n)) if extra else table(n)
    return lambda: read(nearmean.analyze(frame, **{"k": 5} | options)), None


def by_hand(n, ks):
    """What a script would do, which describes nothing."""
    X = StandardScaler().fit_transform(table(n).iloc[:, 2:10])
    for k in ks:
        labels = sklearn.cluster.KMeans(k, n_init=10).fit_predict(X)
        if len(ks) > 1:
            silhouette_score(X, labels, sample_size=5000)


def purchases(n):
    """A log with ten lines for each member. The peer groups it by pandas."""
    rng = np.random.default_rng(0)
    log = pd.DataFrame(
        {
            "member": [f"M{number}" for number in rng.integers(n // 10, size=n)],
            "date": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(365, size=n), "D"),
            "amount": rng.lognormal(3, 1, n).round(2),
        }
    )

    def grouped_by_hand():
        per = log.groupby("member").agg(last=("date", "max"), lines=("date", "size"), total=("amount", "sum"))
        per["last"] = (log["date"].max() - per["last"]).dt.days
        sklearn.cluster.KMeans(3, n_init=10).fit(StandardScaler().fit_transform(per))

    return lambda: str(nearmean.analyze(log, 3, per="member")), grouped_by_hand


def places(n):
    return dict(zip(("latitude", "longitude"), uneven_groups(n, 2).T + 30, strict=True))


@cache
def file(n, suffix):
    frame, path = table(n), Path(FOLDER.name, f"{n}.{suffix}")
    writers = {"csv": frame.to_csv, "xlsx": frame.to_excel, "parquet": frame.to_parquet}
    writers.get(suffix, partial(frame.to_json, orient="records"))(path, index=False)
    return path


def run(*words):
    words = [sys.executable, *map(str, words)]
    return partial(subprocess.run, words, check=True, cwd=FOLDER.name, capture_output=True)


def command(n, *words, suffix="csv"):
    return run("-m", "nearmean", file(n, suffix), "-k", 5, *words), None


def script(n, suffix, reader):
    code = (
        "import pandas, sklearn.cluster as c, sklearn.preprocessing as p; "
        f"X = pandas.{reader}({str(file(n, suffix))!r}).iloc[:, 2:10]; c.KMeans(5, n_init=10).fit(p.scale(X))"
    )
    return command(n, suffix=suffix)[0], run("-c", code)


def predict(n):
    command(40, "--save", "model.json")[0]()
    return run("-m", "nearmean", "predict", "model.json", file(n, "csv"), "-o", "assigned.csv"), None


FEATURES = {
    "KMeans": (ARRAYS, lambda n: fits(rows(n, 12))),
    "KMeans, weights": (ARRAYS, lambda n: fits(rows(n, 12), weights=1 + np.arange(n) % 5)),
    "KMeans, cosine": (ARRAYS, cosine),
    "KMeans, one column": (ARRAYS, lambda n: fits(rows(n, 1))),
    "KMeans, wide float16": (WIDE, lambda n: fits(np.float16(rows(n, 200)), 100)),
    "KMeans, sparse": (WIDE, lambda n: fits(documents(n, 20_000, 30, 30))),
    "KMeans, memory map": (ARRAYS, mapped),
    "KMeans, Dask": (ARRAYS, lambda n: alone(dask.array.from_array(rows(n, 12), (n // 4, 12)))),
    "KMeans, refine=1": (ARRAYS, lambda n: alone(rows(n, 12), refine=1)),
    'KMeans, refine="fast"': (ARRAYS, lambda n: alone(rows(n, 12), refine="fast")),
    "KMeans, trim": (ARRAYS, lambda n: alone(rows(n, 12), trim=0.05)),
    "KMeans, blanks": (
        ARRAYS,
        lambda n: alone(np.where(rows(n, 12) % 1 < 0.03, np.nan, rows(n, 12)), missing="skip"),
    ),
    "KMeans, equal sizes": (ARRAYS, lambda n: alone(rows(n, 12), size_max=n // K)),
    "KMeans, balance": (ARRAYS, lambda n: alone(rows(n, 12), balance=0.05)),
    "KMeans, a column of vectors": (WIDE, column_of_vectors),
    "KMeans, scan of Parquet": (WIDE, scanned),
    "index_centers": (WIDE, index_centres),
    "to_sklearn": (ARRAYS, exported),
    "predict": (ARRAYS, lambda n: served(rows(n, 12), K, "predict")),
    "predict, wide": (WIDE, lambda n: served(rows(n, 200), 250, "predict")),
    "transform": (ARRAYS, lambda n: served(rows(n, 12), K, "transform")),
    "score": (ARRAYS, lambda n: served(rows(n, 12), K, "score")),
    "nearest": (WIDE, nearest),
    "MiniBatchKMeans": (
        ARRAYS,
        lambda n: both(lambda m: m.MiniBatchKMeans(K, random_state=0).fit(rows(n, 12))),
    ),
    "partial_fit": (ARRAYS, lambda n: batches(rows(n, 12), 500)),
    "partial_fit, sparse": (WIDE, lambda n: batches(documents(n, 2**18, 30, 30), 2000)),
    "kmeans_plusplus": (ARRAYS, lambda n: both(lambda library: library.kmeans_plusplus(rows(n, 12), K))),
    "k_means_many, one column": (ARRAYS, lines),
    "k_means_many, tables": (WIDE, tables),
    "k_means_many, weights": ((300, 5000, 50_000), partial(tables, weighted=True)),
    "analyze": (TABLES, lambda n: (analysis(n)[0], partial(by_hand, n, [5]))),
    "analyze, k chosen": (TABLES, lambda n: (analysis(n, k=None)[0], partial(by_hand, n, range(2, 11)))),
    "analyze, evidence": (TABLES, partial(analysis, read=lambda result: result.to_dict())),
    "analyze, where": (TABLES, partial(analysis, where="year=2020")),
    "analyze, by": (TABLES, partial(analysis, by="year")),
    "analyze, pivot": (TABLES, partial(analysis, pivot="year")),
    "analyze, per": ((400, 20_000, 200_000), purchases),
    "analyze, pca": (TABLES, partial(analysis, pca=0.85)),
    "analyze, profile": (TABLES, partial(analysis, profile=["kind", "amount h"])),
    "analyze, transpose": ((40, 1000, 10_000), partial(analysis, transpose=True, k=3)),
    "analyze, label": (TABLES, partial(analysis, label="kind")),
    "analyze, weight": (TABLES, partial(analysis, weight="amount a")),
    "analyze, size": (TABLES, partial(analysis, size="equal")),
    "analyze, size and weight": (TABLES, partial(analysis, size="equal", weight="amount a")),
    "analyze, categories": (TABLES, partial(analysis, columns=["amount a", "amount b", "kind"])),
    "analyze, km": (TABLES, partial(analysis, extra=places, columns=["latitude", "longitude"])),
    "analyze, clr": (TABLES, partial(analysis, scale="clr")),
    "analyze, prove": ((40, 100, 200), partial(analysis, prove=True, read=lambda result: result.proof)),
    "command, CSV": (FILES, lambda n: script(n, "csv", "read_csv")),
    "command, Parquet": (FILES, lambda n: script(n, "parquet", "read_parquet")),
    "command, Excel": (SHEETS, lambda n: script(n, "xlsx", "read_excel")),
    "command, JSON file": (SHEETS, lambda n: script(n, "json", "read_json")),
    "command, streamed": (FILES, lambda n: command(n, "--memory", "400MB")),
    "command, --json": (FILES, lambda n: command(n, "--json")),
    **{
        f"command, -o {name}": (sizes, lambda n, name=name: command(n, "-o", name))
        for name, sizes in [
            ("a.html", TABLES),
            ("a.docx", TABLES),
            ("a.xlsx", SHEETS),
            ("a.csv", FILES),
            ("a.parquet", FILES),
            ("figures/", TABLES),
        ]
    },
    "command, predict": (FILES, predict),
}


def seconds(job):
    """The best of as many runs as fit in a sixth of a second."""
    time.sleep(0.1)  # the last runner's threads spin for a while
    times = []
    while sum(times) < 1 / 6:
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return min(times)


def cell(ours, peer):
    own = seconds(ours)
    return f"{own:.2g} s" + (f", {seconds(peer) / own:.1f}×" if peer else "")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("words", nargs="*", default=[""], help="only features whose names hold one of these")
    parser.add_argument("--without", nargs="+", default=[], metavar="WORD", help="but none of these")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    asked = parser.parse_args()
    warnings.simplefilter("ignore")
    print(f"| feature | rows | {' | '.join(SIZES[size] for size in asked.sizes)} |")
    print("| --- " * (2 + len(asked.sizes)) + "|")
    for name, (sizes, make) in FEATURES.items():
        if any(word in name for word in asked.words) and not any(word in name for word in asked.without):
            if not name.startswith("command"):  # the first call in this process loads modules and kernels
                make(sizes[0])[0]()
            cells = [cell(*make(sizes[list(SIZES).index(size)])) for size in asked.sizes]
            print(f"| {name} | {sizes[0]} and {sizes[1]:,} | {' | '.join(cells)} |", flush=True)
