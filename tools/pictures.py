"""Draw the manual's pictures into docs/pictures, from the made-up examples. The app's are screenshots."""

import io
from pathlib import Path

import numpy as np
import sklearn.cluster
from matplotlib.figure import Figure
from PIL import Image
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs

from nearmean import KMeans, analyze

ROOT = Path(__file__).parents[1]
WIDTH = 1200
BLUE = "#0072b2"


def figure_of(table: str, name: str, **options: object) -> Figure:
    return analyze(ROOT / "examples" / table, **{"lang": "en"} | options).plot(name)


def rfm(names: str, date: str, amount: str) -> dict[str, str]:
    return dict(zip(names.split(), [f"days_since({date})", "count()", f"sum({amount})"], strict=True))


def local_optimum() -> Figure:
    X, _ = make_blobs(3600, centers=np.mgrid[:6, :6].reshape(2, -1).T, cluster_std=0.15, random_state=0)
    figure = Figure(figsize=(8, 4), layout="constrained")
    libraries = {"scikit-learn": sklearn.cluster.KMeans, "nearmean": KMeans}
    for axes, (name, estimator) in zip(figure.subplots(1, 2), libraries.items(), strict=True):
        model = estimator(36, random_state=0).fit(X)
        axes.scatter(*X.T, s=3, color="silver")
        axes.scatter(*model.cluster_centers_.T, marker="x", color=BLUE)
        axes.set(title=f"{name}: SSE {model.inertia_:.0f}", xticks=[], yticks=[])
    return figure


def recall_curves() -> Figure:
    rng, k = np.random.default_rng(0), 128
    topics, spreads = rng.normal(size=(300, 64)), rng.uniform(0.6, 2.5, (300, 1))
    topic = rng.integers(300, size=20_500)
    queries, X = np.split(np.float32(topics[topic] + spreads[topic] * rng.normal(size=(20_500, 64))), [500])
    neighbours = cdist(queries, X).argpartition(10)[:, :10]
    model = KMeans(k, refine="fast", random_state=0).fit(X)
    figure = Figure(figsize=(8, 3.5), layout="constrained")
    axes = figure.subplots()
    for name, centres, colour in [
        ("index_centers", model.index_centers(X), BLUE),
        ("cluster_centers_", model.cluster_centers_, "grey"),
    ]:
        lists, probes = cdist(X, centres).argmin(axis=1), cdist(queries, centres).argsort()
        scanned = np.bincount(lists, minlength=k)[probes].mean(axis=0).cumsum() / len(X)
        found_at = np.take_along_axis(probes.argsort(), lists[neighbours], axis=1)
        recall = np.bincount(found_at.ravel(), minlength=k).cumsum() / found_at.size
        axes.plot(100 * scanned, 100 * recall, color=colour, label=name)
    axes.set(xlabel="Vectors scanned (%)", ylabel="Ten nearest neighbours found (%)", xlim=(0, 40))
    axes.legend(frameon=False, loc="lower right")
    return figure


def shard_sizes() -> Figure:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 64))[rng.geometric(0.15, 20_000) % 40] + rng.normal(size=(20_000, 64))
    figure = Figure(figsize=(8, 2.8), layout="constrained")
    for axes, balance in zip(figure.subplots(1, 2, sharey=True), [None, 0.05], strict=True):
        sizes = np.bincount(KMeans(16, balance=balance, random_state=0).fit_predict(X))
        axes.bar(range(16), sorted(sizes, reverse=True), color=BLUE)
        axes.set(title=f"balance={balance}", xlabel="Clusters, largest first", xticks=[])
    figure.axes[0].set_ylabel("Vectors")
    return figure


def drawn() -> dict[str, Figure]:
    return {
        "spending": figure_of("towns.csv", "clusters"),
        "spending-zh": figure_of("spending_zh.csv", "clusters", lang="zh"),
        "customers": figure_of(
            "orders.csv",
            "profiles",
            per="member",
            derive=rfm("recency frequency money", "date", "quantity * unit_price"),
            cluster_names="Regular,Lapsed,Occasional",
        ),
        "customers-zh": figure_of(
            "orders_zh.csv",
            "profiles",
            lang="zh",
            per="会员",
            derive=rfm("未购天数 次数 金额", "日期", "数量 * 单价"),
            cluster_names="常客,流失客户,偶尔光顾",
        ),
        "questionnaire": figure_of(
            "survey.csv", "clusters", score=["thrift=Q1..Q3", "quality=Q4..Q6"], reverse="Q3"
        ),
        "questionnaire-zh": figure_of(
            "survey_zh.csv", "clusters", lang="zh", score=["价格敏感=Q1..Q3", "品质要求=Q4..Q6"], reverse="Q3"
        ),
        "curves": figure_of("loads.csv", "profiles", scale="shape"),
        "curves-zh": figure_of("loads.csv", "profiles", scale="shape", lang="zh"),
        "scikit-learn": local_optimum(),
        "vector-index": recall_curves(),
        "shards": shard_sizes(),
        "choice": figure_of("towns.csv", "elbow"),
        "iterations": figure_of("seeds.csv", "iterations", k=3, start_rows=[1, 2, 3]),
    }


def save(figure: Figure, name: str) -> None:
    full = io.BytesIO()
    figure.savefig(full, format="png", dpi=WIDTH / figure.get_figwidth())
    # A palette keeps each file small.
    Image.open(full).convert("RGB").quantize(128).save(ROOT / "docs/pictures" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    for name, figure in drawn().items():
        save(figure, name)
