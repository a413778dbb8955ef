"""Prints seeded cases with NumPy's answers, a line of JSON each, for spec/array/oracle.lua.

    cases.py functions TYPES        every function on edge values and random ones
    cases.py random TYPES SEED N    N operations on random shapes, views and mixtures of the types

Floats are computed in double precision and integers in Python's own, then brought to their type.
"""
import json
import math
import sys

import numpy as np

np.seterr(all="ignore")
TYPES = dict(f16="f2", bf16="f4", f32="f4", f64="f8", c64="c8", c128="c16", i8="i1", i16="i2",
             i32="i4", i64="i8", u8="u1", u16="u2", u32="u4", u64="u8", bool="?")
EPSILON = dict(f16=2**-10, bf16=2**-7, f32=2**-23, c64=2**-23, f64=2**-52, c128=2**-52)
BOOL, INTEGER, REAL, COMPLEX = range(4)


def category(dtype):
    return {"b": BOOL, "i": INTEGER, "u": INTEGER, "f": REAL, "c": COMPLEX}[np.dtype(TYPES[dtype]).kind]


def limits(dtype):
    return int(np.iinfo(TYPES[dtype]).min), int(np.iinfo(TYPES[dtype]).max)


def each(function, *arrays):
    return np.array(np.frompyfunc(function, len(arrays), 1)(*arrays), dtype=object)


def exact(values, dtype):
    """The values as the type would hold them: Python integers, or doubles."""
    values = np.asarray(values)
    if dtype == "bool":
        return each(int, values != 0)
    if category(dtype) == INTEGER:
        low, high = limits(dtype)
        if values.dtype.kind in "fc":
            return each(lambda x: 0 if x != x else int(min(max(x, low), high)), values.real)
        return each(lambda x: (int(x) - low) % (high - low + 1) + low, values)
    if category(dtype) == COMPLEX:
        return values.astype(TYPES[dtype]).astype("c16")
    values = values.real.astype("f8") if values.dtype.kind == "c" else values.astype("f8")
    if dtype == "bf16":
        fraction, exponent = np.frexp(values)
        values = np.ldexp(np.rint(fraction * 256) / 256, exponent)
    return values.astype(TYPES[dtype]).astype("f8")


def common(a, b):
    if category(a) < category(b):
        a, b = b, a
    if a == b or category(b) < min(category(a), REAL):
        return a
    mixed = np.result_type(TYPES[a], TYPES[b])
    if category(a) == INTEGER and mixed.kind == "f":
        return None
    return next(name for name in TYPES if name != "bf16" and np.dtype(TYPES[name]) == mixed)


def encode(values, dtype):
    stored = np.asarray(values).astype(TYPES[dtype]).ravel()
    return (stored.view("u4") >> 16).astype("u2").tobytes().hex() if dtype == "bf16" else stored.tobytes().hex()


def operand(values, dtype):
    return dict(dtype=dtype, shape=values.shape, bytes=encode(values, dtype))


def answer(values, dtype, ulps=0, floor=0):
    """`floor` is added to the size of each value, before the error allowed is worked out."""
    values = exact(values, dtype)
    return dict(operand(values, dtype), relative=ulps * EPSILON.get(dtype, 0), floor=float(floor))


def draw(rng, count, dtype):
    if category(dtype) <= INTEGER:
        low, high = (0, 1) if dtype == "bool" else limits(dtype)
        if rng.random() < 0.5:
            low, high = max(low, -9), min(high, 9)
        return exact(rng.integers(low, high, count, "u8" if low == 0 else "i8", endpoint=True), dtype)
    values = rng.normal(size=count)
    return exact(values + 1j * rng.normal(size=count) if category(dtype) == COMPLEX else values, dtype)


# ---- Every function


def defined(function, otherwise):
    def safe(x):
        try:
            return function(x)
        except (ValueError, OverflowError):
            return otherwise(x)
    return lambda values: each(safe, values).astype("f8")


def pole(x):
    return math.copysign(math.inf, x) if x >= 0 else math.nan


def divided(function):
    return lambda a, b: each(lambda x, y: function(x, y) if y else 0, a, b)


def power(x, y):
    return pow(x, y, 2**64) if y >= 0 else x ** (y % 2) if abs(x) == 1 else 0


ANALYTIC = {name: getattr(np, name.replace("a", "arc", 1) if name[0] == "a" else name) for name in
            "sqrt exp expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh "
            "acosh atanh".split()}
ROUNDING = dict(floor=np.floor, ceil=np.ceil, trunc=np.trunc, rint=np.rint,
                round=lambda x: np.copysign(np.floor(abs(x) + 0.5), x))
ORDER = {"a < b": np.less, "a <= b": np.less_equal, "a > b": np.greater, "a >= b": np.greater_equal}
TESTS = {"a == b": np.equal, "a ~= b": np.not_equal, "a and b": lambda a, b: (a != 0) & (b != 0),
         "a or b": lambda a, b: (a != 0) | (b != 0), "lxor(a, b)": lambda a, b: (a != 0) ^ (b != 0),
         "not a": lambda a, b: a == 0}
RING = {"a + b": np.add, "a - b": np.subtract, "a * b": np.multiply, "-a": lambda a, b: -a}


def whole_answers(a, b, dtype):
    low, high = limits(dtype)
    clip = lambda values, low=low, high=high: each(lambda x: min(max(x, low), high), values)
    shift = lambda x, y: y if 0 <= y < 64 else 64
    results = {text: function(a, b) for text, function in RING.items()} | {
        "a // b": divided(lambda x, y: x // y)(a, b), "a % b": divided(lambda x, y: x % y)(a, b),
        "fmod(a, b)": divided(lambda x, y: abs(x) % abs(y) * (-1 if x < 0 else 1))(a, b),
        "a ^ b": each(power, a, b), "a & b": a & b, "a | b": a | b, "a ~ b": a ^ b, "~a": ~a,
        "a << b": a << each(shift, a, b), "a >> b": a >> each(shift, a, b), "abs(a)": abs(a),
        "sign(a)": np.sign(a), "minimum(a, b)": np.minimum(a, b), "maximum(a, b)": np.maximum(a, b),
        "fmin(a, b)": np.minimum(a, b), "fmax(a, b)": np.maximum(a, b), "round(a)": a,
        "clamp(a, 2, 7)": clip(a, 2, 7), "add_sat(a, b)": clip(a + b), "sub_sat(a, b)": clip(a - b),
        "mul_sat(a, b)": clip(a * b), "imag(a)": a * 0}
    yield from ((text, answer(values, dtype)) for text, values in results.items())
    yield "a < 300", answer(a < 300, "bool")
    for target in filter(lambda name: category(name) == INTEGER, TYPES):
        yield f"{target}_sat(a)", answer(clip(a, *limits(target)), target)


def float_answers(a, b, dtype):
    part = dict(c64="f32", c128="f64").get(dtype, dtype)
    ulps = 1 if dtype in ("f16", "bf16") else 16
    results = {text: function(a, b) for text, function in RING.items()}
    results |= {"a / b": a / b, "a ^ 2": a * a, "conj(a)": np.conj(a)}
    results |= {f"{name}(a)": function(a) for name, function in ANALYTIC.items()}
    if category(dtype) == COMPLEX:
        results |= {"sign(a)": a / abs(a), "round(a)": ROUNDING["round"](a.real) + 1j * ROUNDING["round"](a.imag)}
        results["log1p(a)"] = np.log1p(a.astype(np.clongdouble))  # NumPy's is just log(1 + a)
        yield "a ^ b", answer(a**b, dtype, 200)
    else:
        results |= {f"{name}(a)": function(a) for name, function in ROUNDING.items()} | {
            "a ^ b": a**b, "a // b": a // b, "a % b": a % b, "fmod(a, b)": np.fmod(a, b),
            "minimum(a, b)": np.minimum(a, b), "maximum(a, b)": np.maximum(a, b),
            "fmin(a, b)": np.fmin(a, b), "fmax(a, b)": np.fmax(a, b), "sign(a)": np.sign(a),
            "clamp(a, -1, b)": np.minimum(np.maximum(a, -1), b), "cbrt(a)": np.cbrt(a),
            "rsqrt(a)": 1 / np.sqrt(a), "exp2(a)": np.exp2(a), "atan2(a, b)": np.arctan2(a, b),
            "hypot(a, b)": np.hypot(a, b), "sigmoid(a)": 1 / (1 + np.exp(-a)),
            "copysign(a, b)": np.copysign(a, b),
            "erf(a)": defined(math.erf, None)(a), "erfc(a)": defined(math.erfc, None)(a),
            "gamma(a)": defined(math.gamma, pole)(a)}
        yield "lgamma(a)", answer(defined(math.lgamma, lambda x: math.inf)(a), dtype, 64, 1)
        yield "signbit(a) and a == a", answer(np.signbit(a) & (a == a), "bool")
        yield "complex(a, b)", answer(each(complex, a, b), "c128" if dtype == "f64" else "c64")
    yield from ((text, answer(values, dtype, ulps)) for text, values in results.items())
    for name, values in dict(abs=abs(a), real=a.real, imag=a.imag, angle=np.angle(a)).items():
        yield f"{name}(a)", answer(values, part, ulps)
    for name in "isnan", "isinf", "isfinite":
        yield f"{name}(a)", answer(getattr(np, name)(a), "bool")


def edges(dtype):
    if category(dtype) == INTEGER:
        return [0, 1, -1, 2, -7, 63, 64, *limits(dtype)]
    if category(dtype) == REAL:
        return [0.0, -0.0, 1, -1, 2, 0.5, -2.5, 1e-3, 1000, math.inf, -math.inf, math.nan]
    return [0, 1] if dtype == "bool" else [2, -2, 0.5, 3j, 1e-4 - 1e-4j, 1 + 1j, -3 - 0.25j]


def function_cases(types):
    rng = np.random.default_rng(1)
    for dtype in types:
        values = exact(np.array(edges(dtype), object if category(dtype) <= INTEGER else None), dtype)
        a = np.concatenate([np.repeat(values, len(values)), draw(rng, 40, dtype)])
        b = np.concatenate([np.tile(values, len(values)), draw(rng, 40, dtype)])
        tests = TESTS | (ORDER if category(dtype) < COMPLEX else {})
        answers = [(text, answer(function(a, b), "bool")) for text, function in tests.items()]
        answers += [(f"{target}(a)", answer(a, target)) for target in types]
        answers.append(("where(a, b, a)", answer(np.where(a != 0, b, a), dtype)))
        if dtype == "bool":
            answers += [("a + b", answer(a + b, "i64")), ("~a & b | a ~ b", answer((1 - a) & b | a ^ b, dtype))]
        else:
            answers += (whole_answers if category(dtype) == INTEGER else float_answers)(a, b, dtype)
        for first in range(0, len(answers), 14):
            texts, wanted = zip(*answers[first:first + 14])
            yield dict(title=dtype, values=texts, operands=[operand(a, dtype), operand(b, dtype)], answers=wanted)


# ---- Random shapes, views and types


def random_shape(rng):
    shape = [int(rng.choice([0, 1, 2, 3, 4, 7], p=[0.02, 0.18, 0.3, 0.3, 0.1, 0.1]))
             for _ in range(rng.choice([0, 1, 2, 2, 2, 3, 3, 4, 8]))]
    shape = [min(size, 2) for size in shape] if len(shape) > 4 else shape
    if 0 < len(shape) < 4 and rng.random() < 0.6:  # past a tile, or a chunk of a reduction
        shape[rng.integers(len(shape))] = int(rng.choice([40, 300, 1100, 17000][:5 - len(shape)]))
    return shape


def random_view(rng, shape, dtype):
    """An operand that Lua makes by slicing and transposing a larger array, and its values."""
    order = rng.permutation(len(shape)) if rng.random() < 0.5 else np.arange(len(shape))
    sizes, slices = [0] * len(shape), [None] * len(shape)
    for size, axis in zip(shape, order):
        step, margin = int(rng.choice([1, 1, 1, -1, 2, -2])), int(rng.random() < 0.3)
        sizes[axis] = size * abs(step) + margin
        picked = range(margin, sizes[axis], abs(step))[::1 if step > 0 else -1]
        slices[axis] = (picked, [picked[0] + 1, picked[-1] + 1, step] if size else [1, 0])
    base = draw(rng, math.prod(sizes), dtype).reshape(sizes)
    if category(dtype) == REAL and base.size and rng.random() < 0.3:
        base.flat[rng.integers(base.size, size=2)] = math.nan
    values = base[np.ix_(*(np.array(picked, int) for picked, _ in slices))] if shape else base
    view = dict(slices=[ends for _, ends in slices], order=[int(axis) + 1 for axis in order])
    return operand(base, dtype) | view, values.transpose(order)


def random_pair(rng, types, shape):
    while True:
        first, second = rng.choice(types, 2)
        if common(first, second):
            break
    smaller = [size if rng.random() < 0.7 else 1 for size in shape][rng.integers(len(shape) + 1) // 2:]
    pair = [random_view(rng, shape, first), random_view(rng, smaller, second)][::rng.choice([1, -1])]
    return [given for given, _ in pair], [values for _, values in pair], common(first, second)


def widened(values, dtype):
    return values if category(dtype) <= INTEGER else exact(values, dtype.replace("bf16", "f32").replace("f16", "f32"))


def elementwise_case(rng, types):
    operands, values, dtype = random_pair(rng, types, random_shape(rng))
    name = rng.choice(["add", "sub", "mul", "ne"] + ["maximum", "le"] * (category(dtype) < COMPLEX))
    a, b = (widened(x, dtype) for x in values)
    result = getattr(np, dict(sub="subtract", mul="multiply", ne="not_equal", le="less_equal").get(name, name))(a, b)
    dtype = "bool" if name in ("ne", "le") else "i64" if dtype == "bool" and name != "maximum" else dtype
    return dict(call=name, operands=operands, answers=[answer(result, dtype, 2)])


def reduction_case(rng, types):
    shape, dtype = random_shape(rng), rng.choice(types)
    given, a = random_view(rng, shape, dtype)
    operands, whole = [given], category(dtype) <= INTEGER
    names = ["sum", "sum", "prod", "mean", "norm", "any", "all", "dot", "cumsum", "cumsum"]
    if category(dtype) < COMPLEX and a.size:
        names += ["min", "max", "argmin", "argmax", "nanmin", "nanargmax", "cummax"]
    name = rng.choice(names)
    axes = sorted(int(axis) for axis in rng.permutation(len(shape))[:rng.integers(len(shape) + 1)])
    if name.startswith("cum"):
        axes = axes[:1]
    options = dict(axis=[axis + 1 for axis in axes]) if axes else dict(keep=True) if name[:3] != "cum" else {}
    if name == "dot":
        operands, (a, b), dtype = random_pair(rng, types, shape)
        a, whole = np.conj(widened(a, dtype)) * widened(b, dtype), category(dtype) <= INTEGER
        a = np.asarray(a, object if whole else None)
    total = ("u64" if dtype[0] == "u" else "i64") if whole else dtype
    real = "f32" if whole else dtype
    if name.startswith("cum"):
        line, axis = (a, axes[0]) if axes else (a.ravel(), 0)
        result = answer(np.maximum.accumulate(line, axis), dtype) if name == "cummax" else \
            answer(np.cumsum(line, axis), total, 64 if total in ("f64", "c128") else 2, 8)
        return dict(call=name, operands=operands, options=options, answers=[result])

    reduced = axes or list(range(len(shape)))
    kept = [size for axis, size in enumerate(shape) if axis not in reduced]
    length = math.prod(shape[axis] for axis in reduced)
    rows = np.moveaxis(a, reduced, range(-len(reduced), 0)).reshape(math.prod(kept), length)
    floats = rows.astype("f8") if whole else rows
    if name == "prod" and not whole and length > 20:
        name = "sum"  # a long product underflows, at a point that depends on the order
    nans = np.isnan(floats)
    values, *rest = dict(
        sum=lambda: (rows.sum(1), total, 4, math.sqrt(length)),
        dot=lambda: (rows.sum(1), total, 4, math.sqrt(length)),
        prod=lambda: (np.array(list(map(wrapped_product, rows)), object) if whole else rows.prod(1), total, 2 * length, 1e-4),
        mean=lambda: (floats.sum(1) / length, real, 4, np.abs(floats[~nans]).max(initial=0)),
        norm=lambda: (np.sqrt((abs(floats) ** 2).sum(1)), dict(c64="f32", c128="f64").get(real, real), 8),
        any=lambda: ((rows != 0).any(1), "bool"), all=lambda: ((rows != 0).all(1), "bool"),
        min=lambda: (rows.min(1), dtype), max=lambda: (rows.max(1), dtype),
        argmin=lambda: (rows.argmin(1) + 1, "i64"), argmax=lambda: (rows.argmax(1) + 1, "i64"),
        nanmin=lambda: (rows.min(1) if whole else np.fmin.reduce(rows, 1), dtype),
        nanargmax=lambda: (np.where(nans, -math.inf, rows).argmax(1) + 1, "i64"))[name]()
    result = answer(np.reshape(values, kept if axes else [1] * len(shape)), *rest)
    return dict(call=name, operands=operands, options=options, answers=[result])


def wrapped_product(row):
    product = 1
    for x in row:
        product = product * x % 2**64
    return product


def shape_case(rng, types):
    shape, dtype = random_shape(rng), rng.choice(types)
    given, a = random_view(rng, shape, dtype)
    sizes, left = [], a.size
    while left > 1 and len(sizes) < 7:
        sizes.append(int(rng.choice([n for n in range(1, min(left, 40) + 1) if left % n == 0])))
        left //= sizes[-1]
    return dict(call="reshape", operands=[given], options=sizes + [-1 if left else 0],
                answers=[answer(a.reshape(sizes + [left]), dtype)])


def random_cases(types, seed, count):
    for number in range(count):
        rng = np.random.default_rng([seed, number])
        make = [elementwise_case, reduction_case, elementwise_case, reduction_case, shape_case][number % 5]
        yield dict(make(rng, types), title=f"seed {seed}, case {number}")


if __name__ == "__main__":
    chosen = list(TYPES) if sys.argv[2] == "all" else sys.argv[2].split(",")
    cases = function_cases(chosen) if sys.argv[1] == "functions" else random_cases(chosen, *map(int, sys.argv[3:]))
    for case in cases:
        print(json.dumps(case))
