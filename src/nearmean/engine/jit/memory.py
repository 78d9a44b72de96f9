"""Vectors to and from arrays. A position counts cells from the start, whatever the array's shape."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from nearmean.engine.jit.checked import Cells
from nearmean.engine.jit.vector import Vector, call, constant, multiply_add, primitive, spread, suffix

OCTET = 8
"""Rows are read this many cells at a time."""

_INT, _LONG = ir.IntType(32), ir.IntType(64)


def _first_lanes(builder: Any, count: Any, lanes: int) -> Any:
    return builder.icmp_signed(
        "<", constant(list(range(lanes))), spread(builder, builder.trunc(count, _INT), lanes)
    )


@primitive
def load(_: Any, array: Any, position: Any, lanes: Any) -> Any:
    result = Vector(array.dtype, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cells = Cells(context, builder, array, args[0])
        return cells.read(cells.at(args[1]), context.get_value_type(result))

    return result(array, types.intp, lanes), emit


@primitive
def store(_: Any, array: Any, position: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cells = Cells(context, builder, array, args[0])
        cells.write(cells.at(args[1]), args[2])

    return (types.void(array, types.intp, value), emit) if value.dtype == array.dtype else None


@primitive
def store_as(_: Any, array: Any, position: Any, value: Any, count: Any) -> Any:
    """Store the first `count` float64 lanes, in the array's precision."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.VectorType(context.get_value_type(array.dtype), value.lanes)
        cells = Cells(context, builder, array, args[0])
        cells.check(cells.at(args[1]), cells.at(builder.add(args[1], args[3])))
        address = builder.bitcast(cells.at(args[1]), kind.as_pointer())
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
        cells, vector = Cells(context, builder, array, args[0]), context.get_value_type(result)(None)
        for lane in range(result.lanes):
            position = builder.zext(builder.extract_element(args[1], _INT(lane)), _LONG)
            cell = cells.read(cells.at(position), vector.type.element)
            vector = builder.insert_element(vector, cell, _INT(lane))
        return vector

    return result(array, positions), emit


@primitive
def prefetch(_: Any, array: Any, position: Any) -> Any:
    """A hint that reads nothing, so any position will do."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(Cells(context, builder, array, args[0]).at(args[1]), cgutils.voidptr_t)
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


def _read_octet(builder: Any, cells: Cells, element: Any, position: Any, count: Any) -> Any:
    """Adjacent cells. Lanes from `count` on are zero, and are not read."""
    kind, address = ir.VectorType(element, OCTET), cells.at(position)
    octet = cgutils.alloca_once(builder, kind)
    with builder.if_else(builder.icmp_signed(">=", count, _LONG(OCTET))) as (whole, tail):
        with whole:
            builder.store(cells.read(address, kind), octet)
        with tail:
            cells.check(address, builder.gep(address, [count]))
            mask = _first_lanes(builder, count, OCTET)
            operands = [builder.bitcast(address, kind.as_pointer()), _INT(1), mask, kind(None)]
            builder.store(call(builder, f"llvm.masked.load.{suffix(kind)}.p0", kind, operands), octet)
    return builder.load(octet)


@primitive
def load_octet(_: Any, array: Any, position: Any, count: Any) -> Any:
    """Up to OCTET cells as float64. Lanes from `count` on are zero, and are not read."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cells, element = Cells(context, builder, array, args[0]), context.get_value_type(array.dtype)
        return _widen(builder, array.dtype, _read_octet(builder, cells, element, *args[1:]))

    return Vector(types.float64, OCTET)(array, types.intp, types.intp), emit


# These two read a strided matrix, of which `first` holds only the first cell. Their callers use `check_cell`.


@primitive
def load_strided_cell(_: Any, first: Any, position: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cells = Cells(context, builder, first, args[0], checked=False)
        cell = cells.read(cells.at(args[1]), ir.VectorType(context.get_value_type(first.dtype), 1))
        return builder.extract_element(_widen(builder, first.dtype, cell), _INT(0))

    return types.float64(first, types.intp), emit


@primitive
def load_strided_octet(_: Any, first: Any, position: Any, step: Any, count: Any) -> Any:
    """As `load_octet`, of cells that are `step` apart."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        position, step, count = args[1:]
        cells, element = (
            Cells(context, builder, first, args[0], checked=False),
            context.get_value_type(first.dtype),
        )
        kind = ir.VectorType(element, OCTET)
        octet = cgutils.alloca_once(builder, kind)
        with builder.if_else(builder.icmp_signed("==", step, _LONG(1)), likely=True) as (packed, apart):
            with packed:
                builder.store(_read_octet(builder, cells, element, position, count), octet)
            with apart:
                address, gathered = cells.at(position), kind(None)
                for lane in range(OCTET):
                    inside = builder.icmp_signed("<", _LONG(lane), count)
                    offset = builder.select(inside, builder.mul(step, _LONG(lane)), _LONG(0))
                    cell = builder.select(inside, builder.load(builder.gep(address, [offset])), element(0))
                    gathered = builder.insert_element(gathered, cell, _INT(lane))
                builder.store(gathered, octet)
        return _widen(builder, first.dtype, builder.load(octet))

    return Vector(types.float64, OCTET)(first, types.intp, types.intp, types.intp), emit


@primitive
def store_transposed(_: Any, array: Any, position: Any, step: Any, octets: Any) -> Any:
    """Transpose eight octets as an 8 × 8 matrix, and store its line t at `position + t * step`."""
    # Each stage swaps one bit of the lane number with one of the vector's, in shuffles that x86 has.
    stages = [
        (2, [0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]),
        (1, [0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]),
        (4, [0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15]),
    ]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cells, vectors = Cells(context, builder, array, args[0]), cgutils.unpack_tuple(builder, args[3])
        for apart, low, high in stages:
            for first in (index for index in range(OCTET) if not index & apart):
                pair = vectors[first], vectors[first + apart]
                vectors[first] = builder.shuffle_vector(*pair, constant(low))
                vectors[first + apart] = builder.shuffle_vector(*pair, constant(high))
        for lane, vector in enumerate(vectors):
            offset = builder.add(args[1], builder.mul(args[2], _LONG(lane)))
            cells.write(cells.at(offset), vector)

    return types.void(array, types.intp, types.intp, octets), emit


@primitive
def dots(_: Any, panel: Any, start: Any, matrix: Any, picks: Any, pick: Any, lanes: Any, count: Any) -> Any:
    """The inner loop of every dense search for a centre, unrolled so that its sums stay in registers.

    From `start` on, `panel` holds `lanes` points column by column: d vectors. Each line of `matrix` holds a
    constant and then a point's d cells. For each of the `count` lines named from `picks[pick]` on, this gives
    a vector: the line's constant, plus its point's dot product with each point of the panel.
    """
    vector = Vector(panel.dtype, lanes.literal_value)
    result = types.UniTuple(vector, count.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        columns, lines, named = (Cells(context, builder, signature.args[at], args[at]) for at in (0, 2, 3))
        length, element = builder.extract_value(lines.field("shape"), 1), context.get_value_type(panel.dtype)
        heads, sums = [], []
        for offset in range(result.count):
            line = named.read(named.at(builder.add(args[4], _LONG(offset))), _INT)
            heads.append(lines.at(builder.mul(builder.sext(line, _LONG), length)))
            constants = spread(builder, lines.read(heads[-1], element), vector.lanes)
            sums.append(cgutils.alloca_once_value(builder, constants))
        first = columns.at(args[1])
        with cgutils.for_range(builder, builder.sub(length, _LONG(1))) as loop:
            address = builder.gep(first, [builder.mul(loop.index, _LONG(vector.lanes))])
            column = columns.read(address, context.get_value_type(vector))
            for head, running in zip(heads, sums, strict=True):
                cell = lines.read(builder.gep(head, [builder.add(loop.index, _LONG(1))]), element)
                term = spread(builder, cell, vector.lanes)
                builder.store(multiply_add(builder, column, term, builder.load(running)), running)
        return context.make_tuple(builder, result, [builder.load(running) for running in sums])

    return result(panel, types.intp, matrix, picks, types.intp, lanes, count), emit
