"""Over-relaxed sweeps (Drezner 1992): stepping past each mean crosses flat stretches sooner."""

from nearmean.engine.kernels.arrays import Floats, squared_lengths
from nearmean.engine.lloyd.driver import Watcher
from nearmean.engine.lloyd.stopping import Stopping, relative_gain
from nearmean.engine.lloyd.update import admissible, next_centres
from nearmean.engine.sources.base import Source

_OVERSHOOT = 0.9
"""Below 1, the new centre is nearer its mean than the old one, so the error still falls."""


def relax(source: Source, centres: Floats, stopping: Stopping, watch: Watcher | None) -> Floats:
    for iteration in range(1, stopping.max_iter + 1):
        totals = source.measure(centres)
        moved = next_centres(source, centres, totals)
        if watch:
            watch(iteration, centres, totals, moved)
        step = moved - centres
        if not step.any() or relative_gain(squared_lengths(step), totals) <= stopping.relative_gain:
            break
        plain = iteration == 1 or not totals.weights.all()
        centres = moved if plain else admissible(source, moved + _OVERSHOOT * step, moved)
    return moved
