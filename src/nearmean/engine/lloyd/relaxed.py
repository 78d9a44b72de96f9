"""Over-relaxed sweeps (Drezner 1992): stepping past each mean crosses flat stretches sooner."""

from nearmean.engine.kernels.arrays import Floats
from nearmean.engine.lloyd.step import Iteration, Step
from nearmean.engine.sources.base import Source

_OVERSHOOT = 0.9
"""Below 1, the new centre is nearer its mean than the old one, so the error still falls."""


class RelaxedStep(Step):
    """For one run."""

    _former_means: Floats | None = None

    def resume(self, source: Source, last: Iteration) -> Floats:
        former, self._former_means = self._former_means, last.moved
        # Once no row moves, overshooting would only circle the means and never reach them.
        if former is None or not last.totals.weights.all() or not source.differ(former, last.moved):
            return last.moved
        return source.extrapolated(last.centres, last.moved, _OVERSHOOT)
