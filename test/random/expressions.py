"""Random Java expressions. Each is a primary or in parentheses, and has exactly the type asked for."""
from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import forms
from source import optional
from themes import Theme

Item = TypeVar("Item")

LENGTH = 16  # Of the usual arrays, as in World.java.
MOST_CALL_COST = 600


@dataclass(frozen=True)
class Variable:
    name: str
    type: str
    assignable: bool = True
    bounds: tuple[int, int] | None = None  # A loop counter's usual least and greatest values.


@dataclass(frozen=True)
class Callee:
    name: str
    result: str
    parameters: list[str]
    cost: int
    kind: str  # "static", "handle", "recursive" or "virtual"


@dataclass(frozen=True)
class Scope:
    variables: tuple[Variable, ...] = ()
    repeats: int = 1  # How often one call of the method may come here.
    depth: int = 0  # How many more levels an expression may have.
    type: str = "int"  # Of the expression being made.
    nesting: int = 0
    jumps: tuple[str, ...] = ()  # The break and continue statements that are allowed.
    result: str | None = None  # The type that may be returned from here.
    in_expression: bool = False
    may_hold_statements: bool = True


class Expressions:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.scope = Scope()
        self.theme = Theme()
        self.callees: list[Callee] = []
        self.names = 0
        self.cost = 0  # Roughly, the operations in one call of the method so far.

    @contextmanager
    def within(self, **changes: Any) -> Iterator[None]:
        outer, self.scope = self.scope, replace(self.scope, **changes)
        yield
        self.scope = outer

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, items: Sequence[Item]) -> Item:
        return self.random.choice(items)

    def recent(self, items: Sequence[Item]) -> Item:
        """Pick one of the items, more likely one of the last."""
        return self.pick(items[-2:] if self.chance(0.5) else items)

    def any_type(self) -> str:
        if self.theme.types:
            return self.pick(self.theme.types)
        return self.pick(self.pick([["int"], ["int", "long"], ["long", "double", "float"], forms.PRIMITIVE,
                                    ["Node"], list(forms.SIMPLEST)]))

    def expand(self, form: str) -> str:
        def fill(found: re.Match[str]) -> str:
            name = self.scope.type if found[1] == "T" else found[1]
            return self.expression(name) if name in forms.SIMPLEST else str(getattr(self, name)())
        # The verifier refuses a loop among a constructor's arguments.
        with self.within(may_hold_statements=self.scope.may_hold_statements and "new " not in form):
            return re.sub(r"\$(\w+(\[\])?)", fill, form)

    def expression(self, kind: str, depth: int | None = None) -> str:
        depth = self.scope.depth if depth is None else depth
        self.cost += self.scope.repeats
        with self.within(type=kind, depth=depth - 1):
            if depth <= 0 or self.chance(0.25 if kind in forms.PRIMITIVE else 0.6):
                text = self.leaf()
            elif kind in forms.PRIMITIVE and not self.theme.heap_share and self.chance(0.06):
                text = f"({self.assignment(kind)})"
            else:
                choices = self.theme.expressions.get(kind, forms.EXPRESSIONS[kind])
                text = f"({self.expand(self.pick(choices))})"
                text = f"(({kind}) {text})" if kind in forms.NUMERIC else text
        return optional(text, forms.SIMPLEST[kind])

    def leaf(self) -> str:
        kind = self.scope.type
        names = [variable.name for variable in self.scope.variables if variable.type == kind]
        if self.chance(self.theme.heap_share):
            return self.place_in_heap(kind)
        if names and self.chance(0.65 if self.scope.depth > -2 else 0.95):
            return self.recent(names)
        if self.scope.depth < -3:
            return forms.SIMPLEST[kind]
        if kind in forms.PRIMITIVE:
            return self.literal() if self.chance(0.35) else self.place_in_heap(kind)
        return self.expand(self.pick(forms.SOURCES.get(kind, [f"{kind}.valueOf($int)"])))

    def place_in_heap(self, kind: str) -> str:
        if self.theme.places:
            return self.expand(self.pick(self.theme.places).replace("@", kind))
        if kind in ("int", "long", "double") and self.chance(0.04):
            return self.expand(self.pick([f"{kind}Volatile", f"$Node.{kind}Volatile"]))
        element = f"${kind}[][$index]"
        return self.expand(self.pick([f"{kind}Static", f"$Node.{kind}Field", f"$Node.{kind}Field", element]
                                     + [element] * 3 * (self.scope.repeats > 1)))

    def assignment(self, kind: str) -> str:
        names = [each.name for each in self.scope.variables if each.type == kind and each.assignable]
        if kind not in forms.PRIMITIVE:
            return f"{self.pick(names) if names else 'objectStatic'} = {self.expression(kind)}"
        with self.within(depth=min(self.scope.depth, 1)):
            place = self.pick(names) if names and self.chance(0.5) else self.place_in_heap(kind)
        changes = ["@ = $T"] * 4
        if kind in forms.NUMERIC:
            changes += ["@ += $T", "@ += $T", "@ -= $int", "@ *= $T", "@++", "--@", "@ += $double"]
        if kind in forms.INTEGRAL:
            changes += ["@ ^= $T", "@ |= $T", "@ >>>= $int", "@ <<= $shift", "@ /= $divisor"]
        with self.within(type=kind):
            return self.expand(self.pick(changes)).replace("@", place, 1)

    def invocation(self, callee: Callee) -> str:
        self.cost += callee.cost * self.scope.repeats
        with self.within(depth=min(self.scope.depth, 1)):
            arguments = ", ".join(map(self.expression, callee.parameters))
            if callee.kind == "virtual":
                receiver = self.expand(self.pick(["$Base", "$Base", "((Face) $Base)"]))
                return f"{receiver}.{callee.name}({arguments})"
            if callee.kind == "recursive":
                return f"{callee.name}({self.expand('$int & 3')}, {arguments})"
        if callee.kind == "handle" and self.chance(0.7):
            invoker = self.pick(["invokeExact", "invoke"])
            return f"(({callee.result}) {callee.name}Handle.{invoker}({arguments}))"
        return f"{callee.name}({arguments})"

    def affordable_callees(self) -> list[Callee]:
        return [callee for callee in self.callees if callee.cost * self.scope.repeats <= MOST_CALL_COST]

    # The rest are what forms name with a dollar sign.

    def literal(self) -> str:
        kind = self.scope.type
        if kind == "boolean":
            return self.pick(["true", "false"])
        if kind in ("float", "double"):
            special = f"{kind.capitalize()}.{self.pick(forms.SPECIAL_REALS)}"
            return special if self.chance(0.1) else f"({self.pick(forms.REALS)}{kind[0]})"
        if kind == "long":
            value = self.pick(forms.LONGS) if self.chance(0.8) else self.random.randrange(-2**63, 2**63)
            return f"({value}L)"
        value = self.pick(forms.INTS) if self.chance(0.8) else self.random.randrange(-2**31, 2**31)
        return f"({value})" if kind == "int" else f"(({kind}) {value})"

    def call(self) -> str:
        callees = [callee for callee in self.affordable_callees() if callee.result == self.scope.type]
        return self.invocation(self.pick(callees)) if callees else self.leaf()

    def late(self) -> str:
        return optional(f"(late >> {self.random.randrange(16)} & 1)", "0")

    def tame(self) -> str:
        return f"(1 - {self.late()})"

    def cold(self) -> str:
        return optional(f"((late & {1 << self.random.randrange(16)}) != 0)", "false")

    def member(self) -> str:
        usual = self.pick(["0", "1", "(age & 1)", "(age & 3)", "(age & 3)"])
        return f"{usual} + 4 * {self.late()}" if self.chance(0.2) else usual

    def row(self) -> str:
        return self.pick(["0", "1", "age >> 3 & 1"])

    def index(self) -> str:
        counters = [variable for variable in self.scope.variables if variable.bounds]
        if counters and self.chance(0.85):
            text = self.affine_index(self.recent(counters))
        else:
            with self.within(depth=min(self.scope.depth, 1)):
                text = self.expand(self.pick(
                    ["$int & 15", "$int >>> 28", "($int & 7) + 8", "($int >>> 1) % 16", "$int % 8 + 7",
                     "$char >> 12", "($byte >> 4) + 8", "Math.min(Math.max($int, 0), 15)",
                     "0", "1", "7", "15", "15"]))
        surprise = self.pick(["+ $late", "- $late", "+ $late * Integer.MAX_VALUE", "^ $late << 4"])
        return f"(({text}) {self.expand(surprise)})" if self.chance(0.12) else f"({text})"

    def affine_index(self, counter: Variable) -> str:
        """A linear function of the counter that reaches, or all but reaches, an end of a usual array."""
        assert counter.bounds
        least, greatest = counter.bounds
        scales = [scale for scale in (1, 1, 1, -1, 2, 3, -2) if abs(scale) * (greatest - least) < LENGTH]
        if not scales:
            return f"(int) {counter.name} & 15"
        scale = self.pick(scales)
        ends = scale * least, scale * greatest
        offsets = range(-min(ends), LENGTH - max(ends))
        offset = self.pick([*offsets[:2], *offsets[-2:]])
        term = counter.name if scale == 1 else f"{scale} * {counter.name}"
        if counter.type == "long":
            return f"(int) ({term} + {(offset + 2**63) % 2**64 - 2**63}L)"
        return f"{term} + {(offset + 2**31) % 2**32 - 2**31}" if offset else term

    def divisor(self) -> str:
        if self.chance(0.5):
            value = self.pick([value for value in (forms.LONGS if self.scope.type == "long" else forms.INTS)
                               if value])
            return f"({value}L)" if self.scope.type == "long" else f"({value})"
        return self.expand(self.pick(["($T | 1)", "($T | 1)", "(($int & 3) + 1 - $late)", "(1 - 2 * $late)"]))

    def shift(self) -> int:
        return self.pick([0, 1, 2, 3, 8, 16, 24, 31, 32, 33, 48, 63, 64, -1])

    def small(self) -> int:
        return self.pick([0, 0, 1, -1, 3, 7, 15, 100])

    def relation(self) -> str:
        return self.pick(["<", "<=", ">", ">=", "==", "!="])

    def array(self) -> str:
        return self.expression(self.pick(forms.ARRAYS))

    def lazy(self) -> str:
        return f"{self.cold()} ? Lazy{self.random.randrange(2)}.value++ : intStatic"

    def fresh(self) -> int:
        self.names += 1
        return self.names

    def same(self) -> int:
        return self.names
