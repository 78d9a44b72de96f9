import dask.array as da
import numpy as np
import pytest

from nearmean.engine.sources.block import BlockSettings
from nearmean.engine.sources.reading.reader import Batch, Reader
from nearmean.fit.opening import open_source

X = np.random.default_rng(0).lognormal(size=(60_000, 16))
WEIGHTS = np.arange(60_000) % 5 * np.linspace(1, 9, 60_000)


def of_unknown_length(chunks):
    rows = da.from_array(X, chunks=(chunks, 16))
    return rows[rows[:, 0] > 0]


SOURCES = {
    "counted": lambda: Reader(lambda: iter([Batch("", 0, X)]), 2**21, is_strict=True, n=len(X)),
    "uncounted": lambda: Reader(lambda: iter([Batch("", 0, X)]), 2**21, is_strict=True),
    "dask": lambda: of_unknown_length(10_000),
    "uneven dask": lambda: of_unknown_length((59_980, *[1] * 20)),
}


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("kind", SOURCES)
def test_one_pass_counts_the_rows_and_draws_a_sample_that_stands_for_them(kind, weights):
    source = open_source(SOURCES[kind](), weights, BlockSettings())
    source.survey(8, seed=0)
    weights = np.ones(len(X)) if weights is None else weights
    assert source.n == len(X)
    assert source.weight_and_count == pytest.approx((weights.sum(), np.count_nonzero(weights)))
    for most in 2000, source.spare_rows:
        block, places = source.reservoir.sample(most, BlockSettings())
        assert 0.9 * most <= len(set(places)) == block.n <= most
        assert np.allclose(block.X, X[places], rtol=1e-3)
        assert block.weights.sum() == pytest.approx(weights.sum(), rel=0.06)
        assert block.weights @ (X[places] ** 2).sum(axis=1) == pytest.approx(
            weights @ (X**2).sum(axis=1), 0.06
        )


@pytest.mark.parametrize(("factor", "offset"), [(1, 0), (1, 1e4), (1e6, 0), (1e-9, 0)])
def test_the_sample_is_float16_only_while_that_blurs_no_row(factor, offset):
    rows = np.concatenate([X[:30_000], X[30_000:] * factor + offset])
    batches = [Batch("", first, rows[first : first + 600]) for first in range(0, 60_000, 600)]
    source = open_source(Reader(lambda: iter(batches), 16 * 600 * 192, is_strict=True), None, BlockSettings())
    source.survey(8, seed=0)
    block, places = source.reservoir.sample(source.spare_rows, BlockSettings())
    assert (block.X.dtype.itemsize < 8) == ((factor, offset) == (1, 0))
    assert np.allclose(block.X, rows[places], rtol=1e-3, atol=0)
    assert block.weights.sum() == pytest.approx(60_000, rel=0.05)
