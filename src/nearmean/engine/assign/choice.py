"""Which assigner suits a shape. The thresholds come from benchmarks/grid.py."""

from collections.abc import Callable
from functools import partial

from nearmean.engine.assign.base import Assigner, brute_force_work
from nearmean.engine.assign.byte_screen import ByteScreen, suits_bytes
from nearmean.engine.assign.centre_cache import NO_CACHE, CentreCache
from nearmean.engine.assign.hamerly import BruteForce, Hamerly
from nearmean.engine.assign.kdtree import KDTree
from nearmean.engine.assign.yinyang import Yinyang
from nearmean.engine.jit.bytes import PANEL
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.rows import Rows

_TREE_CLUSTERS = {1: range(32, 2**31), 2: range(400, 2500)}
"""For each number of columns, the k at which the tree wins."""
_BOUNDED_WORK = 3e5
"""With less work in a sweep, keeping bounds costs more than it saves."""


def assigner_for(
    rows: Rows, k: int, algorithm: str, threads: int, centre_cache: CentreCache = NO_CACHE
) -> Callable[[Floats], Labels]:
    in_floats = partial(_float_assigner(rows.n, rows.d, k, algorithm, rows.blanks), rows, k, threads)
    if suits_bytes(rows.d, k) and algorithm != "kdtree":
        return ByteScreen(rows, threads, in_floats, algorithm != "lloyd", centre_cache)
    return in_floats()


def _float_assigner(n: int, d: int, k: int, algorithm: str, blanks: bool) -> type[Assigner]:
    if algorithm == "lloyd" or (algorithm == "auto" and n * brute_force_work(d, k) < _BOUNDED_WORK):
        return BruteForce
    tree_wins = algorithm == "auto" and n >= 16 * k and k in _TREE_CLUSTERS.get(d, ())
    if (algorithm == "kdtree" or tree_wins) and not blanks:  # a row with a blank lies in no box
        return KDTree
    return Yinyang if k >= 2 * PANEL and (k * (d + 8) >= 20_000 or d >= 128) else Hamerly
