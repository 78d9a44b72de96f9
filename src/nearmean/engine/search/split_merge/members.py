"""The rows of each cluster, listed together."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from nearmean.engine.jit import kernel, record
from nearmean.engine.kernels.arrays import Indices, Labels

Points: TypeAlias = Any
"""`CodedPoints` or `SparsePoints`."""


@record
class Members(NamedTuple):
    order: Labels
    """The rows, cluster by cluster."""
    edges: Indices
    """(k + 1,) cluster j has `order[edges[j]:edges[j + 1]]`."""


def members_of(labels: Labels, k: int) -> Members:
    members = Members(np.empty(len(labels), np.int32), np.zeros(k + 2, np.int64))
    _sort_by_label(labels, members)
    return Members(members.order[: members.edges[k]], members.edges[: k + 1])


@kernel
def _sort_by_label(labels: Labels, members: Members) -> None:
    edges = members.edges
    for label in labels:
        edges[np.uint32(label + 2)] += label >= 0
    for j in range(2, len(edges)):
        edges[j] += edges[j - 1]
    for i, label in enumerate(labels):
        if label >= 0:
            place = edges[np.uint32(label + 1)]
            members.order[np.uintp(place)], edges[np.uint32(label + 1)] = i, place + 1
