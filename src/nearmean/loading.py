"""Load code late and quickly, since start-up is most of a small job."""

import atexit
import gc
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module


@contextmanager
def uncollected() -> Iterator[None]:
    """Without the garbage collector, which would find nothing and take a tenth of the time."""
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


def collect_seldom() -> None:
    """For a process of our own, most of whose objects are code that lives to its end. The usual collections,
    and those at exit, would take an eighth of a small job."""
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)


class _PandasHider:
    """A None in `sys.modules` would not do: Cython's imports take it for the module."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("pandas is not loaded in this process", name=name)


def do_without_pandas() -> None:
    """For a process that is handed no DataFrame. Arrow would import pandas, only to ask whether its arguments
    are pandas objects, and that takes as long as reading 100,000 rows."""
    sys.meta_path.insert(0, _PandasHider())


def on_first_use(
    package: str, homes: Mapping[str, str], before: Callable[[], object] = lambda: None
) -> Callable[[str], object]:
    """A package's `__getattr__` (PEP 562). It imports a name from its home, a module of that package."""

    def imported(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        with uncollected():
            before()
            value = getattr(import_module(f"{package}.{homes[name]}"), name)
        setattr(sys.modules[package], name, value)
        return value

    return imported
