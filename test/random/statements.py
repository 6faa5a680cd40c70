"""Random Java statements. Every loop ends, and javac finds no statement unreachable."""
from __future__ import annotations

from dataclasses import replace

import forms
from expressions import LENGTH, Expressions, Variable
from source import declaration, optional
from themes import Theme, buffer_reads, elementwise

MOST_REPEATS = 130
MOST_NESTING = 4
EXCEPTIONS = ["RuntimeException", "Throwable", "NullPointerException", "IndexOutOfBoundsException", "Failure",
              "ArithmeticException | ClassCastException", "ArrayStoreException | NegativeArraySizeException"]


def summed(text: str, kind: str) -> str:
    """The statement that adds an expression's value to the method's checksum."""
    value = (f"{text} ? 1 : 0" if kind == "boolean" else f"bits({text})" if kind in ("float", "double")
             else text if kind in forms.INTEGRAL else f"digest({text})")
    return f"sum = sum * 31 + ({value});\n"


class Statements(Expressions):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.statements_left = 0
        self.kinds: list[str] = []

    def choose_style(self) -> None:
        """Favour a few kinds of statement, so that methods differ from each other as real ones do."""
        kinds = ["change", "observe", "simple", "define", "invoke", "leave", "branch", "loop", "loop",
                 "switch", "attempt", "lock", "rotate", "short_lived", "labelled"]
        kinds += ["change"] * 5 + ["observe"] * 2 + ["sweep"] + self.random.sample(kinds, 3) * 5
        self.kinds = self.theme.statements or kinds

    def add_variable(self, variable: Variable) -> None:
        self.scope = replace(self.scope, variables=(*self.scope.variables, variable))

    def block(self, *variables: Variable, most: int = 4, **changes: object) -> str:
        with self.within(variables=self.scope.variables + variables, nesting=self.scope.nesting + 1,
                         **changes):
            return "".join(self.statement() for _ in range(self.random.randint(1, most)))

    def statement(self) -> str:
        self.statements_left -= 1
        self.scope = replace(self.scope, depth=self.pick([1, 1, 2, 2, 3]))
        is_full = self.statements_left <= 0 or self.scope.nesting >= MOST_NESTING
        kind = self.pick(["change", "change", "observe", "leave"] if is_full else self.kinds)
        if kind == "define":
            return self.define(self.any_type())
        with self.within():
            return optional(getattr(self, kind)())

    def define(self, kind: str, value: str | None = None, assignable: bool = True) -> str:
        value = value or self.expression(kind)
        name = f"{kind[0].lower()}{self.fresh()}"
        self.add_variable(Variable(name, kind, assignable))
        return declaration(f"{kind} {name} = {value};\n", name)

    def change(self) -> str:
        return f"{self.assignment(self.any_type())};\n"

    def observe(self) -> str:
        kind = self.any_type()
        if kind not in forms.PRIMITIVE and (self.scope.repeats > 1 or self.theme.types):
            kind = "int"
        return summed(self.expression(kind), kind)

    def simple(self) -> str:
        with self.within(depth=1):
            form = self.pick(forms.STATEMENTS if self.scope.repeats < LENGTH else forms.STATEMENTS[:16])
            return f"{self.expand(form)};\n"

    def link(self) -> str:
        return self.expand(self.pick(["$Node.next = $Node;\n", "$Node.any = $Integer;\n",
                                      "if ($cold) escape($Node);\n", "if ($cold) nodeStatic = $Node;\n"]))

    def invoke(self) -> str:
        callees = self.affordable_callees()
        if not callees:
            return self.change()
        callee = self.pick(callees)
        return summed(self.invocation(callee), callee.result)

    def rotate(self) -> str:
        """Pass values round several variables, which makes cycles among a loop's moves."""
        kind = self.any_type()
        names = [each.name for each in self.scope.variables if each.type == kind and each.assignable]
        if len(names) < 2:
            return self.change()
        names = self.random.sample(names, self.random.randint(2, min(len(names), 5)))
        spare = f"t{self.fresh()}"
        moves = "".join(f"{to} = {origin};\n" for to, origin in zip(names, [*names[1:], spare]))
        return f"{{\n{kind} {spare} = {names[0]};\n{moves}}}\n"

    def short_lived(self) -> str:
        first = self.define("Node", self.expand("new Node($int)"))
        name = self.scope.variables[-1].name
        second = self.define("Node", self.expand(f"new Node($int, $long, {name})"))
        rest = self.block() + optional(self.expand(self.pick(["if ($cold) escape($Node);\n",
                                                              "sum += $Node.value();\n"])))
        return f"{{\n{first}{second}{rest}{optional(summed(f'{name}.intField', 'int'))}}}\n"

    def returned(self) -> str:
        kind = self.scope.result
        assert kind
        value = self.expression(kind)
        return f"return (({kind}) (sum + {value}));\n" if kind in forms.INTEGRAL else (
            f"{optional('longStatic ^= sum;')}\nreturn {value};\n")

    def leave(self) -> str:
        condition = self.expand(self.pick(["$cold", "($int & 7) == 3", "$boolean && $boolean"]))
        if self.scope.jumps and self.chance(0.85):
            return f"if ({condition}) {self.recent(self.scope.jumps)};\n"
        if self.scope.result:
            return f"if ({self.expand('$cold || ($int & 31) == 9')}) {{\n{self.returned()}}}\n"
        return self.change()

    def branch(self) -> str:
        text = f"if ({self.expand(self.pick(['$boolean', '$boolean', '$cold']))}) {{\n{self.block()}}}"
        return text + (f" else {{\n{self.block()}}}\n" if self.chance(0.5) else "\n")

    def labelled(self) -> str:
        label = f"block{self.fresh()}"
        return f"{label}: {{\n{self.block(jumps=(*self.scope.jumps, f'break {label}'))}}}\n"

    def counted_header(self, name: str) -> tuple[str, Variable, int]:
        """Return the head of a loop, its counter and its usual number of turns."""
        kind = self.pick(["int"] * 5 + ["long"])
        turns = self.pick([turns for turns in (1, 2, 3, 4, 5, 8, 15, 16, 16, 40)
                           if turns * self.scope.repeats <= MOST_REPEATS])
        step = self.pick([1, 1, 1, 1, 2, 3, 4])
        top = 2**31 if kind == "int" else self.pick([2**31, 2**63])
        span = (turns - 1) * step
        least = self.pick([0, 0, 0, 0, 1, -3, top - 1 - step - span, -top + step])
        suffix = "L" if kind == "long" else ""
        rising = self.chance(0.7)
        start, end = (least, least + span) if rising else (least + span, least)
        sign, order = ("+", "<") if rising else ("-", ">")
        inclusive = self.chance(0.3)
        limit = f"{end if inclusive else end + (1 if rising else -1)}{suffix}"
        with self.within(depth=0):
            back = "-" if rising else "+"
            first = self.expand(self.pick(["@"] * 5 + [f"@ {back} $late", f"@ {sign} ($int & 1)"]))
            last = self.expand(self.pick(["@", "@", f"@ {sign} $late", f"@ {sign} $late",
                                          f"@ {back} ($int & 1)"]))
        test = f"{name} {order}{'=' if inclusive else ''} {last.replace('@', limit)}"
        if step == 1 and not inclusive and first == last == "@" and self.chance(0.4):
            test = f"{name} != {limit}"
        first = first.replace("@", f"{start}{suffix}")
        header = f"for ({kind} {name} = {first}; {test}; {name} {sign}= {step}) {{\n"
        if abs(least) > LENGTH:  # The counter may wrap round, and then only this ends the loop.
            header += f"if (++{name}Turns > {turns + 3}) break;\n"
        return header, Variable(name, kind, False, (least, least + span)), turns

    def loop(self) -> str:
        number = self.fresh()
        name, label, before, end = f"k{number}", f"loop{number}", "", "}\n"
        shape = self.pick(["counted"] * 5 + ["length", "between"] * 2
                          + ["downward", "each", "do", "chain", "triangle"])
        outer = [each.name for each in self.scope.variables if each.bounds == (0, LENGTH - 1)
                 and each.type == "int"]
        counter, turns = Variable(name, "int", False, (0, LENGTH - 1)), LENGTH
        if shape == "triangle" and outer and self.scope.repeats <= LENGTH:
            bounds = self.pick([f"0; {name} <= {outer[-1]}", f"{outer[-1]} + 1; {name} < LENGTH"])
            header = f"for (int {name} = {bounds}; {name}++) {{\n"
        elif shape in ("counted", "triangle") or self.scope.repeats * LENGTH > MOST_REPEATS:
            header, counter, turns = self.counted_header(name) if self.scope.repeats <= MOST_REPEATS else (
                f"for (int {name} = 0; {name} < 1; {name}++) {{\n", counter, 1)
        elif shape == "between":
            before = self.expand(f"int {name}From = ($int & 7) - $late, {name}To = ($int & 15) + $late;\n")
            step = self.pick([1, 1, 1, 2, 3])
            header = "for (int {0} = {0}{1}; {0} {2} {0}{3}; {0} {4}= {5}) {{\n".format(name, *self.pick([
                ("From", "<", "To", "+"), ("From", "<=", "To", "+"), ("To", ">", "From", "-"),
                ("To", ">=", "From", "-")]), step)
        elif shape == "do":
            before, header = f"int {name} = 0;\n", "do {\n"
            end = self.expand(f"}} while (++{name} < LENGTH + $late && ($int & 15) != 3);\n")
        elif shape == "chain":
            counter, turns = Variable(name, "Node", False), 4
            header = self.expand(f"for (Node {name} = $Node; ++{name}Turns < 4; {name} = {name}.next) {{\n")
        else:
            kind = self.pick(["int[]", *forms.ARRAYS])
            before = self.define(kind, assignable=False)
            array = self.scope.variables[-1].name
            header = {"length": f"for (int {name} = 0; {name} < {array}.length; {name}++) {{\n",
                      "downward": f"for (int {name} = {array}.length; --{name} >= 0;) {{\n",
                      "each": f"for ({kind[:-2]} {name} : {array}) {{\n"}[shape]
            if shape == "each":
                counter = Variable(name, kind[:-2])
            elif kind != "Node[]":
                header += optional(self.expand(f"{array}[{name}] = ${kind[:-2]};\n"))
        if f"{name}Turns" in header:
            before = f"int {name}Turns = 0;\n"
        body = self.block(counter, repeats=self.scope.repeats * turns,
                          jumps=(*self.scope.jumps, f"break {label}", f"continue {label}"))
        return f"{{\n{before}{label}: {header}{body}{end}}}\n"

    def sweep(self) -> str:
        """A small loop along a row, which now and then is long enough to need polls."""
        if self.scope.repeats > 1:
            return self.change()
        name, step = f"k{self.fresh()}", self.pick([1, 1, 2, 3])
        with self.within(depth=1):
            end = self.expand("(age % 64 == 9 ? ROW.length - 2 + $late * 2 : 4 + ($int & 15))")
        header = self.pick([f"{name} = 2; {name} < {name}End; {name} += {step}",
                            f"{name} = {name}End; {name} >= 2; {name} -= {step}"])
        with self.within(variables=(*self.scope.variables, Variable(name, "int", False)), depth=1,
                         repeats=MOST_REPEATS):
            store = self.expand(f"ROW[{name}] = ROW[{name} + {self.pick([-2, -1, -1, 0, 1])}] + $int;\n")
            body = optional(store) + optional(self.change())
        return f"{{\nint {name}End = {end};\nfor (int {header}) {{\n{body}}}\n}}\n"

    def elementwise(self) -> str:
        """A loop without branches over rows that may be the same one, at offsets that may overlap."""
        name, kind = f"k{self.fresh()}", self.pick(["int", "int", *forms.NUMERIC])
        text = "".join(declaration(self.expand(f"{each}[] {name}{each}{row} = {each}Rows[$row];\n"),
                                   f"{name}{each}{row}") for each in forms.NUMERIC for row in "AB")
        with self.within(depth=0):
            text += self.expand(f"int {name}From = 1 + ($int & 3), {name}Shift = age & 7;\n"
                                f"int {name}To = (age * 7 & 63) + 8 + 30 * $late;\n")
        offsets = [""] * self.pick([2, 12]) + [" + 1", " - 1", " + 4", " + 8", f" + {name}Shift"]
        places = [f"{name}@{row}[{name}{offset}]" for row in "AB" for offset in offsets]
        reads = buffer_reads(name) * self.pick([0, 0, 1])
        operations = {each: elementwise(each) + reads for each in forms.NUMERIC}
        outer, self.theme = self.theme, Theme([kind], [], operations, places, 0.7)
        totals = [each.name for each in self.scope.variables if each.type == kind and each.assignable]
        totals.append(f"{kind}Static")
        reductions = ["@ += $T", f"@ = ({kind}) (@ * 31 + $T)", "@ -= $T", f"@ = ({kind}) Math.max(@, $T)",
                      "@ ^= $T"]
        body = ""
        counters = [each for each in self.scope.variables if each.type in forms.INTEGRAL and each.assignable]
        if counters and self.chance(0.3):
            body += optional(f"{self.pick(counters).name} += {self.pick(forms.LONGS)}L;\n")
        with self.within(variables=(*self.scope.variables, Variable(name, "int", False)), type=kind,
                         depth=self.pick([1, 2, 2, 3])):
            for _ in range(self.pick([1, 1, 2, 3])):
                form = f"{self.place_in_heap(kind)} = $T"
                if self.chance(0.7 if reads else 0.3):
                    form = self.pick(reductions[:5 if kind in forms.INTEGRAL else 4])
                    form = form.replace("@", self.pick(totals))
                body += optional(self.expand(f"{form};\n"))
        self.theme = outer
        self.statements_left -= 3
        header = self.pick(["@From; @ < @To; @++", "@From; @ <= @To; @++", "@To; @ > @From; @--",
                            "@To; @ >= @From; @--", "@From; @ <= @To; @ += 2", "@To; @ > @From; @ -= 2"]
                           ).replace("@", name)
        return f"{{\n{text}for (int {name} = {header}) {{\n{body}}}\n}}\n"

    def switch(self) -> str:
        first = self.pick([0, 0, -3, 2**31 - 8, -2**31])
        selector, labels = self.pick([
            (f"($int & 7) + 8 * $late + {first}", [str(first + offset) for offset in range(8)]),
            (f"($int & 1) + 2 * $late + {first}", [str(first + offset) for offset in range(5)]),
            ("$int", [str(value) for value in forms.INTS]),
            ("$String", ['"warp"', '"weft"', '"Aa"', '"BB"', '""']),
            ("COLOURS[$int & 3]", ["RED", "GREEN", "BLUE", "GREY"])])
        text = f"switch ({self.expand(selector)}) {{\n"
        cases = [f"case {label}"
                 for label in self.random.sample(labels, self.random.randint(2, min(len(labels), 7)))]
        cases.insert(self.random.randint(0, len(cases)), "default")
        for case in cases:
            text += optional(f"{case}: {{\n{self.block(most=1)}" + self.pick(["break;\n}\n"] * 3 + ["}\n"]))
        return text + "}\n"

    def attempt(self) -> str:
        # javac empties the operand stack around a handler inside an expression, and not always correctly.
        if self.scope.in_expression:
            return self.change()
        text = f"try {{\n{self.block()}}}"
        has_finally = self.chance(0.3)
        if not has_finally or self.chance(0.5):
            name = f"e{self.fresh()}"
            kinds = self.pick(EXCEPTIONS[:2] if self.chance(0.5) else EXCEPTIONS)
            handler = optional(f"sum += caught({name});\n" if self.chance(0.7) else "") + self.block(most=2)
            again = optional(f"if ({self.cold()}) throw {name};\n") if self.chance(0.2) else ""
            text += f" catch ({kinds} {name}) {{\n{handler}{again}}}"
        if has_finally:
            with self.within(nesting=MOST_NESTING):
                text += f" finally {{\n{self.block(most=2)}}}"
        return text + "\n"

    def lock(self) -> str:
        if self.scope.in_expression:
            return self.change()
        monitor = self.expand(self.pick(["$Node", "$Node", "$Node", "new Object()", "World.class", "$array"]))
        return f"synchronized ({monitor}) {{\n{self.block()}}}\n"

    # These two are expressions that hold statements.

    def switch_expression(self) -> str:
        """Its statements, loops among them, run while operands wait on the stack."""
        if not self.scope.may_hold_statements:
            return self.leaf()
        head = self.expand("switch ($int & 3) {\ncase 0 -> $T;\ncase 1 -> {\n")
        body = self.block(most=2, jumps=(), result=None, in_expression=True)
        return head + body + self.expand("yield $T;\n}\ndefault -> $T;\n}")

    def lambda_call(self) -> str:
        if not self.scope.may_hold_statements:
            return self.leaf()
        number = self.fresh()
        parameters = tuple(Variable(f"{kind[0]}{number}", kind) for kind in ("int", "double", "long"))
        captured = tuple(each for each in self.scope.variables if each.name.startswith("fixed"))
        with self.within(variables=captured + parameters, depth=2, may_hold_statements=False):
            body = self.expression("long")
        function = f"(Operator) ({', '.join(each.name for each in parameters)}) -> {body}"
        return f"({function})" + self.expand(".apply($int, $double, $long)")
