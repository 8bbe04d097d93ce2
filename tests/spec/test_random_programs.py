"""Seeded random programs, in which uniform and varying control flow nest, must compute what Python does."""

import random

import numpy as np
import pytest

PROGRAMS = 8
VARIABLES = ("value", "limit", "a", "b")
DRIVER = """
@spec
def run(values: Array[i32], limit: i32, data: Array[u8], out: Array[i32], count: i32, body: Const[object]) -> None:
    for i in range(count):
        out[i] = body(values[i], limit, data, out, 2 * count + i)
    for x in lanes(0, count):
        out[count + x] = body(values[x], limit, data, out, 3 * count + x)
"""


class Writer(random.Random):
    """Writes specs whose numbers stay too small to wrap."""

    def number(self, depth=2):
        if depth == 0:
            return self.choice([*VARIABLES, "limit", "slot % 7", str(self.randrange(40))])
        first, second = self.number(depth - 1), self.number(self.randrange(depth))
        forms = [f"({first} {self.choice('+-^&')} {second})", f"data[{first} & 63]", f"min({first}, {second})", first]
        return self.choice([*forms, f"({first} if {self.test(depth - 1)} else {second})"])

    def test(self, depth=1):
        simple = f"{self.number(depth)} {self.choice(['<', '>', '!='])} {self.choice(VARIABLES)}"
        return f"({simple} {self.choice(['and', 'or not'])} {self.test(0)})" if self.random() < 0.2 else simple

    def statement(self, depth, in_loop, callees):
        def block(looping=in_loop):
            statements = (self.statement(depth - 1, looping, callees) for _ in range(self.randint(1, 3)))
            return [f"    {line}" for lines in statements for line in lines]

        target = self.choice(VARIABLES[1:])
        match self.choice(["assign", "store", "return", "call"] + ["if", "else", "else", "for", "while"] * (depth > 0)):
            case "if":
                return [f"if {self.test()}:", *block()]
            case "else":
                return [f"if {self.test()}:", *block(), "else:", *block()]
            case "for":
                return [f"for {self.choice([target, 'i'])} in range({self.number(1)} & 3):", *block(True)]
            case "while":
                left = f"left_{depth}"
                head = [f"{left} = {self.number(1)} & 3", f"while {left} > 0 and {self.test(0)}:"]
                return [*head, f"    {left} -= 1", *block(True)]
            case "store":
                return [f"out[slot] += {self.number()}"]
            case "return" if not in_loop and depth < 3:
                return [f"return {self.number()}"]
            case "call" if callees:
                return [f"{target} = {self.choice(callees)}({self.number(1)}, limit, data, out, slot) & 63"]
        return [f"{target} = {self.number()} & 63"]

    def function(self, name, depth, callees):
        lines = ["a, b = 1, limit", *(line for _ in range(3) for line in self.statement(depth, False, callees))]
        head = f"@spec\ndef {name}(value: i32, limit: i32, data: Array[u8], out: Array[i32], slot: i32) -> i32:"
        return "\n    ".join([head, *lines, "return a + 64 * b + limit\n"])


@pytest.mark.usefixtures("interpreted")
def test_random_programs(build, module_from):
    names, source = [f"program_{seed}" for seed in range(PROGRAMS)], DRIVER
    for name in names:
        writer = Writer(name)
        source += writer.function(f"{name}_helper", 1, []) + writer.function(name, 3, [f"{name}_helper"])
    module = module_from(source)
    kernels = build({name: (module.run, {"body": getattr(module, name)}) for name in names})
    generator, count = np.random.default_rng(1), 41
    values, data = generator.integers(0, 64, count, np.int32), generator.integers(0, 64, 64, np.uint8)
    for name in names:
        for limit in (0, 9, 30, 63):
            out, expected = np.zeros(4 * count, np.int32), [0] * 4 * count
            kernels[name](values, limit, data, out, count)
            module.run(values.tolist(), limit, data.tolist(), expected, count, getattr(module, name))
            assert out.tolist() == expected, getattr(module, name).source
