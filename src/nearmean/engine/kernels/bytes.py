"""Instructions on bytes, which are kept in float32 arrays, four to a word, beside their figures.

A centre's bytes are signed, and a row's have BIAS added. `vpmaddubsw` sums in 16 bits, which wrap. For it,
rows keep to 7 bits, and the columns of a block that share a 16-bit lane are kept short enough that their true
sum fits (Cauchy-Schwarz). So one instruction serves 32 products on AVX2 too.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from nearmean.engine.kernels.cpu import BYTE_INSTRUCTION, NATIVE
from nearmean.engine.kernels.memory import address_of, read, write
from nearmean.engine.kernels.vector import Vector, call, constant, halved, lanewise, primitive, spread, suffix

BLOCK, BLOCK_WORDS = 64, 16
"""Columns are rotated, and summed in 16 bits, this many at a time."""
IN_16_BITS = BYTE_INSTRUCTION == "vpmaddubsw"
BIAS = 64 if IN_16_BITS else 0 if BYTE_INSTRUCTION == "sdot" else 128
ROW_LANE_LENGTH, CENTRE_LANE_LENGTH = 143, 229
"""Their product is below 2¹⁵."""
PANEL = 16
"""Centres that lie side by side, word by word."""
SPAN, BATCH = 64, 6
"""Centres and rows in one call of `byte_dots`."""

_BYTE, _SHORT, _INT, _LONG = (ir.IntType(width) for width in (8, 16, 32, 64))
_INTS, _SHORTS = ir.VectorType(_INT, NATIVE), ir.VectorType(_SHORT, 2 * NATIVE)
_BYTES = ir.VectorType(_BYTE, 4 * NATIVE)
_VECTORS = 2 if NATIVE == 8 else 4
"""Of centres, so that the sums fill three quarters of the registers."""


@primitive
def hadamard(_: Any, a: Any) -> Any:
    """The Walsh-Hadamard transform of the lanes, not normalised."""

    def transform(builder: Any, x: Any) -> Any:
        lanes = range(a.lanes)
        for bit in (1 << stage for stage in range(a.lanes.bit_length() - 1)):
            partners = builder.shuffle_vector(x, x, constant([lane ^ bit for lane in lanes]))
            signs = x.type([-1.0 if lane & bit else 1.0 for lane in lanes])
            x = call(builder, f"llvm.fmuladd.{suffix(x.type)}", x.type, [x, signs, partners])
        return x

    return lanewise((a,), transform)


@primitive
def lane_sums(_: Any, a: Any) -> Any:
    """A block summed by its 16-bit lanes: columns 0, 1, 4, 5 and so on, and the others."""

    def fold(builder: Any, x: Any) -> Any:
        x = halved(builder, x, ir.IRBuilder.fadd, 4)
        return builder.fadd(*(builder.shuffle_vector(x, x, constant([at, at + 2])) for at in (0, 1)))

    return lanewise((a,), fold, Vector(a.dtype, 2))


@primitive
def rounded(_: Any, a: Any) -> Any:
    return lanewise((a,), lambda builder, x: call(builder, f"llvm.rint.{suffix(x.type)}", x.type, [x]))


def _stores_as(element: Any, array: Any, wholes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        integers = builder.fptosi(args[2], ir.VectorType(_INT, wholes.lanes))
        cells = builder.trunc(integers, ir.VectorType(element, wholes.lanes))
        write(builder, address_of(context, builder, array, *args[:2]), cells)

    return types.void(array, types.intp, wholes), emit


@primitive
def store_bytes(_: Any, array: Any, word: Any, wholes: Any) -> Any:
    return _stores_as(_BYTE, array, wholes)


@primitive
def store_shorts(_: Any, array: Any, word: Any, wholes: Any) -> Any:
    return _stores_as(_SHORT, array, wholes)


@primitive
def load_row_bytes(_: Any, array: Any, word: Any, lanes: Any) -> Any:
    """As float32, without the bias."""
    count = lanes.literal_value

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cells = read(builder, address_of(context, builder, array, *args[:2]), ir.VectorType(_BYTE, count))
        return builder.sitofp(
            builder.sub(cells, constant([BIAS] * count, 8)), ir.VectorType(ir.FloatType(), count)
        )

    return Vector(types.float32, count)(array, types.intp, lanes), emit


def _add_products(builder: Any, sums: Any, row: Any, centres: Any) -> Any:
    if BYTE_INSTRUCTION == "vpdpbusd":
        return call(builder, f"llvm.x86.avx512.vpdpbusd.{32 * NATIVE}", _INTS, [sums, row, centres])
    operands = [builder.bitcast(words, _BYTES) for words in (row, centres)]
    if BYTE_INSTRUCTION == "sdot":
        return call(builder, "llvm.aarch64.neon.sdot.v4i32.v16i8", _INTS, [sums, *operands])
    name = "llvm.x86.avx512.pmaddubs.w.512" if NATIVE == 16 else "llvm.x86.avx2.pmadd.ub.sw"
    return builder.add(sums, call(builder, name, _SHORTS, operands))


def _add_pairs(builder: Any, shorts: Any) -> Any:
    name = "llvm.x86.avx512.pmaddw.d.512" if NATIVE == 16 else "llvm.x86.avx2.pmadd.wd"
    return call(builder, name, _INTS, [shorts, constant([1] * _SHORTS.count, 16)])


@primitive
def byte_dots(
    _: Any, panels: Any, start: Any, words: Any, blocks: Any, codes: Any, picks: Any, pick: Any, out: Any
) -> Any:
    """Products of BATCH rows of `codes`, named from `picks[pick]` on, with SPAN centres, into int32 `out`.

    The centres' panels begin at `start`, and have `words` vectors each. After a centre's bytes comes a word
    for each block, which undoes the rows' bias in 16 bits, and then a float that undoes it for all blocks.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        def at(address: Any, *factors: Any) -> Any:
            offset = _LONG(1)
            for factor in factors:
                offset = builder.mul(offset, _LONG(factor) if isinstance(factor, int) else factor)
            return builder.gep(address, [offset])

        def add_words(sums: Any, heads: Any, first: Any, count: Any) -> None:
            with cgutils.for_range(builder, builder.add(first, count), first) as loop:
                columns = [read(builder, at(head, loop.index, PANEL), _INTS) for head in heads]
                for row, running in zip(rows, sums, strict=True):
                    word = spread(builder, read(builder, at(row, loop.index), _INT), NATIVE)
                    for column, total in zip(columns, running, strict=True):
                        builder.store(_add_products(builder, builder.load(total), word, column), total)

        def starting_at(values: Any) -> Any:
            return [[cgutils.alloca_once_value(builder, value) for value in values] for _ in rows]

        def outputs(sums: Any, lane: Any) -> Any:
            for number, running in enumerate(sums):
                for vector, total in enumerate(running):
                    yield at(at(result, lane), number * SPAN + vector * NATIVE), builder.load(total)

        n_words, n_blocks = args[2:4]
        length = builder.extract_value(context.data_model_manager[codes].get(builder, args[4], "shape"), 1)
        named = address_of(context, builder, picks, *args[5:7])
        first_row = address_of(context, builder, codes, args[4], _LONG(0))
        rows = [at(first_row, builder.sext(builder.load(at(named, r)), _LONG), length) for r in range(BATCH)]
        result = address_of(context, builder, out, args[7], _LONG(0))
        n_bytes = builder.mul(n_blocks, _LONG(BLOCK_WORDS))

        with cgutils.for_range_slice(builder, _LONG(0), _LONG(SPAN), _LONG(_VECTORS * NATIVE)) as (lane, _):
            panel = at(address_of(context, builder, panels, *args[:2]), lane, n_words)
            places = (divmod(vector * NATIVE, PANEL) for vector in range(_VECTORS))
            heads = [at(at(panel, whole * PANEL, n_words), rest) for whole, rest in places]
            tails = [at(head, n_bytes, PANEL) for head in heads]
            if not IN_16_BITS:
                singles = ir.VectorType(ir.FloatType(), NATIVE)
                offsets = [read(builder, at(tail, n_blocks, PANEL), singles) for tail in tails]
                sums = starting_at([builder.fptosi(offset, _INTS) for offset in offsets])
                add_words(sums, heads, _LONG(0), n_bytes)
                for address, total in outputs(sums, lane):
                    write(builder, address, total)
            else:
                for address, zero in outputs(starting_at([_INTS(None)] * _VECTORS), lane):
                    write(builder, address, zero)
                with cgutils.for_range(builder, n_blocks) as block:
                    sums = starting_at([read(builder, at(end, block.index, PANEL), _SHORTS) for end in tails])
                    add_words(sums, heads, builder.mul(block.index, _LONG(BLOCK_WORDS)), _LONG(BLOCK_WORDS))
                    for address, total in outputs(sums, lane):
                        before = read(builder, address, _INTS)
                        write(builder, address, builder.add(before, _add_pairs(builder, total)))

    return types.void(panels, types.intp, types.intp, types.intp, codes, picks, types.intp, out), emit
