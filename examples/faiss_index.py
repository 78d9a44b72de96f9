"""Build a faiss IVF index on nearmean's centres. The vectors are made up. Needs faiss-cpu."""

import faiss
import numpy as np

from nearmean import KMeans

rng = np.random.default_rng(0)
topics, spreads = rng.normal(size=(300, 64)), rng.uniform(0.6, 2.5, (300, 1))
topic = rng.integers(300, size=20_500)
vectors = np.float32(topics[topic] + spreads[topic] * rng.normal(size=(20_500, 64)))
queries, vectors, lists = vectors[:500], vectors[500:], 128

centres = KMeans(lists, refine="fast", random_state=0).fit(vectors).index_centers(vectors)
quantiser = faiss.IndexFlatL2(64)
quantiser.add(centres)
ours = faiss.IndexIVFFlat(quantiser, 64, lists)  # the quantiser is full, so the index needs no training

usual = faiss.index_factory(64, f"IVF{lists},Flat")
usual.train(vectors)

truth = faiss.knn(queries, vectors, 10)[1]
for name, index in ("index_centers", ours), ("faiss's training", usual):
    index.add(vectors)
    for index.nprobe in range(1, lists + 1):
        faiss.cvar.indexIVF_stats.reset()
        found = index.search(queries, 10)[1]
        if (found[:, :, None] == truth[:, None]).sum() >= 0.9 * truth.size:
            break
    scanned = faiss.cvar.indexIVF_stats.ndis / len(queries)
    print(f"{name}: about {round(scanned, -2):,.0f} vectors scanned for 90% of the ten nearest")
