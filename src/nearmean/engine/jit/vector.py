"""A Numba type that lives in SIMD registers, and its arithmetic, in which a scalar stands for every lane."""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes: TypeAlias = Any
"""How a vector value is annotated in a kernel."""


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"vector({dtype}, {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(
            manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.lanes)
        )


def primitive(typer: Callable[..., Any]) -> Callable[..., Any]:
    """Define an instruction. `typer` maps argument types to a signature and a function that emits IR."""
    defined: Callable[..., Any] = intrinsic(prefer_literal=True)(typer)
    return defined


def constant(values: list[int], width: int = 32) -> Any:
    return ir.Constant(ir.VectorType(ir.IntType(width), len(values)), values)


def spread(builder: Any, scalar: Any, lanes: int) -> Any:
    empty = ir.Constant(ir.VectorType(scalar.type, lanes), ir.Undefined)
    one = builder.insert_element(empty, scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(one, empty, constant([0] * lanes))


def suffix(kind: Any) -> str:
    """How LLVM names a vector type in the name of an intrinsic."""
    return f"v{kind.count}{kind.element.intrinsic_name}"


def call(builder: Any, name: str, result: Any, args: list[Any]) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return call(builder, f"llvm.fmuladd.{suffix(a.type)}", a.type, [a, b, c])


def _vector_among(kinds: Any) -> Vector:
    return next(kind for kind in kinds if isinstance(kind, Vector))


def _operands(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    vector = _vector_among(kinds)
    return [
        value
        if isinstance(kind, Vector)
        else spread(builder, context.cast(builder, value, kind, vector.dtype), vector.lanes)
        for kind, value in zip(kinds, values, strict=True)
    ]


def _define(function: Any, instruction: Callable[..., Any], gives_mask: bool = False) -> None:
    def typer(a: Any, b: Any) -> Any:
        if not isinstance(a, Vector):
            return None
        return Vector(types.boolean, a.lanes) if gives_mask else a

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return instruction(builder, *_operands(context, builder, signature.args, args))

    type_callable(function)(lambda _: typer)
    for other in (Vector, types.Number):
        lower_builtin(function, Vector, other)(emit)


def _comparison(sign: str) -> Callable[..., Any]:
    def compare(builder: Any, a: Any, b: Any) -> Any:
        if isinstance(a.type.element, ir.IntType):
            return builder.icmp_signed(sign, a, b)
        return builder.fcmp_ordered(sign, a, b)

    return compare


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)
_define(operator.lt, _comparison("<"), gives_mask=True)
_define(operator.gt, _comparison(">"), gives_mask=True)


def lanewise(kinds: tuple[Any, ...], instruction: Callable[..., Any], result: Any = None) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return instruction(builder, *_operands(context, builder, signature.args, args))

    return (result or _vector_among(kinds))(*kinds), emit


def _pick(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


@primitive
def equal(_: Any, a: Any, b: Any) -> Any:
    return lanewise((a, b), _comparison("=="), Vector(types.boolean, a.lanes))


@primitive
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    return lanewise((a, b, c), multiply_add)


@primitive
def minimum(_: Any, a: Any, b: Any) -> Any:
    """`b` where either is NaN."""
    return lanewise((a, b), _pick("<"))


@primitive
def maximum(_: Any, a: Any, b: Any) -> Any:
    """`b` where either is NaN."""
    return lanewise((a, b), _pick(">"))


@primitive
def root(_: Any, a: Any) -> Any:
    return lanewise((a,), lambda builder, x: call(builder, f"llvm.sqrt.{suffix(x.type)}", x.type, [x]))


@primitive
def where(_: Any, mask: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(args[0], *_operands(context, builder, signature.args[1:], args[1:]))

    return _vector_among((then, otherwise))(mask, then, otherwise), emit


@primitive
def splat(_: Any, array: Any, scalar: Any, lanes: Any) -> Any:
    """`scalar` in every lane, in the dtype of `array`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return spread(builder, context.cast(builder, args[1], scalar, array.dtype), lanes.literal_value)

    return Vector(array.dtype, lanes.literal_value)(array, scalar, lanes), emit


@primitive
def narrow(_: Any, a: Any) -> Any:
    """float64 lanes as float32."""
    single = ir.VectorType(ir.FloatType(), a.lanes)
    return lanewise((a,), lambda builder, x: builder.fptrunc(x, single), Vector(types.float32, a.lanes))


@primitive
def as_floats(_: Any, a: Any) -> Any:
    """int32 lanes as float32."""
    single = ir.VectorType(ir.FloatType(), a.lanes)
    return lanewise((a,), lambda builder, x: builder.sitofp(x, single), Vector(types.float32, a.lanes))


def halved(builder: Any, x: Any, instruction: Callable[..., Any], lanes: int) -> Any:
    """Combine the lanes by halves until so many are left, in the same order on every CPU."""
    while (half := x.type.count // 2) >= lanes:
        low, high = (constant(list(range(first, first + half))) for first in (0, half))
        x = instruction(builder, builder.shuffle_vector(x, x, low), builder.shuffle_vector(x, x, high))
    return x


def _fold(vector: Vector, instruction: Callable[..., Any]) -> Any:
    def fold(builder: Any, x: Any) -> Any:
        return builder.extract_element(halved(builder, x, instruction, 1), ir.IntType(32)(0))

    return lanewise((vector,), fold, vector.dtype)


@primitive
def total(_: Any, a: Any) -> Any:
    return _fold(a, ir.IRBuilder.fadd)


@primitive
def lane_of(_: Any, a: Any, lane: Any) -> Any:
    return a.dtype(a, types.intp), lambda _, builder, __, args: builder.extract_element(*args)


@primitive
def least(_: Any, a: Any) -> Any:
    return _fold(a, _pick("<"))


@primitive
def most(_: Any, a: Any) -> Any:
    return _fold(a, _pick(">"))


@primitive
def bits(_: Any, mask: Any) -> Any:
    """A mask as an integer, lane 0 lowest."""

    def pack(builder: Any, x: Any) -> Any:
        return builder.zext(builder.bitcast(x, ir.IntType(mask.lanes)), ir.IntType(64))

    return lanewise((mask,), pack, types.int64)


@primitive
def count_bits(_: Any, number: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@primitive
def lowest_bit(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(1))

    return types.int64(types.int64), emit
