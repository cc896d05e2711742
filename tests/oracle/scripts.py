"""Random NumPy scripts with functions, branches, loops and updates. Python gives their values."""

import json
import random

import numpy as np

MODULUS = 97  # keeps every integer far from overflow
PRELUDE = """\
import numpy as np
import math
a = np.arange(24).reshape(4, 6) * 7 % 11
b = np.arange(24).reshape(4, 6) % 5
u = np.arange(6) * 3
v = np.ones(6, dtype=np.int64)
m, n, t = 3, -8, 0.75
p, q = [1, 2, 3], [4]
d = {"k": 1, "w": np.arange(6)}
s = "ab"
"""
MATRICES, VECTORS, INTEGERS, LISTS = "ab", "uv", "mn", "pq"
NAMES = [*MATRICES, *VECTORS, *INTEGERS, *LISTS, "t", "d", "s"]
ROUNDS = (0, 1, 2, 3, 5, 40)  # the last is enough for small steps to be computed at once


class Script:
    """Each name keeps its kind and shape. Without `shares`, no two names get one object."""

    def __init__(self, seed, shares):
        self.random = random.Random(seed)
        self.shares = shares
        self.functions = {"integer": [], "vector": [], "update": []}
        self.counters = []
        self.loops = 0
        self.lines = []
        for number in range(self.random.randint(0, 3)):
            self.define(f"f{number}")
        self.block(0, self.random.randint(3, 9))
        shown = self.random.sample(NAMES, 3) if shares else NAMES
        self.result = "{" + ", ".join(f'"{name}": {name}' for name in shown) + "}"
        self.body = PRELUDE + "\n".join(self.lines) + "\n"

    def pick(self, *choices):
        """A choice may be a function, so that only the chosen one is made."""
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def position(self, length):
        return self.pick(
            str(self.random.randrange(-length, length)), f"{self.integer(0)} % {length}"
        )

    def integer(self, depth=2):
        if depth == 0:
            return self.pick(*INTEGERS, *self.counters, str(self.random.randint(0, 9)), 'd["k"]')
        x, y = self.integer(depth - 1), self.integer(depth - 1)
        calls = [f"{name}({x}, y={y})" for name in self.functions["integer"]]
        return self.pick(
            x,
            *calls,
            f"({x} {self.pick('+', '-', '*', '&', '|')} {y}) % {MODULUS}",
            f"({x} // ({y} % 5 + 1))",
            f"{self.pick('min', 'max')}({x}, {y})",
            f"({x} or {y})",
            f"(({x} > {y}) + ({x} != 2))",
            f"len({self.pick(*LISTS, 's', 'd')})",
            f"sum(k * {x} for k in {self.pick(*LISTS)} if k % 2) % {MODULUS}",
            f"(lambda k, j=2: k - j * {y})({x}) % {MODULUS}",
            lambda: f"({x} if {self.condition()} else {y})",
            lambda: f"int({self.pick(*MATRICES)}[{self.position(4)}, {self.position(6)}])",
            lambda: f"int({self.vector(0)}.{self.pick('sum', 'max', 'argmin')}()) % {MODULUS}",
        )

    def view(self):
        matrix = self.pick(*MATRICES)
        return self.pick(
            *VECTORS,
            'd["w"]',
            f"{self.pick(*VECTORS)}[::-1]",
            f"{matrix}[{self.position(4)}]",
            f"{matrix}.reshape(6, 4)[:, {self.position(4)}]",
            f"{matrix}.T[:, {self.position(4)}]",
            f"{matrix}[1:3, ::2].copy().ravel()",
            f"np.asarray({self.pick(*VECTORS)})",
        )

    def vector(self, depth=2):
        if depth == 0:
            return self.view()
        x, y, k = self.vector(depth - 1), self.vector(depth - 1), self.integer(1)
        calls = [f"{name}({x}, {k})" for name in self.functions["vector"]]
        return self.pick(
            *calls,
            f"(({x} {self.pick('+', '-', '*')} {self.pick(y, k)}) % {MODULUS})",
            f"np.where({x} > {k}, {y}, {x})",
            f"np.roll({x}, {k})",
            f"np.sort({x})",
            f"{x}[{y} % 6]",
            f"(np.cumsum({x}) % {MODULUS})",
            f"({self.pick(*MATRICES)}.sum(axis=0) % {MODULUS})",
            f"np.array([z * {k} % 7 for z in {x}])",
        )

    def condition(self):
        x, y = self.integer(0), self.integer(0)
        return self.pick(
            f"{x} {self.pick('<', '<=', '==', '!=')} {y}",
            f"0 < {x} < {y} or not {y} % 2",
            f"{y} and {x} % {y} == 1",
            f"{x} in {self.pick(*LISTS)}",
            f"{self.view()}[{self.position(6)}] > {x}",
            f"({self.view()} > {x}).any()",
            f'"k{{}}".format({x} % 3) in d',
            "t > 1",
        )

    def update(self):
        matrix, vector, k = self.pick(*MATRICES), self.pick(*VECTORS), self.integer(1)
        sign = self.pick("=", "=", "+=", "-=", "^=")
        row = self.pick(self.vector(1), k)
        return self.pick(
            f"{vector}[{self.position(6)}] {sign} {k}",
            f"{vector}[{self.pick('1:4', '::2', '::-1', ':', '7:')}] {sign} {k}",
            f"{vector}[1:] = {vector}[:-1]",
            f"{vector}[{self.view()} > {k}] {sign} {self.integer(0)}",
            f"{vector}[{self.view()} % 6] {sign} {row}",
            f"{vector} {self.pick('+=', '-=', '|=')} {row}",
            f"np.add.at({vector}, {self.vector(1)} % 6, {k})",
            f"{matrix}[{self.position(4)}] {sign} {row}",
            f"{matrix}[{self.position(4)}][{self.position(6)}] {sign} {k}",
            f"{matrix}[1:-1, 1:-1] = ({matrix}[:-2, 1:-1] + {matrix}[2:, 2:]) % {MODULUS}",
            f"{matrix}[:, {self.position(6)}] {sign} {k}",
            f"{matrix}[[0, 2]] = {matrix}[[2, 0]]",
            f"{matrix}[{matrix}[:, 0] > {k}] = {row}",
            f'd["w"][{self.position(6)}] {sign} {k}',
        )

    def edit(self):
        items, k = self.pick(*LISTS), self.integer(1)
        return self.pick(
            f"{items}.append({k})",
            f"{items}[-1] = {k}",
            f"{items}[0] += {k} % 3",
            f"{items}.insert(1, {k})",
            f"{items} += [{k}] * 2",
            f"{items} = sorted({items} + [{k}], key=lambda z: -z % 7)[:5]",
            f"{items}[1:] = [z + j for j, z in enumerate({items}[:3])]",
            f"if len({items}) > 1: m = {items}.pop() % {MODULUS}",
            f'd["k"] = {k}',
            f'd[f"k{{m % 3}}"] = d.get("k1", 0) + {k} % 3',
            f's = (s + str({k}) + f"{{t:.2f}}{{n:+04d}}")[-9:].replace("0", "")',
        )

    def binding(self):
        copy = "" if self.shares and self.random.random() < 0.7 else ".copy()"
        return self.pick(
            f"{self.pick(*INTEGERS)} = {self.integer()}",
            f"m, n = n, {self.integer(1)}",
            f"m, *_, n = {self.pick(*LISTS)}[:2] + [{self.integer(1)}]",
            f"t = math.sqrt(abs(t * {self.integer(1)})) / 3 + 0.1",
            f"{self.pick(*VECTORS)} = {self.vector()}",
            f"{self.pick(*VECTORS)} = {self.view()}{copy}",
            f"{self.pick(*MATRICES)} = {self.pick('a', 'b', 'a[::-1]', 'b[:, ::-1]')}{copy}",
            f"{self.pick(*MATRICES)} = (a + b * {self.vector(1)}) % {MODULUS}",
            f"{self.pick(*LISTS)} = {self.pick(*LISTS)}{copy}",
            f'd["w"] = {self.view()}{copy}',
            "u, v = v, u",
        )

    def define(self, name):
        kind = self.pick(*self.functions)
        if kind == "integer":
            ending = f"{name}(x // 2, y + 1)" if self.random.random() < 0.5 else self.integer(1)
            body = ["(x, y=1):", "if x <= 0: return y", f"return (x + {ending}) % {MODULUS}"]
        elif kind == "vector":
            body = ["(x, k):", "x = x.copy()", "for j in range(k % 3): x[j] += k", "return x % 50"]
        else:
            body = ["(x, k):", "x[k % 6] = k", "return x"]
        self.lines += [f"def {name}{body[0]}", *[f"    {line}" for line in body[1:]]]
        self.functions[kind].append(name)

    def nest(self, depth, header, first=None):
        self.lines.append("    " * depth + header)
        self.lines += ["    " * (depth + 1) + first] if first else []
        self.block(depth + 1, self.random.randint(1, 3))

    def loop(self, depth):
        counter, rounds = f"i{depth}", self.pick(*ROUNDS[: None if self.loops == 0 else -1])
        self.counters.append(counter)
        self.loops += 1
        if self.random.random() < 0.3:
            self.lines.append("    " * depth + f"{counter} = 0")
            self.nest(depth, f"while {counter} < {rounds}:", f"{counter} += 1")
        else:
            items = self.pick(f"range({rounds})", f"reversed(range({rounds}))", "tuple(p[:3])")
            self.nest(depth, f"for {counter} in {items}:")
        self.loops -= 1
        self.counters.pop()

    def statement(self, depth):
        lot = self.random.random()
        if depth < 3 and lot < 0.17:
            return self.loop(depth)
        if depth < 3 and lot < 0.3:
            self.nest(depth, f"if {self.condition()}:")
            if self.random.random() < 0.5:
                self.nest(depth, self.pick("else:", f"elif {self.condition()}:"))
            return None
        choices = [self.update, self.update, self.edit, self.binding, self.binding]
        choices += [f"if {self.condition()}: {self.pick('break', 'continue')}"] * (self.loops > 0)
        for name in self.functions["update"]:
            target = self.pick(*VECTORS) if self.shares else "u"
            choices.append(f"{target} = {name}(u, {self.integer(1)})")
        line = self.pick(*choices)
        if line[0] in "abuv" or line.startswith('d["w"]['):
            name = 'd["w"]' if line[0] == "d" else line[0]
            line += f"; {name} %= {MODULUS}" * (self.loops > 0 and "," not in line[:2])
        return self.lines.append("    " * depth + line)

    def block(self, depth, count):
        for _ in range(count):
            self.statement(depth)

    def text(self):
        return self.body + self.result

    def value(self):
        """As JSON gives it back."""
        names = {}
        exec(self.body, names)
        return json.loads(json.dumps(eval(self.result, names), default=np.ndarray.tolist))
