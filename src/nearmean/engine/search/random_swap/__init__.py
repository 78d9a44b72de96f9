"""Random swap (Fränti 2018): move a centre to a data point, repair the partition, and keep or undo it.

search.py     runs several chains of such trials side by side, and takes the best
chain.py      one chain: which centre moves where, and which results are accepted
partition.py  the repair, which visits only the points near the centres that moved

The points are those of `seeding/tiled.py`: 16 neighbours to a tile, one in each SIMD lane.
"""
