"""Filter the candidate centres for whole cells of a KD-tree (Kanungo et al. 2002). For few columns."""

from typing import NamedTuple

import numpy as np

from nearmean.engine.assign.base import Assigner
from nearmean.engine.assign.screen import Screen
from nearmean.engine.assign.tiles import CENTRE_BATCH, WIDTH, TileScratch, assign_tile
from nearmean.engine.jit import inline, kernel, record
from nearmean.engine.kernels.arrays import Floats, Labels
from nearmean.engine.kernels.kd_order import kd_order
from nearmean.engine.kernels.rows import Rows, cell
from nearmean.engine.kernels.threads import run_all

_LEAF = 128
_TREE_ROWS = 2**17
"""Each span of this many rows has its own tree, so that it is built and walked in the cache."""


@record
class Tree(NamedTuple):
    """Node 1 is the root, the children of node p are 2p and 2p + 1, and the second half are leaves."""

    order: Labels
    """The rows, leaf by leaf."""
    lows: Floats
    """(nodes, d) the corners of each node's bounding box."""
    highs: Floats
    owners: Labels
    """For each leaf, the label that all its rows have, or -1."""


class KDTree(Assigner):
    def __init__(self, rows: Rows, k: int, threads: int) -> None:
        super().__init__(rows, k, threads)
        trees = max(-(-rows.n // _TREE_ROWS), min(threads, rows.n // (64 * _LEAF)))
        spans = np.array_split(np.arange(rows.n, dtype=np.int32), trees)
        self.trees = run_all(self._build, spans, threads)

    def _build(self, order: Labels) -> Tree:
        leaves = 1 << ((len(order) - 1) // _LEAF).bit_length()
        corners = np.full((2 * leaves, self.rows.d), np.inf)
        tree = Tree(order, corners, -corners, np.full(leaves, -1, np.int32))
        kd_order(self.rows, order, np.empty(len(order)), _LEAF)
        _bound_nodes(self.rows, tree)
        return tree

    def _assign(self) -> int:
        return sum(run_all(self._walk, self.trees, self.threads))

    def _walk(self, tree: Tree) -> int:
        lists = np.empty((len(tree.owners).bit_length() + 1, self.k + CENTRE_BATCH), np.int32)
        lists[0, : self.k] = self.all_centres[: self.k]
        counts = np.full(len(lists), self.k, np.int32)
        return _walk(self.rows, self.screen, tree, lists, counts, self._tile_scratch(), self.labels)


@kernel
def _bound_nodes(rows: Rows, tree: Tree) -> None:
    leaves = len(tree.owners)
    for node in range(2 * leaves - 1, 0, -1):
        for t in range(rows.d):
            low, high = np.inf, -np.inf
            if node >= leaves:
                for i in tree.order[(node - leaves) * _LEAF : (node - leaves + 1) * _LEAF]:
                    value = cell(rows, i, t)
                    low, high = min(low, value), max(high, value)
            else:
                low = min(tree.lows[2 * node, t], tree.lows[2 * node + 1, t])
                high = max(tree.highs[2 * node, t], tree.highs[2 * node + 1, t])
            tree.lows[node, t], tree.highs[node, t] = low, high


@inline
def _filter(centres: Floats, low: Floats, high: Floats, candidates: Labels, kept: Labels) -> int:
    """Drop each candidate that is farther than the one nearest the box's middle, from every corner of the
    box."""
    central, nearest, diagonal = candidates[0], np.inf, 0.0
    for t in range(len(low)):
        diagonal += (high[t] - low[t]) ** 2
    for j in candidates:
        distance = 0.0
        for t in range(len(low)):
            distance += (centres[np.uint32(j), t] - 0.5 * (low[t] + high[t])) ** 2
        if distance < nearest:
            central, nearest = j, distance
    count = 0
    for j in candidates:
        own = rival = 0.0
        for t in range(len(low)):
            mine, theirs = centres[np.uint32(j), t], centres[np.uint32(central), t]
            corner = high[t] if mine > theirs else low[t]
            own += (mine - corner) ** 2
            rival += (theirs - corner) ** 2
        kept[count] = j
        count += own - rival <= 1e-10 * (own + diagonal)
    return count


@kernel
def _walk(
    rows: Rows,
    screen: Screen,
    tree: Tree,
    lists: Labels,
    counts: Labels,
    scratch: TileScratch,
    labels: Labels,
) -> int:
    """Depth first. `lists[depth]` holds the `counts[depth]` candidates left. Returns the distances
    computed."""
    leaves, pairs = len(tree.owners), 0
    node, depth, span = 1, 1, leaves
    while node:
        first_leaf = node * span - leaves
        if first_leaf * _LEAF >= len(tree.order):
            break
        kept = lists[depth]
        count = _filter(
            screen.centres, tree.lows[node], tree.highs[node], lists[depth - 1, : counts[depth - 1]], kept
        )
        counts[depth] = count
        if count > 1 and span > 1:
            node, depth, span = 2 * node, depth + 1, span // 2
            continue
        for leaf in range(first_leaf, first_leaf + span):
            members = tree.order[leaf * _LEAF : (leaf + 1) * _LEAF]
            if count > 1:
                for place in range(count, count + CENTRE_BATCH):
                    kept[place] = len(screen.centres)
                padded = kept[: (count + CENTRE_BATCH - 1) // CENTRE_BATCH * CENTRE_BATCH]
                for first in range(0, len(members), WIDTH):
                    for lane in range(assign_tile(rows, screen, members, first, padded, scratch)):
                        labels[np.uint32(members[first + lane])] = scratch.winners[lane]
                pairs += count * len(members)
            elif tree.owners[leaf] != kept[0]:
                for i in members:
                    labels[np.uint32(i)] = kept[0]
            tree.owners[leaf] = kept[0] if count == 1 else -1
        while node & 1:
            node, depth, span = node // 2, depth - 1, span * 2
        node += node > 0
    return pairs
