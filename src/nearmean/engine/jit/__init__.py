"""How functions become machine code. This package holds all that imports Numba or LLVM."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from numba import types
from numba.core.registry import CPUDispatcher

from nearmean.engine.jit.cache import KernelCache
from nearmean.engine.jit.pipeline import LeanCompiler
from nearmean.engine.jit.records import record
from nearmean.loading import uncollected

__all__ = ["inline", "kernel", "on_compile", "part", "record"]

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime a kernel cannot allocate, and threads share arrays with no reference counting.
_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_MOMENT = 0.7


class _Notice:
    """Tells the user, once, why a call is slow."""

    def __init__(self, tell: Callable[[], object]) -> None:
        self.tell: Callable[[], object] | None = tell
        self.seconds = 0.0

    def add(self, seconds: float) -> None:
        self.seconds += seconds
        if self.seconds > _MOMENT and (tell := self.tell):
            self.tell = None
            tell()


def _log_notice() -> None:
    logging.getLogger("nearmean").warning(
        "nearmean is compiling for this machine. It is kept for later runs."
    )


_notices = [_Notice(_log_notice)]


@contextmanager
def on_compile(tell: Callable[[], object]) -> Iterator[None]:
    """Call this, in place of logging a line, once compiling has taken more than a moment."""
    _notices.append(notice := _Notice(tell))
    try:
        yield
    finally:
        _notices.remove(notice)


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    def compile(self, signature: Any) -> Any:
        began, misses = time.monotonic(), self._cache_misses.total()
        with uncollected():
            compiled = super().compile(signature)
        if self._cache_misses.total() > misses:
            _notices[-1].add(time.monotonic() - began)
        return compiled


class _Helper(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, keywords: Any) -> Any:
        """Numba would compile a helper again for each constant, and for each width of integer."""
        plain = [types.unliteral(kind) for kind in args]
        widened = [types.intp if kind in types.signed_domain else kind for kind in plain]
        return super().get_call_template(widened, keywords)

    def add_overload(self, compiled: Any) -> None:
        """A helper has no machine code that Python could call."""
        self.overloads[tuple(compiled.signature.args)] = compiled


def _compiled(kind: Any, function: Function, **options: bool) -> Any:
    return kind(function, locals={}, targetoptions=_OPTIONS | options, pipeline_class=LeanCompiler)


def kernel(function: Function) -> Function:
    """Called from Python. Compiled on its first call, and cached."""
    compiled = _compiled(_Kernel, function)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """A helper of kernels, inlined into its callers."""
    return cast(Function, _compiled(_Helper, function, no_cpython_wrapper=True, forceinline=True))


def part(function: Function) -> Function:
    """A helper of kernels that stays a call, and so is optimised only once."""
    return cast(Function, _compiled(_Helper, function, no_cpython_wrapper=True))
