"""The search for wide and sparse rows: split clusters to reach k, then split a few more and merge as many.

It is Fritzke's breathing k-means (2020), with bisecting splits and Ward's merges. Swaps suit these rows
badly: their clusters are small beside their noise, so a centre that is put on a row keeps only that row.

search.py      the rounds of splits and merges, on any `Partition`
partition.py   what a `Partition` offers
hartigan.py    one that improves by Hartigan's moves: of sparse rows (sparse.py), or of dense ones (dense.py),
               held as bytes (tiered.py, coded.py) and tried in near clusters (neighbours.py, batches.py)
lloyd.py       one that improves by Lloyd's iteration: slower, but for rows of any kind
"""
