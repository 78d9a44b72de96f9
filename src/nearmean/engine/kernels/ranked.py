"""Short sorted lists."""

from nearmean.engine.jit import inline
from nearmean.engine.kernels.arrays import Floats, Labels


@inline
def insert_sorted(keys: Floats, items: Labels, count: int, key: float, item: int) -> None:
    """Into a list of `count` items, ascending by key and then by item. If it is full, the last drops out."""
    place = count
    while place and (key < keys[place - 1] or (key == keys[place - 1] and item < items[place - 1])):
        place -= 1
    insert_at(keys, items, count, place, key, item)


@inline
def insert_at(keys: Floats, items: Labels, count: int, place: int, key: float, item: int) -> None:
    for later in range(min(count, len(items) - 1), place, -1):
        keys[later], items[later] = keys[later - 1], items[later - 1]
    if place < len(items):
        keys[place], items[place] = key, item
