"""Two operations on a block of rows, spelt as vectors because Numba would widen every lane to 64 bits."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from danseo.store.postings import BLOCK

_BYTES, _SHORTS, _INTS = (ir.VectorType(ir.IntType(bits), BLOCK) for bits in (8, 16, 32))


def _block(context: Any, builder: Any, kind: Any, array: Any, at: Any, vector: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())


def _all(vector: Any, value: int) -> Any:
    return ir.Constant(vector, [value] * BLOCK)


@intrinsic  # type: ignore[untyped-decorator]
def add_impacts(typing: Any, bounds: Any, impacts: Any, at: Any, weight: Any) -> Any:
    """`bounds += (impacts * weight >> 8) + (impacts > 0)` for the block that starts `at`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        target = _block(context, builder, bounds, values[0], values[2], _SHORTS)
        source = builder.load(_block(context, builder, impacts, values[1], values[2], _BYTES), align=1)
        short = builder.trunc(values[3], _SHORTS.element)
        first = builder.insert_element(_all(_SHORTS, 0), short, _INTS.element(0))
        weights = builder.shuffle_vector(first, first, _all(_INTS, 0))
        # Written as the high half of a 16-bit product, which is one instruction.
        raised = builder.shl(builder.zext(source, _SHORTS), _all(_SHORTS, 8))
        product = builder.mul(builder.zext(raised, _INTS), builder.zext(weights, _INTS))
        scaled = builder.trunc(builder.lshr(product, _all(_INTS, 16)), _SHORTS)
        present = builder.zext(builder.icmp_unsigned("!=", raised, _all(_SHORTS, 0)), _SHORTS)
        total = builder.add(builder.load(target, align=2), builder.add(scaled, present))
        builder.store(total, target, align=2)

    return types.none(bounds, impacts, types.int64, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def peak(typing: Any, bounds: Any, eligible: Any, at: Any) -> Any:
    """The greatest bound among the eligible rows of the block that starts `at`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        block = builder.load(_block(context, builder, bounds, values[0], values[2], _SHORTS), align=2)
        flags = builder.load(_block(context, builder, eligible, values[1], values[2], _BYTES), align=1)
        kept = builder.mul(block, builder.zext(flags, _SHORTS))
        reduce = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(_SHORTS.element, [_SHORTS]),
            f"llvm.vector.reduce.umax.v{BLOCK}i16",
        )
        return builder.zext(builder.call(reduce, [kept]), ir.IntType(64))

    return types.int64(bounds, eligible, types.int64), generate
