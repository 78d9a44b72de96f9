"""Seeded fits against float64 brute force, on shapes at both sides of each threshold.

CI also runs this with NUMBA_BOUNDSCHECK=1, where any access of a kernel outside its arrays raises.
"""

import os
import subprocess
import sys
from dataclasses import replace

import dask.array as da
import numpy as np
import pytest
import scipy.sparse
from oracle import blobs, unit

from nearmean.engine.assign import base, byte_screen
from nearmean.engine.jit.cpu import BYTE_INSTRUCTION
from nearmean.fit import Settings, fit
from nearmean.fit.predicting import Predictor
from nearmean.wording.report.stages import SENTENCES

# Rows, columns and k. The comments say what changes between the two of a line.
SHAPES = [
    *[(15, 7, 3), (17, 8, 4), (33, 9, 5)],  # a tile of 16, an octet, a batch of 4 centres
    *[(256, 2, 16), (257, 3, 17)],  # a shelf of tiles, a panel of centres
    *[(512, 1, 31), (513, 1, 32)],  # the number of chains
    *[(700, 47, 7), (700, 48, 7)],  # growth
    *[(700, 15, 100), (700, 16, 100), (700, 16, 99)],  # growth of many clusters
    *[(600, 63, 260), (600, 64, 260), (600, 65, 260)],  # the byte screen, and its second block
    *[(400, 340, 47), (400, 340, 48), (400, 130, 64), (400, 130, 65)],  # its fewest centres, its span
    *[(300, 127, 32), (300, 128, 32), (300, 128, 31)],  # Yinyang
    *[(2100, 2, 2), (2101, 2, 2), (40_000, 2, 2)],  # a sample, and a larger one
    *[(7700, 130, 3), (7600, 130, 3)],  # a sketch
]
OPTIONS = [
    {},
    {"refine": 0.05},
    {"refine": "fast", "metric": "cosine"},
    {"trim": 0.1, "init": "random"},
    {"blanks": True, "init": "range"},
    {"algorithm": "kdtree", "init": "farthest", "refine": 0},
    {"algorithm": "elkan", "n_init": 2},
    {"algorithm": "lloyd", "refine": 0},
    {"algorithm": "hartigan", "refine": 0},
    {"algorithm": "macqueen", "refine": 0},
]
FORMS = [np.asarray, lambda X: np.asfortranarray(X, np.float32), scipy.sparse.csr_array]


def cases():
    """Every shape with the defaults, and with a few other options and forms."""
    rng = np.random.default_rng(0)
    for n, d, k in SHAPES:
        yield blobs(n, d, 2 * k, 1.5, seed=n)[0], Settings(k, max_iter=6), None
        for choice in rng.choice(len(OPTIONS), 4, replace=False):
            options, X = dict(OPTIONS[choice]), blobs(n, d, k, 1.5, seed=choice)[0]
            needs_dense = "blanks" in options or options.get("algorithm") in ("hartigan", "macqueen")
            if "blanks" in options and d > 1:
                X[::5, d // 2] = np.nan
            if d == 1:
                options.pop("metric", None)
            weights = rng.integers(0, 4, n) + (np.arange(n) < 2 * k) if rng.random() < 0.3 else None
            yield FORMS[rng.integers(2 if needs_dense else 3)](X), Settings(k, max_iter=6, **options), weights
    X = blobs(9000, 5, 4)[0]
    yield X, Settings(5, size_max=1900), None
    yield X[:300], Settings(17, size_min=25, size_max=45), rng.uniform(1, 3, 300)
    yield X[:300], Settings(5, X[:5]), None
    yield X[:5000, :1], Settings(3), None
    yield rng.integers(30, size=(300_001, 3), dtype=np.uint8), Settings(3, max_iter=3), None
    yield da.from_array(blobs(900, 50, 20, 1.5)[0], chunks=(200, 50)), Settings(10, max_iter=3), None
    yield scipy.sparse.random_array((70, 900), density=0.005, rng=0).tocsr(), Settings(9), None


def squares_of(X, centres, cosine):
    X = np.asarray(X.toarray() if scipy.sparse.issparse(X) else X, float)
    X = unit(X) if cosine else X
    return np.column_stack([np.nansum((X - centre) ** 2, axis=1) for centre in centres])


def test_every_stage_and_assigner_is_reached_and_agrees_with_brute_force(monkeypatch):
    stages, assigners = set(), set()
    for kind in base.Assigner, byte_screen.ByteScreen:
        monkeypatch.setattr(
            kind,
            "__call__",
            lambda self, c, call=kind.__call__: assigners.add(type(self).__name__) or call(self, c),
        )
    for X, settings, weights in cases():
        case = X.shape, settings
        result = fit(X, settings, weights)
        X, result = (
            X.compute() if hasattr(X, "dask") else X,
            replace(result, labels=np.asarray(result.labels)),
        )
        stages |= {stage.name for stage in result.stages}
        squares, kept = squares_of(X, result.centres, settings.metric == "cosine"), result.labels >= 0
        own = squares[np.arange(len(squares)), result.labels]
        assert result.sse == pytest.approx((own * (1 if weights is None else weights))[kept].sum(), 1e-9), (
            case
        )
        if not settings.is_sized:
            assert (own <= squares.min(axis=1) * (1 + 1e-12) + 1e-20)[kept].all(), case
        predictor = Predictor(result.centres, settings.metric, blanks=settings.blanks)
        for count in 2, 300:
            expected = squares[:count]
            assert predictor.nearest_n(X[:count], 2)[1] == pytest.approx(np.sort(expected)[:, :2]), case
            assert np.allclose(predictor.distances(X[:count]), np.sqrt(expected), 1e-5, 1e-6), case
    assert stages == {*SENTENCES, "sample", "distinct colours", "used columns", "random partition"}
    expected = {"BruteForce", "Hamerly", "Yinyang", "KDTree", "Priced"}
    assert assigners == expected | ({"ByteScreen"} if BYTE_INSTRUCTION else set())


OVERRUNS = """
import numpy as np
from nearmean.engine.jit import kernel
from nearmean.engine.jit.memory import load, store
from nearmean.engine.kernels.rows import octet, rows_of

@kernel
def copy(source, first, out, place):
    store(out, place, load(source, first, 8))

@kernel
def read_row(rows, i, out):
    store(out, 0, octet(rows, i, 0))

room = np.zeros(64)  # the views lie well inside it, so that an unchecked overrun does no harm
source, out, rows = room[8:24], room[32:48], rows_of(room.reshape(8, 8)[:4])
for job, *arguments in [
    (copy, source, 8, out, 8), (read_row, rows, 3, out),
    (copy, source, 9, out, 0), (copy, source, -1, out, 0), (copy, source, 0, out, 16),
    (read_row, rows, 4, out),
]:
    try:
        job(*arguments)
        print("ok", end=" ")
    except IndexError:
        print("caught", end=" ")
"""


def test_a_planted_overrun_of_one_vector_fails_in_the_checked_mode(tmp_path):
    env = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", OVERRUNS], env=env, capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["ok"] * 2 + ["caught"] * 4
