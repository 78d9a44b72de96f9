"""Dot products of byte vectors, in the best instruction that the CPU has. All give the same integers.

A code's bytes are kept in a float32 array, four to a word, so that one array also holds its few floats.

x86 multiplies unsigned bytes by signed ones. So a row's bytes have BIAS added, and each centre carries an
offset that takes the bias out of the product again. Without VNNI, `vpmaddubsw` sums in 16 bits, which could
overflow: each 16-bit lane adds up 32 of a block's 64 products. So for it rows keep to 7 bits, and the 32
cells of a lane are kept within ROW_LANE_LENGTH and CENTRE_LANE_LENGTH, which bounds their sum
(Cauchy-Schwarz).
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from nearmean.engine.jit.checked import Cells
from nearmean.engine.jit.cpu import BYTE_INSTRUCTION, NATIVE
from nearmean.engine.jit.vector import Vector, call, constant, halved, lanewise, primitive, spread, suffix

BLOCK_COLUMNS, BLOCK_WORDS = 64, 16
"""A block is 64 columns, or 16 words. It is the unit of the rotation, and of a sum in 16 bits."""
IN_16_BITS = BYTE_INSTRUCTION == "vpmaddubsw"
BIAS = 64 if IN_16_BITS else 128 if BYTE_INSTRUCTION == "vpdpbusd" else 0
ROW_LANE_LENGTH, CENTRE_LANE_LENGTH = 143, 229
"""Their product is below 2¹⁵."""
PANEL = 16
"""A panel is this many centres interleaved: word 0 of each, then word 1 of each, and so on."""
CENTRE_SPAN, ROW_BATCH = 64, 6
"""Centres and rows in one call of `byte_dots`."""

_BYTE, _SHORT, _INT, _LONG = (ir.IntType(width) for width in (8, 16, 32, 64))
_INTS, _SHORTS = ir.VectorType(_INT, NATIVE), ir.VectorType(_SHORT, 2 * NATIVE)
_BYTES = ir.VectorType(_BYTE, 4 * NATIVE)
_VECTORS = 2 if NATIVE == 8 else 4
"""Registers of centres that meet ROW_BATCH rows at once. Their sums fill three quarters of the registers."""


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
    """Two sums of a block, one for each 16-bit lane: of columns 0, 1, 4, 5, …, and of 2, 3, 6, 7, …"""

    def fold(builder: Any, x: Any) -> Any:
        x = halved(builder, x, ir.IRBuilder.fadd, 4)
        return builder.fadd(*(builder.shuffle_vector(x, x, constant([at, at + 2])) for at in (0, 1)))

    return lanewise((a,), fold, Vector(a.dtype, 2))


@primitive
def rounded(_: Any, a: Any) -> Any:
    return lanewise((a,), lambda builder, x: call(builder, f"llvm.rint.{suffix(x.type)}", x.type, [x]))


def _stores_as(element: Any, array: Any, integers: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        wide = builder.fptosi(args[2], ir.VectorType(_INT, integers.lanes))
        cells = Cells(context, builder, array, args[0])
        cells.write(cells.at(args[1]), builder.trunc(wide, ir.VectorType(element, integers.lanes)))

    return types.void(array, types.intp, integers), emit


@primitive
def store_bytes(_: Any, array: Any, word: Any, integers: Any) -> Any:
    return _stores_as(_BYTE, array, integers)


@primitive
def store_shorts(_: Any, array: Any, word: Any, integers: Any) -> Any:
    return _stores_as(_SHORT, array, integers)


@primitive
def load_row_bytes(_: Any, array: Any, word: Any, lanes: Any) -> Any:
    """As float32, without the bias."""
    count = lanes.literal_value

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cells = Cells(context, builder, array, args[0])
        biased = cells.read(cells.at(args[1]), ir.VectorType(_BYTE, count))
        signed = builder.sub(biased, constant([BIAS] * count, 8))
        return builder.sitofp(signed, ir.VectorType(ir.FloatType(), count))

    return Vector(types.float32, count)(array, types.intp, lanes), emit


def _add_products(builder: Any, sums: Any, row: Any, centres: Any) -> Any:
    """Add to each centre's sum the products of its four bytes with the row's four."""
    if BYTE_INSTRUCTION == "vpdpbusd":
        return call(builder, f"llvm.x86.avx512.vpdpbusd.{32 * NATIVE}", _INTS, [sums, row, centres])
    operands = [builder.bitcast(words, _BYTES) for words in (row, centres)]
    if BYTE_INSTRUCTION == "sdot":
        return call(builder, "llvm.aarch64.neon.sdot.v4i32.v16i8", _INTS, [sums, *operands])
    if BYTE_INSTRUCTION is None:  # slow, but then every CPU can run the same search
        products = builder.mul(*(builder.sext(each, ir.VectorType(_SHORT, 4 * NATIVE)) for each in operands))
        for byte in range(4):
            own = builder.shuffle_vector(products, products, constant(list(range(byte, 4 * NATIVE, 4))))
            sums = builder.add(sums, builder.sext(own, _INTS))
        return sums
    name = "llvm.x86.avx512.pmaddubs.w.512" if NATIVE == 16 else "llvm.x86.avx2.pmadd.ub.sw"
    return builder.add(sums, call(builder, name, _SHORTS, operands))


def _add_pairs(builder: Any, shorts: Any) -> Any:
    name = "llvm.x86.avx512.pmaddw.d.512" if NATIVE == 16 else "llvm.x86.avx2.pmadd.wd"
    return call(builder, name, _INTS, [shorts, constant([1] * _SHORTS.count, 16)])


@primitive
def byte_dots(
    _: Any,
    panels: Any,
    start: Any,
    words: Any,
    blocks: Any,
    codes: Any,
    picks: Any,
    pick: Any,
    out: Any,
    used: Any,
) -> Any:
    """Write to `out`, (ROW_BATCH, CENTRE_SPAN) int32, the dot products of ROW_BATCH coded rows with
    CENTRE_SPAN coded centres.

    The rows are the lines of `codes` named from `picks[pick]` on. The centres' panels begin at `start`, and a
    centre's code has `words` words: see `kernels/codes.py` for its layout. Panels past the first `used`
    centres are left out.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        centres, lines, named, result = (
            Cells(context, builder, signature.args[place], args[place]) for place in (0, 4, 5, 7)
        )

        def at(address: Any, *factors: Any) -> Any:
            offset = _LONG(1)
            for factor in factors:
                offset = builder.mul(offset, _LONG(factor) if isinstance(factor, int) else factor)
            return builder.gep(address, [offset])

        def add_words(sums: Any, heads: Any, first: Any, count: Any) -> None:
            with cgutils.for_range(builder, builder.add(first, count), first) as loop:
                columns = [centres.read(at(head, loop.index, PANEL), _INTS) for head in heads]
                for row, running in zip(rows, sums, strict=True):
                    word = spread(builder, lines.read(at(row, loop.index), _INT), NATIVE)
                    for column, total in zip(columns, running, strict=True):
                        builder.store(_add_products(builder, builder.load(total), word, column), total)

        def starting_at(values: Any) -> Any:
            return [[cgutils.alloca_once_value(builder, value) for value in values] for _ in rows]

        def outputs(sums: Any, lane: Any) -> Any:
            for number, running in enumerate(sums):
                for vector, total in enumerate(running):
                    yield at(result.at(lane), number * CENTRE_SPAN + vector * NATIVE), builder.load(total)

        n_words, n_blocks = args[2:4]
        length = builder.extract_value(lines.field("shape"), 1)
        picked = (named.read(at(named.at(args[6]), r), _INT) for r in range(ROW_BATCH))
        rows = [lines.at(builder.mul(builder.sext(i, _LONG), length)) for i in picked]
        byte_words = builder.mul(n_blocks, _LONG(BLOCK_WORDS))

        def multiply(lane: Any, vectors: int) -> None:
            panel = at(centres.at(args[1]), lane, n_words)
            places = (divmod(vector * NATIVE, PANEL) for vector in range(vectors))
            heads = [at(at(panel, whole * PANEL, n_words), rest) for whole, rest in places]
            tails = [at(head, byte_words, PANEL) for head in heads]
            if not IN_16_BITS:
                singles = ir.VectorType(ir.FloatType(), NATIVE)
                offsets = [centres.read(at(tail, n_blocks, PANEL), singles) for tail in tails]
                sums = starting_at([builder.fptosi(offset, _INTS) for offset in offsets])
                add_words(sums, heads, _LONG(0), byte_words)
                for address, total in outputs(sums, lane):
                    result.write(address, total)
            else:
                for address, zero in outputs(starting_at([_INTS(None)] * vectors), lane):
                    result.write(address, zero)
                with cgutils.for_range(builder, n_blocks) as block:
                    sums = starting_at([centres.read(at(end, block.index, PANEL), _SHORTS) for end in tails])
                    add_words(sums, heads, builder.mul(block.index, _LONG(BLOCK_WORDS)), _LONG(BLOCK_WORDS))
                    for address, total in outputs(sums, lane):
                        before = result.read(address, _INTS)
                        result.write(address, builder.add(before, _add_pairs(builder, total)))

        def cover(lanes: Any, vectors: int) -> None:
            with cgutils.for_range_slice(builder, _LONG(0), lanes, _LONG(vectors * NATIVE)) as (lane, _):
                multiply(lane, vectors)

        is_whole = builder.icmp_signed(">", args[8], _LONG(CENTRE_SPAN - PANEL))
        lanes = builder.select(is_whole, _LONG(CENTRE_SPAN), args[8])
        if _VECTORS * NATIVE == PANEL:
            return cover(lanes, _VECTORS)
        with builder.if_else(is_whole, likely=True) as (whole, partial):
            with whole:
                cover(_LONG(CENTRE_SPAN), _VECTORS)
            with partial:
                cover(lanes, PANEL // NATIVE)
        return None

    return types.void(
        panels, types.intp, types.intp, types.intp, codes, picks, types.intp, out, types.intp
    ), emit
