"""A vector of 16 floats for numba.

LLVM's own vectoriser won't keep a running sum in registers across a loop of unknown width, which
is most of what the kernels do. It lowers this type to whatever the processor has: one AVX-512
register, two of AVX2 or four of NEON. Loads and stores are not bounds-checked, so every row that
the kernels touch is padded to a multiple of `LANES`.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTS = ir.VectorType(ir.IntType(32), LANES)

# Untyped for mypy: numba's decorators change a function's signature.
kernel: Any = njit(nogil=True, cache=True, error_model="numpy")
# Without `_nrt=False`, every call would count references to its arrays, atomically and from all threads.
inline: Any = njit(forceinline=True, error_model="numpy", _nrt=False)
_intrinsic: Any = intrinsic


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="profinder.float32x16")


Vector = Any
_vector = _VectorType()


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def padded(size: int) -> int:
    return -(-size // LANES) * LANES


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), _FLOATS.as_pointer())


def _call(builder: Any, name: str, result: Any, arguments: list[Any], **options: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, arguments, **options)


def _ints(value: int) -> Any:
    return ir.Constant(_INTS, [value] * LANES)


@_intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """The 16 floats at `offset` in a contiguous array, counted as if it were flat."""
    return _vector(array, types.intp), lambda c, b, s, args: b.load(_address(c, b, s, args), align=4)


@_intrinsic
def store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, types.intp, _vector), generate


@_intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Ask for the floats at `offset` to be brought into the cache, without waiting for them."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [pointer, *map(cgutils.int32_t, (0, 3, 1))])  # To read, keep close, as data.

    return types.void(array, types.intp), generate


@_intrinsic
def spread(_: Any, array: Any, offset: Any) -> Any:
    """The one float at `offset`, in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = builder.bitcast(
            _address(context, builder, signature, arguments), ir.FloatType().as_pointer()
        )
        return _splat(builder, builder.load(pointer))

    return _vector(array, types.intp), generate


@_intrinsic
def splat(_: Any, value: Any) -> Any:
    return _vector(types.float32), lambda c, builder, s, args: _splat(builder, args[0])


def _splat(builder: Any, scalar: Any) -> Any:
    first = builder.insert_element(ir.Constant(_FLOATS, ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _ints(0))


def _lanewise(generate: Callable[..., Any], result: Any = _vector) -> Any:
    """An intrinsic over vectors, from a function of an IR builder and those vectors."""

    def typed(*vectors: Any) -> Any:
        return result(*vectors), lambda context, builder, signature, args: generate(builder, *args)

    by_arity = {
        1: lambda _, x: typed(x),
        2: lambda _, x, y: typed(x, y),
        3: lambda _, x, y, z: typed(x, y, z),
    }
    return _intrinsic(by_arity[generate.__code__.co_argcount - 1])


fma = _lanewise(lambda b, x, y, z: _call(b, "fmuladd", _FLOATS, [x, y, z]))
maximum = _lanewise(lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
keep_above = _lanewise(
    lambda b, x, limit, value: b.select(b.fcmp_ordered(">", x, limit), value, _FLOATS(None))
)
"""`keep_above(x, limit, value)` is `value` where `x > limit`, and 0 elsewhere."""
total = _lanewise(
    lambda b, x: _call(
        b, "vector.reduce.fadd", ir.FloatType(), [ir.FloatType()(-0.0), x], fastmath=("reassoc",)
    ),
    types.float32,
)
largest = _lanewise(
    lambda b, x: _call(b, "vector.reduce.fmax", ir.FloatType(), [x], fastmath=("nnan", "nsz")), types.float32
)
_low_bits_to_exponent = _lanewise(lambda b, x: b.bitcast(b.shl(b.bitcast(x, _INTS), _ints(23)), _FLOATS))
# x = mantissa * 2^exponent, with the mantissa between sqrt(1/2), whose bits these are, and sqrt(2).
_SQRT_HALF = 0x3F3504F3
_exponent = _lanewise(
    lambda b, x: b.sitofp(b.ashr(b.sub(b.bitcast(x, _INTS), _ints(_SQRT_HALF)), _ints(23)), _FLOATS)
)
_mantissa = _lanewise(
    lambda b, x: b.bitcast(
        b.add(b.and_(b.sub(b.bitcast(x, _INTS), _ints(_SQRT_HALF)), _ints(0x7FFFFF)), _ints(_SQRT_HALF)),
        _FLOATS,
    )
)


def _define(python_operator: Any, instruction: str) -> None:
    apply = _lanewise(lambda builder, x, y: getattr(builder, instruction)(x, y))

    @overload(python_operator, jit_options={"forceinline": True})
    def for_vectors(x: Any, y: Any) -> Any:
        def implementation(x: Any, y: Any) -> Any:
            return apply(x, y)

        return implementation if x == y == _vector else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@inline
def exp(x: Vector) -> Vector:
    """For x from -87 to 0: 2^n times a Taylor polynomial of the remainder, good to 2e-7."""
    # Adding 1.5 * 2^23 rounds to a whole number, and leaves that number in the low bits.
    shift = splat(12582912.0 + 127.0)
    rounded = fma(x, splat(1.4426950408889634), shift)
    n = rounded - shift
    r = fma(n, splat(2.12194440e-4), fma(n, splat(-0.693359375), x))
    series = fma(fma(fma(splat(1 / 720), r, splat(1 / 120)), r, splat(1 / 24)), r, splat(1 / 6))
    series = fma(fma(fma(series, r, splat(0.5)), r, splat(1.0)), r, splat(1.0))
    return series * _low_bits_to_exponent(rounded)


@inline
def log(x: Vector) -> Vector:
    """For normal positive x: the exponent, and the series of 2 artanh((m - 1) / (m + 1))."""
    mantissa = _mantissa(x)
    s = (mantissa - splat(1.0)) / (mantissa + splat(1.0))
    square = s * s
    series = fma(fma(fma(splat(2 / 7), square, splat(2 / 5)), square, splat(2 / 3)), square, splat(2.0))
    return fma(_exponent(x), splat(0.6931471805599453), s * series)


@inline
def combine_rows(
    weights: Any, at: int, matrix: Any, column: int, stride: int, start: int, stop: int
) -> Vector:
    """The sum, for i from start to stop, of weights[at + i] * matrix[i * stride + column:][:16].

    Four running sums hide the latency of a multiply-add.
    """
    a = b = c = d = splat(0.0)
    i = start
    while i + 4 <= stop:
        row = i * stride + column
        a = fma(spread(weights, at + i), load(matrix, row), a)
        b = fma(spread(weights, at + i + 1), load(matrix, row + stride), b)
        c = fma(spread(weights, at + i + 2), load(matrix, row + 2 * stride), c)
        d = fma(spread(weights, at + i + 3), load(matrix, row + 3 * stride), d)
        i += 4
    while i < stop:
        a = fma(spread(weights, at + i), load(matrix, i * stride + column), a)
        i += 1
    return (a + b) + (c + d)


@inline
def add_to(array: Any, offset: int, value: Vector) -> None:
    store(array, offset, load(array, offset) + value)
