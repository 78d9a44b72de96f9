"""On the first run, a second process compiles the kernels that a fit needs last, while this one loads."""

import atexit
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from nearmean.engine.kernels.compiling.cache import claim_empty_cache
from nearmean.engine.kernels.rows import rows_of
from nearmean.engine.search.chain import Manner
from nearmean.engine.search.swaps import Budget, search_swaps
from nearmean.engine.seeding.tiled import tile_points
from nearmean.engine.sources.sums import RunningSums


def share_first_compile() -> None:
    """If that process cannot start, or is late, this one compiles them itself."""
    is_python = Path(sys.executable or "").name.lower().startswith("python") and not hasattr(sys, "frozen")
    if not (is_python and (os.cpu_count() or 1) > 1 and claim_empty_cache()):
        return
    code = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as here; here.compile_last_kernels()"
    with suppress(OSError):
        quiet = subprocess.DEVNULL
        helper = subprocess.Popen(
            [sys.executable, "-c", code, *sys.path], stdin=quiet, stdout=quiet, stderr=quiet
        )
        atexit.register(helper.wait)
        atexit.register(helper.kill)


def compile_last_kernels() -> None:
    rng, labels = np.random.default_rng(0), np.zeros(8, np.int32)
    tiled, _ = tile_points(points := rng.random((8, 2)), np.ones(8), spherical=False)
    search_swaps(tiled, labels, 1, np.inf, Budget(1, 1, 1, Manner(0.0, 0.0, 0.0, 1)), rng, 1, lambda _: None)
    RunningSums(rows_of(points), 1, blanks=False, threads=1).totals(labels, points[:1], np.inf)
