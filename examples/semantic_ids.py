"""Give each vector a short id of residual codes: each level clusters what the levels before it left over.

Similar vectors share the first codes. The vectors are made up.
"""

import numpy as np

from nearmean import KMeans

rng = np.random.default_rng(0)
vectors = (rng.normal(size=(20_000, 12)) @ rng.normal(size=(12, 64))).astype(np.float32)

levels, residuals = [], vectors.copy()
for _ in range(3):
    levels.append(level := KMeans(256, random_state=0).fit(residuals))
    residuals -= level.cluster_centers_[level.labels_]


def ids_of(vectors):
    """(n, levels) the codes, of new vectors too."""
    codes = []
    for level in levels:
        codes.append(level.predict(vectors))
        vectors = vectors - level.cluster_centers_[codes[-1]]
    return np.column_stack(codes)


ids = ids_of(vectors)
left = residuals.var(axis=0).sum() / vectors.var(axis=0).sum()
print(f"{len(np.unique(ids, axis=0)):,} ids, such as {ids[0].tolist()}, leave {left:.1%} of the variance")
