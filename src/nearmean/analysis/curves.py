"""Name clusters of curves by their peak or trend, and say when they differ only in level."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from nearmean.analysis.describe.numerals import format_share
from nearmean.engine.kernels.arrays import Floats
from nearmean.table.ordered import point_names
from nearmean.wording import Text
from nearmean.wording.analysis import curves as say

TREND = 0.8
"""A curve rises or falls if it correlates so strongly with time."""
SECOND_PEAK, VALLEY = 0.7, 0.3
"""Of a curve's range: how high a second peak reaches, and how far the curve falls between the two."""
COMMON_SHAPE = 0.35
"""The least SD of a mean of standardised rows. Unrelated shapes cancel out."""
ONLY_LEVEL = 0.9


def name_curves(curves: Floats, columns: Sequence[str], are_shapes: bool) -> list[Text] | None:
    """From the (k, d) means, of standardised rows if `are_shapes`. None if two would have one name."""
    if np.isnan(curves).any() or not np.ptp(curves, axis=1).all():
        return None
    points = point_names(columns)
    names = [say.MIXED() if are_shapes and one.std() < COMMON_SHAPE else _name(one, points) for one in curves]
    for detail, places in ((say.LOWEST, curves.argmin(axis=1)), (say.HIGHEST, curves.argmax(axis=1))):
        kinds = Counter(name for name, _ in set(zip(map(str, names), places.tolist(), strict=True)))
        pairs = zip(names, places, strict=True)
        names = [detail(name=name, point=points[at]) if kinds[str(name)] > 1 else name for name, at in pairs]
    return names if len(set(map(str, names))) == len(names) else None


def _name(curve: Floats, points: Sequence[str]) -> Text:
    trend = np.corrcoef(curve, np.arange(len(curve)))[0, 1]
    if abs(trend) >= TREND:
        return say.RISING() if trend > 0 else say.FALLING()
    heights, top = (curve - curve.min()) / np.ptp(curve), int(curve.argmax())
    if np.median(heights) > SECOND_PEAK:
        return say.DIP(point=points[int(curve.argmin())])
    # The lowest point on the way from the top, either way round, since a day or a year goes on at its start.
    onward = np.roll(heights, -top)
    valleys = np.maximum(np.minimum.accumulate(onward), np.minimum.accumulate(onward[::-1])[::-1])
    is_peak = (onward >= SECOND_PEAK) & (onward - valleys >= VALLEY)
    if not is_peak.any():
        return say.PEAK(point=points[top])
    first, second = sorted([top, (top + int((onward * is_peak).argmax())) % len(curve)])
    return say.PEAKS(first=points[first], second=points[second])


def on_level(profiles: Floats, sizes: Floats) -> list[Text]:
    """`profiles` (k, d) are the standardised centres."""
    profiles = np.nan_to_num(profiles)
    share = sizes @ profiles.mean(axis=1) ** 2 / (sizes @ (profiles**2).mean(axis=1) or 1)
    return [say.BY_LEVEL(share=format_share(share))] if len(sizes) > 1 and share >= ONLY_LEVEL else []
