"""`min` and `max` of two numbers as instructions. Numba would compile a function for each pair of types."""

import operator
from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.extending import intrinsic


def _extreme(replaces: Any) -> Any:
    """As in Python, the first stays unless the second replaces it, which a NaN never does."""

    def typer(context: Any, first: Any, second: Any) -> Any:
        kind = context.unify_types(first, second)

        def emit(target: Any, builder: Any, _: Any, args: Any) -> Any:
            compare = target.get_function(replaces, types.boolean(kind, kind))
            return builder.select(compare(builder, args[::-1]), args[1], args[0])

        return kind(kind, kind), emit

    return intrinsic(typer)


_EXTREMES = {"min": _extreme(operator.lt), "max": _extreme(operator.gt)}


@register_pass(mutates_CFG=False, analysis_only=False)
class InlineExtremes(FunctionPass):  # type: ignore[misc]
    _name = "nearmean_extremes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                if isinstance(named := assignment.value, ir.Global) and named.name in _EXTREMES:
                    named.value = _EXTREMES[named.name]
        return True
