"""How often choose_k finds planted groups, and how often it claims groups in a single cloud.

Given a folder, it measures real tables: CSV files of numbers, with known classes in a column "class".
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

from nearmean import analyze, choose_k

TABLES = 100


def planted(rng, apart):
    """2 to 10 normal groups of 10 to 200 rows, the closest two `apart` SDs from each other."""
    k, columns = rng.integers(2, 11), rng.choice([2, 4, 8, 16])
    centres = max(rng.normal(size=(20, k, columns)), key=lambda drawn: pdist(drawn).min())
    sizes = rng.choice([10, 30, 100]) * rng.uniform(1, 2, k)
    rows = np.repeat(centres * apart / pdist(centres).min(), sizes.astype(int), axis=0)
    return rows + rng.normal(size=rows.shape), k


def on_real_table(path):
    """The textbook z-scores the columns, and takes the k with the best silhouette."""
    table = pd.read_csv(path)
    classes = table.pop("class")
    k, scores = classes.nunique(), ((table - table.mean()) / table.std()).to_numpy()
    fits = {
        j: KMeans(j, n_init=10, random_state=0).fit_predict(scores)
        for j in {*range(2, min(13, len(table) // 3)), k}
    }
    chosen = analyze(table, columns=list(table))
    found = {
        "k open": chosen.numbers,
        "textbook, k open": max(fits.values(), key=lambda labels: silhouette_score(scores, labels)),
        "k given": analyze(table, k, columns=list(table)).numbers,
        "textbook, k given": fits[k],
    }
    row = {name: adjusted_rand_score(classes, labels) for name, labels in found.items()}
    is_plain = row["textbook, k given"] >= 0.7
    return row | {"plain": is_plain, "denied": is_plain and chosen.choice.structure == "none"}


def real(folder):
    found = pd.DataFrame(map(on_real_table, sorted(Path(folder).glob("*.csv"))))
    print(f"mean ARI of {len(found)} tables\n{found.iloc[:, :4].mean().round(3).to_string()}")
    print(f"no groups found in {found.denied.sum()} of the {found.plain.sum()} with plain classes")


def made_up():
    rng, ks = np.random.default_rng(0), range(2, 13)
    for apart in (6, 4):
        counts = Counter()
        for rows, k in (planted(rng, apart) for _ in range(TABLES)):
            choice = choose_k(rows, ks, random_state=0)
            counts.update(right=int(choice.k == k), none=int(choice.structure == "none"))
        print(f"{apart} SDs apart: right k {counts['right']}, no groups found {counts['none']}, of {TABLES}")
    for draw in (rng.normal, rng.uniform, rng.exponential, rng.lognormal):
        shapes = zip(rng.choice([30, 200, 1000], TABLES), rng.choice([2, 4, 8], TABLES), strict=True)
        clouds = (draw(size=(n, d)) @ rng.normal(size=(d, d)) for n, d in shapes)
        claims = sum(choose_k(rows, ks, random_state=0).structure != "none" for rows in clouds)
        print(f"{draw.__name__} cloud: groups claimed {claims}, of {TABLES}")


if __name__ == "__main__":
    real(sys.argv[1]) if len(sys.argv) > 1 else made_up()
