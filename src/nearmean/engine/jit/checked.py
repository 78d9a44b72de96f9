"""The checked mode: with NUMBA_BOUNDSCHECK=1, any access outside an array raises IndexError.

Numba checks only `array[i]`. Vector loads and stores are ours, so each goes through `Cells`, which adds the
same check. Outside that mode it emits no code for it.
"""

from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils

from nearmean.engine.jit.vector import primitive

IS_CHECKED = bool(numba.config.BOUNDSCHECK)
_LONG = ir.IntType(64)


def _raise_if(context: Any, builder: Any, is_outside: Any) -> None:
    with cgutils.if_unlikely(builder, is_outside):
        context.call_conv.return_user_exc(builder, IndexError, ("vector access is out of bounds",))


class Cells:
    """Emits the accesses to one contiguous array."""

    def __init__(self, context: Any, builder: Any, kind: Any, array: Any, checked: bool = IS_CHECKED) -> None:
        self._context, self._builder, self._checked = context, builder, checked
        self._model, self._array = context.data_model_manager[kind], array

    def field(self, name: str) -> Any:
        """One of Numba's: "data", "nitems" or "shape"."""
        return self._model.get(self._builder, self._array, name)

    def at(self, position: Any) -> Any:
        """The address of the cell at this flat position."""
        return self._builder.gep(self.field("data"), [position])

    def check(self, first: Any, end: Any) -> None:
        """That all from the first address up to the second is in the array."""
        if self._checked:
            builder, ends = self._builder, (self.field("data"), first, end, self.at(self.field("nitems")))
            low, start, stop, high = (builder.ptrtoint(address, _LONG) for address in ends)
            is_outside = builder.or_(
                builder.icmp_signed("<", start, low), builder.icmp_signed(">", stop, high)
            )
            _raise_if(self._context, builder, is_outside)

    def _typed(self, address: Any, kind: Any) -> Any:
        address = self._builder.bitcast(address, kind.as_pointer())
        if self._checked:
            self.check(address, self._builder.gep(address, [_LONG(1)]))
        return address

    def read(self, address: Any, kind: Any) -> Any:
        return self._builder.load(self._typed(address, kind), align=1, typ=kind)

    def write(self, address: Any, value: Any) -> None:
        self._builder.store(value, self._typed(address, value.type), align=1)


@primitive
def check_cell(_: Any, i: Any, n: Any, t: Any, d: Any) -> Any:
    """That row i and column t lie in an n × d matrix. For strided rows, whose memory may have gaps."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for index, size in (args[:2], args[2:]) if IS_CHECKED else ():
            _raise_if(context, builder, builder.icmp_unsigned(">=", index, size))

    return types.void(*[types.intp] * 4), emit
