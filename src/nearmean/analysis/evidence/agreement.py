"""How far two partitions of the same rows agree. Label -1 is no cluster."""

import numpy as np

from nearmean.engine.kernels.arrays import Floats, Indices


def cross_table(first: Indices, second: Indices) -> Indices:
    """Counts of the rows that both put in a cluster."""
    both = (first >= 0) & (second >= 0)
    height, width = int(first.max()) + 1, int(second.max()) + 1
    pairs = first[both].astype(np.intp) * width + second[both]
    return np.bincount(pairs, minlength=height * width).reshape(height, width)


def adjusted_rand(counts: Indices) -> float:
    """Hubert and Arabie 1985, "Comparing partitions": 1 for the same partition, about 0 by chance."""
    together, first, second, pairs = (
        int((sizes * (sizes - 1) // 2).sum())
        for sizes in (counts, counts.sum(axis=1), counts.sum(axis=0), counts.sum(keepdims=True))
    )
    room = pairs * (first + second) - 2 * first * second
    return 2 * (pairs * together - first * second) / room if room else 1.0


def jaccards(counts: Indices) -> Floats:
    """For each of the first partition's clusters, its largest intersection over union with another's."""
    unions = counts.sum(axis=1, keepdims=True) + counts.sum(axis=0) - counts
    return np.asarray((counts / np.maximum(unions, 1)).max(axis=1))


def changing_sides(old: Indices, new: Indices, counts: Indices) -> Indices:
    """The rows that leave their companions. A cluster that is only split or joined loses none."""
    old_of, new_of = counts.argmax(axis=0), counts.argmax(axis=1)
    split, joined = old_of[new] != old, new_of[old] != new
    if len(new_of) == len(old_of):
        moved = match_clusters(counts)[new] != old
    else:
        moved = split if len(old_of) > len(new_of) else joined
    return np.flatnonzero(moved & (old >= 0) & (new >= 0))


def match_clusters(counts: Indices) -> Indices:
    """For each new cluster its old one, pairing the largest overlaps first; -2 if none is left."""
    pairs = np.argwhere(counts.T)
    old_of, taken = np.full(counts.shape[1], -2), set()
    for new, old in pairs[np.argsort(-counts.T[counts.T > 0], kind="stable")].tolist():
        if old_of[new] < 0 and old not in taken:
            old_of[new] = old
            taken.add(old)
    return old_of
