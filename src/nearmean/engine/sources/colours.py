"""The distinct colours of an image, which are far fewer than its pixels (Celebi 2011)."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nearmean.engine.jit import kernel
from nearmean.engine.jit.vector import count_bits, lowest_bit
from nearmean.engine.kernels.arrays import Indices, Labels
from nearmean.engine.kernels.threads import run_spans

_PIXEL_WORK = 50


class Palette(NamedTuple):
    colours: NDArray[np.uint8]
    counts: Labels
    places: Labels
    """(pixels,) the place of each pixel's colour in `colours`."""

    def pixel_labels(self, labels: Labels, threads: int) -> Labels:
        """From the colours' labels. The result overwrites `places`."""
        run_spans(partial(_relabel, labels, self.places), len(self.places), _PIXEL_WORK / 4, threads)
        return self.places


def is_image(X: Any) -> bool:
    return isinstance(X, np.ndarray) and X.dtype == np.uint8 and X.shape[1] <= 3


def palette_of(pixels: NDArray[np.uint8], threads: int) -> Palette:
    """A bit for each colour that occurs. A colour's place is the number of bits before its own."""
    n, channels = pixels.shape
    occurs, places = np.zeros(2 ** (8 * channels - 6), np.int64), np.empty(n, np.int32)
    packed = np.ascontiguousarray(pixels).ravel().view()
    packed.flags.writeable = False
    _mark(packed, occurs, places)
    before, keys = np.empty(len(occurs), np.int32), np.empty(min(n, 64 * len(occurs)), "<u4")
    count = _list_colours(occurs, before, keys)
    run_spans(partial(_look_up, occurs, before, places), n, _PIXEL_WORK, threads)
    counts = np.zeros(count, np.int32)
    _count(places, counts)
    return Palette(keys[:count].view(np.uint8).reshape(count, 4)[:, :channels], counts, places)


@kernel
def _mark(packed: Indices, occurs: Indices, keys: Labels) -> None:
    channels = len(packed) // len(keys)
    for i in range(len(keys)):
        first = np.uintp(i * channels)
        key = np.int64(packed[first])
        key |= np.int64(packed[first + np.uintp(1)]) << 8 if channels > 1 else 0
        key |= np.int64(packed[first + np.uintp(2)]) << 16 if channels > 2 else 0
        keys[i] = key
        occurs[np.uintp(key >> 6)] |= 1 << (key & 63)


@kernel
def _list_colours(occurs: Indices, before: Labels, keys: Indices) -> int:
    count = 0
    for word in range(len(occurs)):
        before[word], left = count, occurs[word]
        while left:
            keys[count] = 64 * word + lowest_bit(left)
            left &= left - 1
            count += 1
    return count


@kernel
def _look_up(occurs: Indices, before: Labels, places: Labels, start: int, stop: int) -> None:
    for i in range(np.uintp(start), np.uintp(stop)):
        word, below = np.uintp(places[i] >> 6), (1 << (places[i] & 63)) - 1
        places[i] = before[word] + count_bits(occurs[word] & below)


@kernel
def _count(places: Labels, counts: Labels) -> None:
    for i in range(len(places)):
        counts[np.uint32(places[i])] += 1


@kernel
def _relabel(labels: Labels, places: Labels, start: int, stop: int) -> None:
    for i in range(np.uintp(start), np.uintp(stop)):
        places[i] = labels[np.uint32(places[i])]
