"""Find the topics in a Parquet file of texts and their vectors.

The file is made up here: each word has a random vector, and a text has the mean of its words'. With a file of
your own, `nearmean FILE.parquet --metric cosine` does the same.
"""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from nearmean import analyze

SUBJECTS = [
    "rain wind storm cloud frost snow forecast",
    "rice noodles pepper garlic broth tofu steam",
    "goal striker keeper penalty league coach match",
    "loan interest bond savings credit bank rate",
]
rng = np.random.default_rng(0)
meanings = {word: rng.normal(size=96) for subject in SUBJECTS for word in subject.split()}
texts = [rng.choice(SUBJECTS[number % 4].split(), 5, replace=False) for number in range(600)]
vectors = np.float32([np.mean([meanings[word] for word in text], axis=0) for text in texts])
vectors += rng.normal(scale=0.2, size=vectors.shape)
pq.write_table(
    pa.table({"text": [" ".join(text) for text in texts], "vector": list(vectors)}), "texts.parquet"
)

result = analyze("texts.parquet", metric="cosine", name="text")
print(result)
result.write("topics.parquet")
