"""How often choose_k finds planted groups, and how often it claims groups in a single cloud."""

from collections import Counter

import numpy as np
from scipy.spatial.distance import pdist

from nearmean import choose_k

TABLES = 100


def planted(rng, apart):
    """2 to 10 normal groups of 10 to 200 rows, the closest two `apart` SDs from each other."""
    k, columns = rng.integers(2, 11), rng.choice([2, 4, 8, 16])
    centres = max(rng.normal(size=(20, k, columns)), key=lambda drawn: pdist(drawn).min())
    sizes = rng.choice([10, 30, 100]) * rng.uniform(1, 2, k)
    rows = np.repeat(centres * apart / pdist(centres).min(), sizes.astype(int), axis=0)
    return rows + rng.normal(size=rows.shape), k


if __name__ == "__main__":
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
