"""Which assigner suits a shape. The thresholds and costs come from benchmarks/grid.py."""

from collections.abc import Callable
from functools import partial

from nearmean.engine.assign.base import brute_force_work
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
_FIRST_REVIEW, _TRIAL_CALLS = 8, 2


def choose_assigner(n: int, d: int, k: int, algorithm: str, blanks: bool) -> str:
    in_bytes = suits_bytes(d, k) and algorithm != "kdtree" and not blanks
    return "bytes" if in_bytes else _choose_in_floats(n, d, k, algorithm, blanks)


def _choose_in_floats(n: int, d: int, k: int, algorithm: str, blanks: bool) -> str:
    if algorithm == "lloyd" or (algorithm == "auto" and n * brute_force_work(d, k) < _BOUNDED_WORK):
        return "brute force"
    tree_wins = algorithm == "auto" and n >= 16 * k and k in _TREE_CLUSTERS.get(d, ())
    if (algorithm == "kdtree" or tree_wins) and not blanks:  # a row with a blank lies in no box
        return "kdtree"
    size = k * (d + 8)
    first = "yinyang" if k >= 2 * PANEL and (size >= 20_000 or d >= 128) else "hamerly"
    # With fewer columns, a trial costs too much.
    return (
        f"{first} at first" if algorithm == "auto" and k >= 2 * PANEL and size >= 8_000 and d >= 48 else first
    )


def assigner_for(
    rows: Rows, k: int, algorithm: str, blanks: bool, threads: int, centre_cache: CentreCache = NO_CACHE
) -> Callable[[Floats], Labels]:
    case = rows.n, rows.d, k, algorithm, blanks
    in_floats = partial(_ASSIGNERS[_choose_in_floats(*case)], rows, k, threads)
    if choose_assigner(*case) == "bytes":
        return ByteScreen(rows, threads, in_floats, algorithm != "lloyd", centre_cache)
    return in_floats()


class Adaptive:
    """Grouped bounds, or one bound, which costs no more than brute force when it prunes nothing.

    How well each prunes depends on the data. So now and then the other gets a trial, if it could be cheaper.
    """

    def __init__(self, rows: Rows, k: int, threads: int, grouped: bool) -> None:
        self.rows, self.k, self.threads, self.grouped = rows, k, threads, grouped
        self.assigners: dict[bool, Hamerly | Yinyang] = {}
        self.calls, self.review, self.to_beat = 0, _FIRST_REVIEW, 0.0

    def __call__(self, centres: Floats) -> Labels:
        if self.grouped not in self.assigners:
            self.assigners[self.grouped] = (Yinyang if self.grouped else Hamerly)(
                self.rows, self.k, self.threads
            )
        assigner = self.assigners[self.grouped]
        labels = assigner(centres)
        self.calls += 1
        if self.calls == self.review:
            self._review(self._cost(self.grouped, assigner.pairs / self.rows.n))
        return labels

    def _review(self, cost: float) -> None:
        """End a trial, and go back if it lost; or begin one, if the other at its best could win; or wait."""
        if self.to_beat:
            self.grouped ^= cost > self.to_beat
            self.review, self.to_beat = 5 * self.calls, 0.0
        elif cost > 1.4 * self._cost(not self.grouped, self.k if self.grouped else 1.5 * PANEL):
            self.grouped ^= True
            self.review, self.to_beat = self.calls + _TRIAL_CALLS, cost
        else:
            self.review *= 2

    def _cost(self, grouped: bool, pairs: float) -> float:
        """For a row that is measured against this many centres on average, in multiply-adds."""
        d = self.rows.d
        if grouped:
            return 600 + min(pairs / PANEL, 1) * (2900 + 32 * d) + pairs * (d + 48)
        return 100 + pairs / self.k * (300 + 32 * d) + pairs * (d + 3)


_ASSIGNERS: dict[str, Callable[[Rows, int, int], Callable[[Floats], Labels]]] = {
    "brute force": BruteForce,
    "hamerly": Hamerly,
    "yinyang": Yinyang,
    "kdtree": KDTree,
    "hamerly at first": partial(Adaptive, grouped=False),
    "yinyang at first": partial(Adaptive, grouped=True),
}
