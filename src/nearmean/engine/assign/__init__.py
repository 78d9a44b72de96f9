"""Find each row's nearest centre. Every assigner gives the labels of exact arithmetic, ties to the lowest
index.

A screen first computes a *score* for each pair: a cheap lower bound on the squared distance. It also gives a
*limit*: an upper bound on the squared distance to the best-scoring centre. Only centres that score within the
limit can be the nearest. Mostly there is one; if there are more, they are compared in float64.

screen.py, tiles.py    the screen in float32
byte_screen.py         the screen in bytes, for wide rows; its arithmetic is in `kernels/codes.py`
scorers.py, groups.py  either screen, for some rows against some groups of centres
hamerly.py, yinyang.py, kdtree.py   skip pairs that cannot matter, from one sweep to the next
ranking.py, scan.py    the n nearest centres, with no memory of earlier sweeps
choice.py              which assigner suits a shape
"""
