"""How functions become machine code."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime a kernel cannot allocate, and threads share arrays with no reference counting.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first call, and cache beside the source or, if that is read-only, in the user's cache."""
    compiled = njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # nowhere to write at all: compile in each process
        compiled.enable_caching()
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """A piece of a kernel, merged into its callers: a real call copies every field of every array."""
    return cast(Function, njit(**_OPTIONS, no_cpython_wrapper=True, forceinline=True)(function))


def part(function: Function) -> Function:
    """A piece of a kernel that is called seldom, and so is compiled once."""
    return cast(Function, njit(**_OPTIONS, no_cpython_wrapper=True)(function))


@contextmanager
def on_compile(callback: Callable[[], object]) -> Iterator[None]:
    """Call back once, when a kernel first has to be compiled."""
    waiting = [callback]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            while waiting:
                waiting.pop()()

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
