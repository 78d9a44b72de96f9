"""Build a faiss IVF index on nearmean's centres. The vectors are made up. Needs faiss-cpu."""

import faiss
import numpy as np

from nearmean import KMeans

rng = np.random.default_rng(0)
vectors = (rng.normal(size=(50_100, 24)) @ rng.normal(size=(24, 128))).astype(np.float32)
queries, vectors = vectors[:100], vectors[100:]
columns, cells = vectors.shape[1], 256

centres = KMeans(cells, refine="fast", random_state=0).fit(vectors).index_centers(vectors)

quantiser = faiss.IndexFlatL2(columns)
quantiser.add(centres)
index = faiss.IndexIVFFlat(quantiser, columns, cells)  # the quantiser is full, so the index needs no training
index.add(vectors)

index.nprobe = 16
found = index.search(queries, 10)[1]
truth = faiss.knn(queries, vectors, 10)[1]
recall = np.mean([len(set(ours) & set(best)) / 10 for ours, best in zip(found, truth, strict=True)])
print(f"{index.ntotal:,} vectors in {cells} cells; recall of the 10 nearest from 16 cells: {recall:.0%}")
