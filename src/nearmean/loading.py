"""Load code without the garbage collector, which would find nothing and take a tenth of the time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # what was loaded joins the oldest generation, unscanned
            gc.freeze()
            gc.unfreeze()
        if was_collecting:
            gc.enable()
