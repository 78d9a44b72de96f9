"""Vectors to and from arrays. Positions count cells from the array's start, and are not checked."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from nearmean.engine.kernels.vector import Vector, call, constant, multiply_add, primitive, spread, suffix

OCTET = 8
"""Rows are read this many cells at a time."""

_INT, _LONG = ir.IntType(32), ir.IntType(64)


def address_of(context: Any, builder: Any, kind: Any, array: Any, position: Any) -> Any:
    return builder.gep(context.data_model_manager[kind].get(builder, array, "data"), [position])


def read(builder: Any, address: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(address, kind.as_pointer()), align=1, typ=kind)


def write(builder: Any, address: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(address, value.type.as_pointer()), align=1)


def _first_lanes(builder: Any, count: Any, lanes: int) -> Any:
    return builder.icmp_signed(
        "<", constant(list(range(lanes))), spread(builder, builder.trunc(count, _INT), lanes)
    )


@primitive
def load(_: Any, array: Any, position: Any, lanes: Any) -> Any:
    result = Vector(array.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return read(builder, address_of(context, builder, array, *args[:2]), context.get_value_type(result))

    return result(array, types.intp, lanes), emit


@primitive
def store(_: Any, array: Any, position: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        write(builder, address_of(context, builder, array, *args[:2]), args[2])

    return (types.void(array, types.intp, value), emit) if value.dtype == array.dtype else None


@primitive
def store_as(_: Any, array: Any, position: Any, value: Any, count: Any) -> Any:
    """The first `count` float64 lanes, in the array's precision."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.VectorType(context.get_value_type(array.dtype), value.lanes)
        address = builder.bitcast(address_of(context, builder, array, *args[:2]), kind.as_pointer())
        operands = [
            builder.fptrunc(args[2], kind),
            address,
            _INT(1),
            _first_lanes(builder, args[3], value.lanes),
        ]
        call(builder, f"llvm.masked.store.{suffix(kind)}.p0", ir.VoidType(), operands)

    return types.void(array, types.intp, value, types.intp), emit


@primitive
def gather(_: Any, array: Any, positions: Any) -> Any:
    result = Vector(array.dtype, positions.lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cells = context.get_value_type(result)(None)
        for lane in range(result.lanes):
            position = builder.zext(builder.extract_element(args[1], _INT(lane)), _LONG)
            cell = builder.load(address_of(context, builder, array, args[0], position))
            cells = builder.insert_element(cells, cell, _INT(lane))
        return cells

    return result(array, positions), emit


@primitive
def prefetch(_: Any, array: Any, position: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(address_of(context, builder, array, *args), cgutils.voidptr_t)
        call(builder, "llvm.prefetch.p0", ir.VoidType(), [address, _INT(0), _INT(3), _INT(1)])

    return types.void(array, types.intp), emit


def _widen(builder: Any, dtype: Any, cells: Any) -> Any:
    """Cells as float64. uint16 carries float16, and int16 carries bfloat16."""
    lanes = cells.type.count
    doubles, singles = ir.VectorType(ir.DoubleType(), lanes), ir.VectorType(ir.FloatType(), lanes)
    if dtype.bitwidth == 8:
        return (builder.sitofp if dtype.signed else builder.uitofp)(cells, doubles)
    if dtype == types.uint16:
        cells = builder.fpext(builder.bitcast(cells, ir.VectorType(ir.HalfType(), lanes)), singles)
    elif dtype == types.int16:
        words = builder.zext(cells, ir.VectorType(_INT, lanes))
        cells = builder.bitcast(builder.shl(words, constant([16] * lanes)), singles)
    return builder.fpext(cells, doubles)


@primitive
def load_cell(_: Any, array: Any, position: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.VectorType(context.get_value_type(array.dtype), 1)
        cells = read(builder, address_of(context, builder, array, *args), kind)
        return builder.extract_element(_widen(builder, array.dtype, cells), _INT(0))

    return types.float64(array, types.intp), emit


@primitive
def load_octet(_: Any, array: Any, position: Any, step: Any, count: Any) -> Any:
    """Up to OCTET cells, `step` apart, as float64. Lanes from `count` on are zero, and are not read."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        step, count = args[2:]
        element = context.get_value_type(array.dtype)
        kind = ir.VectorType(element, OCTET)
        address = address_of(context, builder, array, *args[:2])
        cells = cgutils.alloca_once(builder, kind)
        with builder.if_else(builder.icmp_signed("==", step, _LONG(1)), likely=True) as (packed, apart):
            with packed, builder.if_else(builder.icmp_signed(">=", count, _LONG(OCTET))) as (whole, tail):
                with whole:
                    builder.store(read(builder, address, kind), cells)
                with tail:
                    mask = _first_lanes(builder, count, OCTET)
                    operands = [builder.bitcast(address, kind.as_pointer()), _INT(1), mask, kind(None)]
                    builder.store(call(builder, f"llvm.masked.load.{suffix(kind)}.p0", kind, operands), cells)
            with apart:
                gathered = kind(None)
                for lane in range(OCTET):
                    inside = builder.icmp_signed("<", _LONG(lane), count)
                    offset = builder.select(inside, builder.mul(step, _LONG(lane)), _LONG(0))
                    cell = builder.select(inside, builder.load(builder.gep(address, [offset])), element(0))
                    gathered = builder.insert_element(gathered, cell, _INT(lane))
                builder.store(gathered, cells)
        return _widen(builder, array.dtype, builder.load(cells))

    return Vector(types.float64, OCTET)(array, types.intp, types.intp, types.intp), emit


@primitive
def store_transposed(_: Any, array: Any, position: Any, step: Any, octets: Any) -> Any:
    """Store lane t of eight octets side by side, at `position + t * step`."""
    # Each stage swaps one bit of the lane number with one of the vector's, in shuffles that x86 has.
    stages = [
        (2, [0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]),
        (1, [0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]),
        (4, [0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15]),
    ]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        vectors = cgutils.unpack_tuple(builder, args[3])
        for apart, low, high in stages:
            for first in (index for index in range(OCTET) if not index & apart):
                pair = vectors[first], vectors[first + apart]
                vectors[first] = builder.shuffle_vector(*pair, constant(low))
                vectors[first + apart] = builder.shuffle_vector(*pair, constant(high))
        for lane, vector in enumerate(vectors):
            offset = builder.add(args[1], builder.mul(args[2], _LONG(lane)))
            write(builder, address_of(context, builder, array, args[0], offset), vector)

    return types.void(array, types.intp, types.intp, octets), emit


@primitive
def dots(_: Any, panel: Any, start: Any, streams: Any, picks: Any, pick: Any, lanes: Any, count: Any) -> Any:
    """The inner loop of every dense search for a centre, unrolled so that its sums stay in registers.

    `streams` is a matrix whose rows hold a constant and then d cells. `panel` holds, from `start`, d vectors.
    For each of the `count` rows named from `picks[pick]` on, gives the constant + Σ cell × vector.
    """
    vector = Vector(panel.dtype, lanes.literal_value)
    result = types.UniTuple(vector, count.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        length = builder.extract_value(context.make_array(streams)(context, builder, args[2]).shape, 1)
        heads, sums = [], []
        for offset in range(result.count):
            named = address_of(context, builder, picks, args[3], builder.add(args[4], _LONG(offset)))
            row = builder.sext(builder.load(named), _LONG)
            heads.append(address_of(context, builder, streams, args[2], builder.mul(row, length)))
            sums.append(
                cgutils.alloca_once_value(builder, spread(builder, builder.load(heads[-1]), vector.lanes))
            )
        first = address_of(context, builder, panel, *args[:2])
        with cgutils.for_range(builder, builder.sub(length, _LONG(1))) as loop:
            address = builder.gep(first, [builder.mul(loop.index, _LONG(vector.lanes))])
            column = read(builder, address, context.get_value_type(vector))
            for head, running in zip(heads, sums, strict=True):
                cell = builder.load(builder.gep(head, [builder.add(loop.index, _LONG(1))]))
                term = spread(builder, cell, vector.lanes)
                builder.store(multiply_add(builder, column, term, builder.load(running)), running)
        return context.make_tuple(builder, result, [builder.load(running) for running in sums])

    return result(panel, types.intp, streams, picks, types.intp, lanes, count), emit
