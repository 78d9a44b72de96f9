"""Which assigner suits a shape."""

from nearmean.assign.base import Assigner
from nearmean.assign.fused import Bounded, Fused
from nearmean.assign.grouped import Grouped
from nearmean.assign.kdtree import KDTree
from nearmean.kernels.rows import Rows


def assigner_for(rows: Rows, k: int, algorithm: str, blanks: bool, threads: int) -> Assigner:
    bounds = Grouped if k >= 48 and rows.d >= 12 else Bounded
    kind: type[Assigner] = bounds
    if algorithm == "kdtree" and not blanks:  # a row with a blank lies in no box
        kind = KDTree
    elif algorithm == "lloyd" or (algorithm == "auto" and rows.n * k < 50_000):
        kind = Fused
    elif algorithm == "auto" and rows.d <= 4 and k >= 256 and not blanks:
        kind = KDTree
    return kind(rows, k, threads)
