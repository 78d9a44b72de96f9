"""From whatever scikit-learn takes as `random_state` to a seed."""

from numbers import Integral
from typing import Any

import numpy as np


def seed_from(random_state: Any) -> int:
    """None draws from NumPy's global state, so that `np.random.seed` makes a script repeat."""
    if isinstance(random_state, Integral) and int(random_state) >= 0:
        return int(random_state)
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**32))
    if random_state is None or random_state is np.random or isinstance(random_state, np.random.RandomState):
        return int((random_state or np.random).randint(2**31))
    raise ValueError(
        "random_state must be None, a whole number that is not negative, a RandomState or a Generator. "
        f"Got {random_state!r} instead."
    )
