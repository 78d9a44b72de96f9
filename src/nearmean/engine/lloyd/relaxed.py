"""Over-relaxed sweeps (Drezner 1992): stepping past each mean crosses flat stretches sooner."""

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.lloyd.step import Iteration, Step
from nearmean.engine.sources.base import Source

_OVERSHOOT = 0.9
"""Below 1, the new centre is nearer its mean than the old one, so the error still falls."""


class RelaxedStep(Step):
    def resume(self, source: Source, last: Iteration) -> Floats:
        if last.number == 1 or not last.totals.weights.all():
            return last.moved
        return source.extrapolated(last.centres, last.moved, _OVERSHOOT)
