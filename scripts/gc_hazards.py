"""Find raw references that C code keeps across a call that may collect.

Usage: gc_hazards.py SOURCE... -- COMPILER_FLAG...

It reads gcc's control-flow graphs. A function may collect if it can reach the safe state, or calls through
a pointer with a Thread as the first argument, other than a probe or a visitor of threads. Such a call makes
every raw reference in its caller stale, and any later use of one is reported, apart from a comparison with
null. A comment that starts "Not stale:" on the line before a use says why it is safe.
"""
from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

COLLECTING = {"safe_state_enter", "safe_state_leave", "safepoint_poll", "world_stop"}
COLLECTING_POINTER = re.compile(r"\(struct Thread \*(?!, void \*\))|VmFunction")
NEVER_RETURNING = {"vm_fatal", "fatal_out_of_memory"}
RAW_TYPE = re.compile(r"(const )?(struct Object \*( const)?|Ref|struct StringValue)$")
RAW_RESULTS = {"array_data", "slot_of_object", "access_address"}

LOCATION = re.compile(r"\[(?:\./)?([^\]\s]*:?\d+):\d+(?: discrim \d+)?\] ")
SSA_VERSION = re.compile(r"(?<=\w)_\d+\b(\(D\)|\(ab\))*")
NAME = r"[A-Za-z_]\w*(?:\.\d+)?"
ASSIGNMENT = re.compile(rf"({NAME}) = (.*)")
CALL = re.compile(rf"(?:^|= )({NAME}) \((.*)")
LOAD = re.compile(r"->|^\*|MEM")
HARMLESS = re.compile(rf'"(\\.|[^"\\])*"|{NAME}( [!=]= 0B?|\.[ijfd])\b|(->|\.)[A-Za-z_]\w*|.*CLOBBER.*')

# Each raw variable that has a value, with the call that made it stale, or "" while it is fresh.
State = dict[str, str]


@dataclass
class Statement:
    place: str
    target: str
    callee: str
    text: str


@dataclass
class Function:
    source: str
    name: str
    types: dict[str, str] = field(default_factory=dict)
    parameters: list[str] = field(default_factory=list)
    blocks: dict[str, list[Statement]] = field(default_factory=dict)
    successors: dict[str, list[str]] = field(default_factory=dict)
    may_collect: bool = False

    def statements(self) -> list[Statement]:
        return [statement for block in self.blocks.values() for statement in block]


def parse_statement(line: str) -> Statement:
    place, text = LOCATION.search(line), LOCATION.sub("", line).strip()
    assignment, call = ASSIGNMENT.match(text), CALL.search(text)
    return Statement(place[1] if place else "", assignment[1] if assignment else "", call[1] if call else "",
                     assignment[2] if assignment else text)


def parse_function(source: str, dump: str) -> Function:
    function = Function(source, dump.split()[0])
    head, body = dump.split("\n{\n", 1)
    signature = head.splitlines()[-1].split(f"{function.name} (", 1)[1].removesuffix(")")
    for kind, name in re.findall(r"((?:[^,()]|\([^()]*\))+) (\w+)(?:, |$)", signature):
        function.types[name] = kind
        function.parameters.append(name)

    declarations, *blocks = re.split(r";; +basic block (\d+),.*\n", body)
    for kind, name in re.findall(rf"^  (.*?) ({NAME})(?: = .*)?;$", declarations, re.M):
        function.types[name] = kind
    for number, lines in zip(blocks[::2], blocks[1::2]):
        code, _, successors = lines.partition(";;    succ:")
        function.successors[number] = re.findall(r"^(?:;;)? +(\d+)", successors, re.M)
        function.blocks[number] = [parse_statement(line) for line in code.splitlines() if "PHI <" not in line]

    # Probes never collect.
    for statement in function.statements():
        if statement.text.startswith("probes."):
            function.types[statement.target] = "Probe"
    return function


def parse_source(source: str, flags: list[str]) -> list[Function]:
    command = ["gcc", *flags, "-w", "-S", "-o/dev/null", "-fdump-tree-ssa-lineno-blocks=stdout", source]
    dump = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [parse_function(source, part) for part in SSA_VERSION.sub("", dump).split("\n;; Function ")[1:]]


class Program:
    def __init__(self, functions: list[Function]) -> None:
        self.local = {(function.source, function.name): function for function in functions}
        self.exported = {function.name: function for function in functions}
        growing = True
        while growing:
            growing = False
            for function in functions:
                if not function.may_collect and function.name not in NEVER_RETURNING and any(
                        self.collects(function, each) for each in function.statements()):
                    function.may_collect = growing = True

    def collects(self, caller: Function, statement: Statement) -> bool:
        name = statement.callee
        if name in caller.types:
            return COLLECTING_POINTER.search(caller.types[name]) is not None
        callee = self.local.get((caller.source, name)) or self.exported.get(name)
        return name in COLLECTING or (callee is not None and callee.may_collect)

    def run_block(self, function: Function, block: str, state: State) -> Iterator[tuple[Statement, str, str]]:
        """Advance `state` over a block, and yield each use of a stale variable with its cause."""
        for statement in function.blocks[block]:
            used = [name for name in re.findall(NAME, HARMLESS.sub(" ", statement.text)) if name in state]
            yield from ((statement, name, state[name]) for name in used if state[name])
            if self.collects(function, statement):
                state.update(dict.fromkeys(state, f"{statement.callee} at {statement.place}"))

            kind = function.types.get(statement.target, "")
            derived = used and "*" in kind and not statement.callee and not LOAD.search(statement.text)
            state.pop(statement.target, None)
            returned = statement.callee in RAW_RESULTS or ("Slot" in kind and "call_" in statement.callee)
            if statement.text not in ("0;", "0B;") and (RAW_TYPE.match(kind) or returned or derived):
                state[statement.target] = ""

    def hazards(self, function: Function) -> set[tuple[str, str]]:
        first = next(iter(function.blocks))
        entries = {first: {name: "" for name in function.parameters if RAW_TYPE.match(function.types[name])}}
        pending, found = [first], set()
        while pending:
            block = pending.pop()
            state = dict(entries[block])
            for statement, name, cause in self.run_block(function, block, state):
                found.add((statement.place, f"{function.name} uses {name} after {cause}"))
            for after in function.successors.get(block, []):
                known = entries.get(after, {})
                merged = {name: known.get(name, "") or state.get(name, "") for name in known | state}
                if after in function.blocks and merged != entries.get(after):
                    entries[after] = merged
                    pending.append(after)
        return found


def is_explained(place: str) -> bool:
    source, _, line = place.rpartition(":")
    path = Path(source)
    return path.is_file() and "/* Not stale:" in path.read_text("utf-8").splitlines()[int(line) - 2]


def main() -> None:
    split = sys.argv.index("--")
    with ThreadPoolExecutor(2) as pool:
        parsed = pool.map(lambda source: parse_source(source, sys.argv[split + 1:]), sys.argv[1:split])
    functions = [function for each in parsed for function in each]
    program = Program(functions)
    found = {hazard for function in functions if function.may_collect for hazard in program.hazards(function)}
    reports = [f"{place}: {text}" for place, text in sorted(found) if not is_explained(place)]
    if reports:
        sys.exit("\n".join(reports))


if __name__ == "__main__":
    main()
