"""How functions become machine code."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.core import event
from numba.core.registry import CPUDispatcher

from nearmean.engine.kernels.compiling.cache import KernelCache
from nearmean.engine.kernels.compiling.pipeline import LeanCompiler
from nearmean.engine.kernels.compiling.records import record

__all__ = ["inline", "kernel", "on_compile", "part", "record"]

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime a kernel cannot allocate, and threads share arrays with no reference counting.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compiled on its first call, and cached."""
    compiled = njit(pipeline_class=LeanCompiler, **_OPTIONS)(function)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


class _Piece(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, keywords: Any) -> Any:
        """Numba would compile a piece again for each constant, and for each width of integer."""
        plain = [types.unliteral(kind) for kind in args]
        widened = [types.intp if kind in types.signed_domain else kind for kind in plain]
        return super().get_call_template(widened, keywords)

    def add_overload(self, compiled: Any) -> None:
        """A piece has no machine code that Python could call."""
        self.overloads[tuple(compiled.signature.args)] = compiled


def _piece(function: Function, **options: bool) -> Function:
    options |= _OPTIONS | {"nopython": True, "no_cpython_wrapper": True}
    return cast(Function, _Piece(function, locals={}, targetoptions=options, pipeline_class=LeanCompiler))


def inline(function: Function) -> Function:
    """A piece of a kernel, merged into its callers."""
    return _piece(function, forceinline=True)


def part(function: Function) -> Function:
    """A piece of a kernel that is called seldom, and so is compiled once."""
    return _piece(function)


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
