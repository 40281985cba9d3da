"""Several float32 values in one register, for the loops that Numba cannot vectorise by itself.

These work only inside a `@kernel`. Arrays must be C-contiguous float32, and indexes are flat.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from sweepflow.runtime.compiled import PROCESSOR

# As many as this processor's registers hold.
LANES = 16 if "+avx512f" in PROCESSOR else 8
_INTEGER = ir.IntType(32)


class _Lanes(types.Type):
    def __init__(self, count: int) -> None:
        super().__init__(f"float32x{count}")
        self.count = count

    @property
    def vector(self) -> ir.VectorType:
        return ir.VectorType(ir.FloatType(), self.count)


register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, lanes: _Lanes) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), lanes.vector.as_pointer())


def _integers(values: list[int]) -> Any:
    return ir.VectorType(_INTEGER, len(values))(values)


def _repeated(builder: Any, value: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, count)(None), value, _INTEGER(0))
    return builder.shuffle_vector(first, first, _integers([0] * count))


def makers(count: int) -> tuple[Any, Any]:
    """`load` and `repeat` for so many lanes. The other functions take any number."""
    lanes = _Lanes(count)

    @intrinsic
    def load(_typing_context: Any, array: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.load(_address(context, builder, signature, arguments, lanes), align=4)

        return lanes(array, types.int64), generate

    @intrinsic
    def repeat(_typing_context: Any, value: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return _repeated(builder, arguments[0], count)

        return lanes(types.float32), generate

    return load, repeat


load, repeat = makers(LANES)


@intrinsic
def store(_typing_context: Any, array: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments, value), 4)

    return types.void(array, types.int64, value), generate


@intrinsic
def subtract(_typing_context: Any, first: Any, second: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.fsub(*arguments)

    return first(first, first), generate


@intrinsic
def multiply_add(_typing_context: Any, first: Any, second: Any, addend: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(first.vector, [first.vector] * 3)
        name = f"llvm.fmuladd.v{first.count}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

    return first(first, first, first), generate


@intrinsic
def where_positive(_typing_context: Any, condition: Any, value: Any) -> Any:
    """`value` in the lanes where `condition` is above 0, and 0 in the others."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        zero = value.vector(None)
        return builder.select(builder.fcmp_ordered(">", arguments[0], zero), arguments[1], zero)

    return value(value, value), generate


@intrinsic
def summed(_typing_context: Any, value: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        total, half = arguments[0], value.count
        while half := half // 2:
            turned = _integers([(lane + half) % value.count for lane in range(value.count)])
            total = builder.fadd(total, builder.shuffle_vector(total, total, turned))
        return builder.extract_element(total, _INTEGER(0))

    return types.float32(value), generate


@intrinsic
def look_up(_typing_context: Any, codes: Any, zero: Any, one: Any, two: Any) -> Any:
    """For each of the lowest `LANES` pairs of bits in a uint64, its number's value; 3 gives 0."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        word = _repeated(builder, builder.trunc(arguments[0], _INTEGER), LANES)
        shifted = builder.lshr(word, _integers([*range(0, 2 * LANES, 2)]))
        numbers, found = builder.and_(shifted, _integers([3] * LANES)), _Lanes(LANES).vector(None)
        for number, value in enumerate(arguments[1:]):
            matches = builder.icmp_unsigned("==", numbers, _integers([number] * LANES))
            found = builder.select(matches, _repeated(builder, value, LANES), found)
        return found

    return _Lanes(LANES)(types.uint64, *[types.float32] * 3), generate
