from functools import reduce
from operator import add

import numpy as np
import pytest

from nearmean.table.stream.quantiles import exact_quantiles


@pytest.mark.parametrize("sampled", [1, 30, 1000, 2500])
def test_agrees_with_numpy_however_poor_the_sample(sampled):
    rng = np.random.default_rng(sampled)
    columns = [rng.normal(size=5001), rng.integers(3, size=5001), np.arange(5001.0), rng.random(5001) > 0.9]
    values = np.column_stack(columns)
    values[rng.random(values.shape) < 0.1] = np.nan
    chunks, shares = np.split(values, [0, 7, 1900, 4000]), [0, 0.25, 0.5, 0.75, 1]
    found = exact_quantiles(lambda measure: reduce(add, map(measure, chunks)), values[:sampled], shares)
    np.testing.assert_allclose(found, np.nanquantile(values, shares, axis=0), rtol=1e-14)
