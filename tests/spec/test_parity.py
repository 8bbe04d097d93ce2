"""Every construct runs on LLVM for several processors and as C under UBSan, and must equal a reference.

Control flow is compared with Python running the spec's own body; arithmetic with expressions on Python's integers.
"""

import ctypes
import enum
import math
import mmap
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest

from jetpy.spec import (
    Array,
    Const,
    Table,
    Unpackable,
    bits_float,
    ceil_int,
    choose,
    dot_pairs,
    dtype_of,
    f32,
    float_bits,
    floor_int,
    i8,
    i16,
    i32,
    i64,
    lanes,
    load_pair,
    offset,
    record,
    saturating_int,
    spec,
    struct,
    trailing_zeros,
    u8,
    u16,
    u32,
)

COUNT = 203
LOWEST = -(2**31)


@spec
def integers(a: i32, b: i32, out: Array[i64], at: i32) -> None:
    out[at] = a + b
    out[at + 1] = a - b * 3
    out[at + 2] = a * b
    out[at + 3] = a // b
    out[at + 4] = a % b
    out[at + 5] = a // 7 + a % 7
    out[at + 6] = a // 16 + a % 16
    out[at + 7] = a // -3
    out[at + 8] = a << b
    out[at + 9] = a >> b
    out[at + 10] = (a & 0xFFFF0000) | (~b ^ 5)
    out[at + 11] = -a
    out[at + 12] = abs(a)
    out[at + 13] = min(a, b, 9) + max(a, b)
    out[at + 14] = u32(a) // u32(b) + u32(a) % u32(b)
    out[at + 15] = (u32(a) >> b) + u32(a) // 10 + min(u32(a), u32(b))
    out[at + 16] = i64(a) * i64(b) * 5 // i64(b + 1)
    out[at + 17] = (i64(u32(a)) << b) % 1000
    out[at + 18] = u8(a) + i8(a) + u16(b) + i16(b)
    out[at + 19] = i32(a < b) + 2 * i32(u32(a) <= u32(b)) + 4 * i32(-5 < a < b) + 8 * i32(a in (0, 1, -1))
    out[at + 20] = trailing_zeros(u32(a))
    out[at + 21] = dot_pairs(a, b)
    out[at + 22] = float_bits(f32(a) + f32(u32(b)))
    out[at + 23] = i32((a > 0) ^ (not b > 0)) + 2 * choose(a < b, 3, b & 7)


def wrap(value, bits=32):
    return (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def integers_reference(a, b):
    ua, ub = a % 2**32, b % 2**32
    signed = [a + b, a - b * 3, a * b, a // b if b else 0, a % b if b else 0, a // 7 + a % 7, a // 16 + a % 16, a // -3]
    signed += [a << b % 32, a >> b % 32, (a & 0xFFFF0000) | (~b ^ 5), -a, abs(a), min(a, b, 9) + max(a, b)]
    return [
        *map(wrap, signed),
        sum(divmod(ua, ub)) % 2**32 if b else 0,
        ((ua >> b % 32) + ua // 10 + min(ua, ub)) % 2**32,
        wrap(wrap(a * b * 5, 64) // wrap(b + 1), 64) if b != -1 else 0,
        wrap(ua << b % 64, 64) % 1000,
        a % 256 + wrap(a, 8) + b % 65536 + wrap(b, 16),
        (a < b) + 2 * (ua <= ub) + 4 * (-5 < a < b) + 8 * (a in (0, 1, -1)),
        next((bit for bit in range(32) if ua >> bit & 1), 32),
        wrap(wrap(a, 16) * wrap(b, 16) + (a >> 16) * (b >> 16)),
        int((np.float32(a) + np.float32(ub)).view(np.int32)),
        ((a > 0) != (b <= 0)) + 2 * (3 if a < b else b & 7),
    ]


@spec
def canonical(value: f32) -> i32:
    return float_bits(value) if value == value else -1


@spec
def floats(a: f32, b: f32, out: Array[i64], at: i32) -> None:
    out[at] = canonical(a * b + 0.1)
    out[at + 1] = canonical(a / b - -a)
    out[at + 2] = canonical(min(a, b))
    out[at + 3] = canonical(max(a, b))
    out[at + 4] = canonical(bits_float(float_bits(abs(a))))
    out[at + 5] = i32(a)
    out[at + 6] = floor_int(a)
    out[at + 7] = ceil_int(a)
    out[at + 8] = i64(a)
    out[at + 9] = i32(a < b) + 2 * i32(a >= b) + 4 * i32(a != b) + 8 * i32(a < math.inf)
    out[at + 10] = saturating_int(a)


def floats_reference(a, b):
    with np.errstate(all="ignore"):
        values = [a * b + np.float32(0.1), a / b + a, a if a < b else b, a if a > b else b, abs(a)]
    return [
        *(-1 if np.isnan(value) else int(value.view(np.int32)) for value in values),
        *(rounding(a) if abs(a) < 2**31 else LOWEST for rounding in (int, math.floor, math.ceil)),
        int(a) if abs(a) < 2.0**63 else -(2**63),
        (a < b) + 2 * (a >= b) + 4 * (a != b) + 8 * (a < math.inf),
        int(max(a, LOWEST)) if a < 2**31 else 2**31 - 1,
    ]


@spec
def each_integer(a: Array[i32], b: Array[i32], out: Array[i64], count: i32) -> None:
    for i in range(count):
        integers(a[i], b[i], out, i * 24)
    for x in lanes(0, count):
        integers(a[x], b[x], out, (count + x) * 24)


@spec
def each_float(a: Array[f32], b: Array[f32], out: Array[i64], count: i32) -> None:
    for i in range(count):
        floats(a[i], b[i], out, i * 11)
    for x in lanes(0, count):
        floats(a[x], b[x], out, (count + x) * 11)


# Each case maps (value, limit, data) to a number; the limit is the same in every lane.
CASES = []
SQUARES = (0, 1, 4, 9, 16, 25, 36, 49)


def case(function):
    CASES.append(spec(function))
    return CASES[-1]


class Mode(enum.IntEnum):
    PLAIN = 0
    DOUBLE = 1


@record
class Pair(Unpackable):
    low: i32
    high: u8 = 3


@record
class Window(NamedTuple):
    data: Array[u16]
    span: Pair


ORIGIN = Pair(4, 5)


@dataclass(frozen=True)
class Variant:
    mode: Mode
    shader: Callable | None = None

    @property
    def doubles(self):
        return self.mode is Mode.DOUBLE


@case
def branches(value: i32, limit: i32, data: Array[u16]) -> i32:
    """A docstring."""
    if value < 20:
        result = limit
    elif value < limit and data[value] > 500:
        result = data[value + 1]
        if limit > 3:
            result += 2
    elif value & 1 or not value % 3:
        result = 7
    else:
        result = -value
    if value == 3:
        pass
    return result + (data[limit] if value > 90 else 1)


@case
def early_returns(value: i32, limit: i32, data: Array[u16]) -> i32:
    if limit < 0:
        return 1
    if value < 50:
        if limit > 10:
            if value < 10:
                return limit
            value += data[value]
        elif value > 40:
            return data[value]
        else:
            return 3
        value += 1
    if limit == 60:
        return value
    if value > 80:
        return 9
    else:
        return value * 2


@case
def varying_while(value: i32, limit: i32, data: Array[u16]) -> i32:
    steps = 0
    while value > 1 and steps < limit:
        value = value // 2 if value % 2 == 0 else 3 * value + 1
        steps += 1
    return steps * 1000 + value


@case
def inner_loops(value: i32, limit: i32, data: Array[u16]) -> i32:
    total, last = 0, 0
    k = 77
    for i in range(3):
        last = total
        for j in range(limit, 0, -7):
            if value > j:
                total += data[j] + i
    for k in range(value % 5):
        total += k
        k += 1
    for n in range(value, value + 9, 4):
        total += data[n]
    return total + last + k


@case
def guarded_loads(value: i32, limit: i32, data: Array[u16]) -> i32:
    if value < 0:
        for i in range(data[2000000000]):
            value += i
        return data[1000000000 + limit] + data[value + 1000000000]
    return data[value] if value % 2 else value + 1


@spec
def widest(window: Window, other: Pair) -> Window:
    if window.span.low > other.low:
        return Window(offset(window.data, 1), span=other)
    return window


@case
def records(value: i32, limit: i32, data: Array[u16]) -> i32:
    pair = Pair(high=value, low=limit) if value > 30 else ORIGIN
    texels, span = widest(Window(data, Pair(value)), pair)
    low, high = span
    low, high = high, low
    return texels[low] + high * 1000


@case
def tables_and_pairs(value: i32, limit: i32, data: Array[u16]) -> i32:
    return SQUARES[value & 7] + SQUARES[2] + len(SQUARES) + (load_pair(data, value) ^ load_pair(offset(data, 1), 4))


@spec(inline=True)
def shade(value: i32, variant: Const[Variant], bias: i32 = 2) -> i32:
    has_shader = variant.shader is not None
    if has_shader and value > 5:
        value = variant.shader(value)
    if variant.mode in (Mode.PLAIN,):
        return value + bias
    return value * 2 if variant.doubles else "never checked"


@spec(inline=False)
def negate(double: i32) -> i32:
    return -double


PLAIN, FANCY = Variant(Mode.PLAIN), Variant(Mode.DOUBLE, negate)


@case
def variants(value: i32, limit: i32, data: Array[u16]) -> i32:
    return shade(value, PLAIN) + shade(value, bias=limit, variant=FANCY) + Mode.DOUBLE


@spec
def each_value(values: Array[i32], limit: i32, data: Array[u16], out: Array[i32], count: i32, body: Const[Callable]):
    for i in range(count):
        out[i] = body(values[i], limit, data)
    for x in lanes(0, count):
        out[count + x] = body(values[x], limit, data)


@spec
def exits(data: Array[u16], limit: i32) -> i32:
    total = 0
    for i in range(100):
        if data[i] % 3 == 0:
            continue
        if i > limit:
            break
        while True:
            total += data[i]
            if total % 4 == 0 or total > 9000:
                found = total
                break
            total += 1
            if total % 97 == 0:
                return -total
        total = found + 1
        limit -= 1
    for i in range(limit):
        limit -= 1
        total += i
    return total


@spec
def bump(cell: Array[i32]) -> i32:
    cell[0] += 1
    return cell[0]


@spec
def ordered(cell: Array[i32]) -> i32:
    cell[bump(cell)] = bump(cell) * 10 - cell[0]
    cell[bump(cell)] += bump(cell)
    first = second = min(cell[0], bump(cell)) + (bump(cell) if bump(cell) > 99 and bump(cell) > 0 else cell[0])
    return first * 100 + second + Pair(bump(cell), bump(cell)).high


@spec
def spans(small: Array[i8], pixels: Array[u16], flags: Array[bool], wide: Array[f32], start: i32, stop: i32) -> None:
    for x in lanes(start, stop):
        if small[x] % 5 == 0:
            continue
        pixels[x + 1] = pixels[x + 1] + small[x] * 100
        if flags[x]:
            wide[x] = wide[x] * 0.5
            small[x] = -small[x]
        flags[x] = small[x] > 0
        pixels[500 - x] = small[300 + (x * 7) % 64]


@spec
def edges(source: Array[u16], small: Array[u8], target: Array[u16], count: i32) -> None:
    for x in lanes(-3, count + 3):
        if 0 <= x < count:
            target[x] = source[x] + offset(source, count)[-1 - x] + small[x] + small[2 * count - 1 - x]
        if 0 < x < count:
            target[x] += load_pair(source, x - 1) >> 16


@record
class Point:
    x: f32
    tag: i16


@struct
class Node:
    visible: bool
    parent: i32
    position: Point
    weights: Array[u8]


@struct
class World:
    nodes: Array[Node]
    steps: Table[Callable[["World", Point, bool], Point]]


@spec
def move(world: World, point: Point, far: bool, distance: Const[float]) -> Point:
    return Point(point.x + (distance if far else 0), point.tag + world.nodes[0].parent)


@spec
def update(world: World, points: Array[Point], out: Array[i32], count: i32) -> None:
    for i in range(count):
        node = world.nodes[i]
        node.position = world.steps[i & 1](world, points[i], node.visible)
        node.position.tag += 40000
    for x in lanes(0, count):
        parent = world.nodes[world.nodes[x].parent]
        points[x] = parent.position
        out[x] = parent.weights[x] + world.nodes[x].position.tag


ENTRIES = {
    **{function.name: (function, {}) for function in (each_integer, each_float, exits, ordered, spans, edges, update)},
    **{body.name: (each_value, {"body": body}) for body in CASES},
    "near": (move, {"distance": 1.0}),
    "far": (move, {"distance": 8.0}),
}


@pytest.fixture(scope="module")
def kernels(build):
    return build(ENTRIES)


@pytest.fixture
def random():
    return np.random.default_rng(5)


def all_pairs(edges, others):
    a, b = np.meshgrid(edges, edges)
    return np.append(a, others).astype(others.dtype), np.append(b, others[::-1]).astype(others.dtype)


def test_integer_arithmetic(kernels, random):
    edges = [0, 1, -1, 2, -2, 7, -7, 31, 32, 33, 65535, LOWEST, LOWEST + 1, 2**31 - 1, wrap(0x80008000)]
    a, b = all_pairs(edges, (random.integers(LOWEST, 2**31, COUNT) >> random.integers(0, 31, COUNT)).astype(np.int32))
    out = np.zeros((2, a.size, 24), np.int64)
    kernels["each_integer"](a, b, out, a.size)
    expected = [integers_reference(*pair) for pair in zip(a.tolist(), b.tolist(), strict=True)]
    np.testing.assert_array_equal(out, [expected, expected])


def test_float_arithmetic(kernels, random):
    edges = [0.0, -0.0, 0.5, -0.5, 1, -3, 1e-42, 2**31, -(2**31), 2**31 - 128, -3e9, 1e19, np.inf, -np.inf, np.nan]
    a, b = all_pairs(edges, random.normal(0, 50, COUNT).astype(np.float32))
    out = np.zeros((2, a.size, 11), np.int64)
    kernels["each_float"](a, b, out, a.size)
    expected = [floats_reference(*pair) for pair in zip(a, b, strict=True)]
    np.testing.assert_array_equal(out, [expected, expected])


@pytest.mark.parametrize("body", CASES, ids=lambda body: body.name)
def test_construct_outside_and_inside_lanes(kernels, interpreted, random, body):
    values = np.append(random.integers(0, 100, COUNT), np.arange(100)).astype(np.int32)
    data = random.integers(0, 1000, 300, np.uint16)
    for limit in (0, 5, 60, 70):
        out = np.zeros((2, values.size), np.int32)
        kernels[body.name](values, limit, data, out, values.size)
        expected = [body(value, limit, data.tolist()) for value in values.tolist()]
        np.testing.assert_array_equal(out, [expected, expected])


def test_break_continue_and_return(kernels, interpreted, random):
    for limit in range(0, 120, 3):
        data = random.integers(0, 1000, 100, np.uint16)
        assert kernels["exits"](data, limit) == exits(data.tolist(), limit)


def test_order_of_evaluation(kernels, interpreted):
    cell, expected = np.zeros(12, np.int32), [0] * 12
    assert kernels["ordered"](cell) == ordered(expected)
    assert cell.tolist() == expected


@pytest.mark.parametrize(("start", "stop"), [(0, 0), (9, 3), (3, 4), (1, 17), (0, 32), (5, 200)])
def test_a_span_stores_only_its_own_elements(kernels, interpreted, random, start, stop):
    arrays = [
        random.integers(-100, 100, 512, np.int8),
        random.integers(0, 65536, 512, np.uint16),
        random.random(512) < 0.5,
        random.random(512, np.float32),
    ]
    arrays[0][16:64] = 1
    lists = [array.tolist() for array in arrays]
    kernels["spans"](*arrays, start, stop)
    spans(*lists, start, stop)
    for array, expected in zip(arrays, lists, strict=True):
        np.testing.assert_array_equal(array, np.array(expected).astype(array.dtype))


def fenced_page():
    """A page between two that fault when touched."""
    memory = np.frombuffer(mmap.mmap(-1, 3 * mmap.PAGESIZE), np.uint8).reshape(3, -1)
    for page in memory[::2]:
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(page.ctypes.data), ctypes.c_size_t(page.size), 0) == 0
    return memory[1]


@pytest.mark.skipif(not hasattr(mmap, "PROT_READ"), reason="needs mprotect")
@pytest.mark.parametrize("count", [1, 13, 29])
def test_inactive_lanes_touch_no_memory(kernels, count):
    for part in (slice(count), slice(-count, None)):
        source, small, target = (fenced_page().view(np.uint16)[part] for _ in range(3))
        source[:], small[:] = np.arange(count), 0x0101
        kernels["edges"](source, small.view(np.uint8), target, count)
        np.testing.assert_array_equal(target, count + 1 + np.arange(count))


def test_structs_and_tables(kernels, random):
    count = 37
    nodes, points, out = np.zeros(count, dtype_of(Node)), np.zeros(count, dtype_of(Point)), np.zeros(count, np.int32)
    weights = random.integers(0, 256, (count, count), np.uint8)
    nodes["visible"], nodes["parent"] = random.random(count) < 0.5, random.permutation(count)
    nodes["weights"] = [row.ctypes.data for row in weights]
    points["x"], points["tag"] = np.arange(count), -np.arange(count)
    steps = np.array([kernels["near"].address, kernels["far"].address], np.uintp)
    world = np.array([(nodes.ctypes.data, steps.ctypes.data)], dtype_of(World))
    moved = points["x"] + nodes["visible"] * np.resize([1, 8], count)
    tags = (points["tag"].astype(int) + nodes["parent"][0] + 40000).astype(np.int16)

    kernels["update"](world, points, out, count)

    np.testing.assert_array_equal(nodes["position"]["x"], moved)
    np.testing.assert_array_equal(nodes["position"]["tag"], tags)
    np.testing.assert_array_equal(points, nodes["position"][nodes["parent"]])
    np.testing.assert_array_equal(out, weights[nodes["parent"], np.arange(count)] + tags)
