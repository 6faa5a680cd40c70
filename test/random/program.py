"""Whole random programs: helpers, a family of classes, and the methods whose checksums are printed."""
from __future__ import annotations

from expressions import Callee, Scope, Variable
from source import Part, declaration, optional, parse
from statements import Statements, summed
from themes import THEMES

SUBJECTS = 12

HEAD = """import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.Array;
import java.nio.*;
import java.util.*;
import java.util.concurrent.atomic.*;
public class Program extends World {
static final Base[] receivers = new Base[8];
static class Lazy0 {
static int value = intStatic += 7;
}
static class Lazy1 {
static int value = nodeStatic == null ? 1 : nodeStatic.bump(3);
}
"""


class Program(Statements):
    def locals(self, count: int) -> str:
        with self.within(depth=1):
            fixed = [Variable(f"fixed{self.fresh()}", self.any_type(), False) for _ in range(min(count, 2))]
            text = "".join(declaration(f"final {each.type} {each.name} = {self.expression(each.type)};\n",
                                       each.name)
                           for each in fixed)
        for variable in fixed:
            self.add_variable(variable)
        return text + "".join(self.define(self.any_type()) for _ in range(count))

    def begin_method(self, result: str, parameters: list[str], statements: int) -> str:
        """Return the list of parameters."""
        self.choose_style()
        self.cost, self.statements_left = 1, statements
        self.scope = Scope(tuple(Variable(f"p{index}", kind) for index, kind in enumerate(parameters)),
                           depth=1, result=result)
        return ", ".join(f"{each.type} {each.name}" for each in self.scope.variables)

    def statements(self) -> str:
        text = ""
        while self.statements_left > 0:
            text += self.statement()
        return text

    def body(self, text: str) -> str:
        """Finish a method. Some of its variables are left out of the sum, so that they die early."""
        share = self.pick([0.3, 0.9, 1]) if self.scope.result == "long" else 0.2
        if "Node" in self.theme.types:
            share = 0.1  # An object's digest would make it escape.
        text += "".join(optional(summed(each.name, each.type)) for each in self.scope.variables
                        if self.chance(share))
        return f"throws Throwable {{\nlong sum = 0;\n{text}{self.returned()}}}\n"

    def parameter_types(self) -> list[str]:
        return [self.any_type() for _ in range(self.pick([1, 1, 2, 3, 4, 7, 12, 20]))]

    def helper(self) -> str:
        name, result, types = f"helper{self.fresh()}", self.any_type(), self.parameter_types()
        kind = self.pick(["static"] * 4 + ["handle", "recursive"])
        parameters = self.begin_method(result, types, self.pick([0, 0, 1, 2, 4, 8]))
        text = self.statements()
        if kind == "recursive":
            parameters = f"int depth, {parameters}"
            again = f"{name}(depth - 1, {', '.join(map(self.expression, types))})"
            text += optional(f"if (depth > 0) {summed(again, result)}")
        modifier = "synchronized " if self.chance(0.15) else ""
        text = f"static {modifier}{result} {name}({parameters}) {self.body(text)}"
        self.callees.append(Callee(name, result, types, self.cost * (3 if kind == "recursive" else 1), kind))
        if kind == "handle":
            text += declaration(f"static {self.pick(['final ', 'final ', ''])}MethodHandle {name}Handle = "
                                f'handle(MethodHandles.lookup(), "{name}");\n', f"{name}Handle")
        return declaration(text, f"{name}(Handle)?")

    def family(self) -> str:
        """Classes with virtual methods. Sub3 is loaded late, and overrides what no other class may."""
        face, callees = "", []
        members = dict.fromkeys(["Base", "Sub0", "Sub1", "Sub2", "Sub3"], "")
        for _ in range(3):
            name, result, types = f"method{self.fresh()}", self.any_type(), self.parameter_types()
            holders = ["Base", "Sub3", *self.random.sample(["Sub0", "Sub1", "Sub2"], self.pick([0, 1, 3]))]
            cost = 0
            for holder in holders:
                head = f"{result} {name}({self.begin_method(result, types, self.pick([0, 0, 1, 3]))})"
                modifier = "synchronized " if self.chance(0.1) else ""
                method = f"public {modifier}{head} {self.body(self.statements())}"
                members[holder] += method if holder == "Base" else optional(method)
                cost = max(cost, self.cost)
            face += f"{head} throws Throwable;\n"
            callees.append(Callee(name, result, types, cost, "virtual"))
        self.callees += callees
        members["Sub3"] += "static Object make() {\nreturn new Sub3();\n}\n"
        parents = {"Base": "implements Face", "Sub2": "extends Sub1"}
        return f"interface Face {{\n{face}}}\n" + "".join(
            f"static class {name} {parents.get(name, 'extends Base')} {{\n{text}}}\n"
            for name, text in members.items())

    def subject(self, name: str, loops: bool) -> str:
        """A method that gets hot by being called, or else by looping, so that it is replaced on the stack."""
        self.theme = self.pick(THEMES)
        parameters = self.begin_method("long", ["int", "long", "float", "double", "Node"],
                                       self.pick([3, 8, 15, 30]))
        text = self.locals(self.pick([2, 4, 6] if self.theme.types else [0, 3, 6, 12, 30]))
        own_late = optional("final int late = World.late;\n") if self.chance(0.6) else ""
        if loops:
            counter = self.pick(["int", "long"])
            with self.within(result=None):
                turn = self.statements()
            text += (f"for ({counter} round = 0; round < ROUNDS; round++) {{\n"
                     f"beginRound((int) round);\n{own_late}"
                     + optional("p0 = (int) anyLong();\np3 = anyDouble();\n")
                     + f"try {{\n{turn}}} catch (RuntimeException e) {{\nsum += caught(e);\n}}\n}}\n")
        else:
            text = own_late + text + self.statements()
        return declaration(f"static long {name}({parameters}) {self.body(text)}", name)

    def whole(self) -> str:
        text = HEAD + "".join(self.helper() for _ in range(6)) + self.family()
        text += "".join(self.helper() for _ in range(4))
        checks = ""
        for number in range(SUBJECTS):
            name, loops = f"subject{number}", self.chance(0.25)
            text += self.subject(name, loops)
            classes = self.pick([["Sub0"] * 4, ["Sub0", "Sub1"] * 2, ["Sub0", "Sub1", "Sub2", "Base"]])
            checks += optional(f"meet({', '.join(f'new {each}()' for each in classes)});\n"
                               f'check("{name}", {2 if loops else "ROUNDS"}, Program::{name});\n')
        return (f"{text}static void meet(Base... usual) {{\nSystem.arraycopy(usual, 0, receivers, 0, 4);\n"
                "System.arraycopy(new Base[] {new Sub2(), new Base(), new Sub1()}, 0, receivers, 4, 3);\n}\n"
                f"static void run() {{\n{checks}}}\n}}\n")


def generate(seed: int) -> Part:
    """The source of a class named Program."""
    return parse(Program(seed).whole())
