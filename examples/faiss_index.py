"""Build a faiss IVF index on nearmean's centres. The vectors are made up. Needs faiss-cpu."""

import faiss
import numpy as np
from faiss.contrib.ivf_tools import add_preassigned

from nearmean import KMeans

rng = np.random.default_rng(0)
vectors = (rng.normal(size=(50_100, 24)) @ rng.normal(size=(24, 128))).astype(np.float32)
queries, vectors = vectors[:100], vectors[100:]
columns, cells = vectors.shape[1], 256

model = KMeans(cells, refine="fast", random_state=0).fit(vectors)

quantiser = faiss.IndexFlatL2(columns)
quantiser.add(model.cluster_centers_)
index = faiss.IndexIVFFlat(quantiser, columns, cells)  # the quantiser is full, so the index needs no training
# The labels are exact, so faiss need not assign the vectors again.
add_preassigned(index, vectors, model.labels_.astype(np.int64))

index.nprobe = 16
found = index.search(queries, 10)[1]
truth = faiss.knn(queries, vectors, 10)[1]
recall = np.mean([len(set(ours) & set(best)) / 10 for ours, best in zip(found, truth, strict=True)])
print(f"{index.ntotal:,} vectors in {cells} cells; recall of the 10 nearest from 16 cells: {recall:.0%}")
