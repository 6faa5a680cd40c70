"""Run seeded random programs in each of the compiler's modes, and compare what they print with HotSpot's."""
from __future__ import annotations

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from program import SUBJECTS, generate
from source import Part, indented

HERE = Path(__file__).resolve().parent
MODES = ["-Xint", "-Xmixed", "-Xcomp", "-Xstress:deopt", "-Xbatch -XX:CompileThreshold=50",
         "-Xbatch -XX:CompileThreshold=50 -Xstress:gc"]
QUICK_HOTSPOT = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
# HotSpot changes an exception's message where it fuses iload with caload, and in a buffer's compiled check.
FAITHFUL_HOTSPOT = ["-XX:-RewriteFrequentPairs", "-XX:CompileCommand=quiet",
                    "-XX:CompileCommand=exclude,java.nio.*::*"]
PROGRAMS_AT_ONCE = 50
ATTEMPTS_AT_ONCE = 24
SECONDS_FOR_EACH = 2


class Bench:
    """A folder of compiled programs, and the VMs that run them."""

    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder, self.options = folder, options
        self.hotspot = [str(options.jdk / "bin/java"), *QUICK_HOTSPOT, *FAITHFUL_HOTSPOT]

    def heddle(self, mode: str) -> list[str]:
        return [str(self.options.vm), *shlex.split(mode), *shlex.split(self.options.flags)]

    def compile(self, sources: dict[str, str]) -> None:
        for name, text in sources.items():
            (self.folder / f"{name}.java").write_text(indented(text.replace("Program", name)))
        subprocess.run([self.options.jdk / "bin/javac", *(f"-J{flag}" for flag in QUICK_HOTSPOT), "-g",
                        "-nowarn", "-Xlint:none", "-proc:none", "-d", ".", HERE / "World.java",
                        *(f"{name}.java" for name in sources)], cwd=self.folder, check=True)

    def run(self, vm: list[str], names: list[str]) -> dict[str, list[str]]:
        """Return each program's lines. If one ends the VM, its last line says how; the rest go on."""
        command = [*vm, "-Xss512k", f"-Drounds={self.options.rounds}", "-cp", ".", "World", *names]
        child = subprocess.run(["timeout", "-sKILL", str(SECONDS_FOR_EACH * (8 + len(names))), *command],
                               cwd=self.folder, capture_output=True, text=True, errors="replace")
        results: dict[str, list[str]] = {names[0]: []}
        current = names[0]
        for line in child.stdout.splitlines():
            if line in names:
                current = line
                results[current] = []
            else:
                results[current].append(line)
        if child.returncode != 0:
            reason = " ".join(child.stderr.splitlines()[:3])[:300]
            results[current].append(f"status {child.returncode}: {reason}")
        return results | (self.run(vm, names[len(results):]) if len(results) < len(names) else {})


def difference(actual: list[str], expected: list[str]) -> str:
    wrong = [line for line in actual if line not in expected]
    return ", ".join(line.split()[0] if line.startswith("subject") else line
                     for line in wrong) or "lines are missing"


def compare(bench: Bench, seeds: range, modes: list[str]) -> Counter[str]:
    """Print each failure, and count them by mode."""
    names = [f"Program{seed}" for seed in seeds]
    bench.compile({name: generate(seed).text(set()) for name, seed in zip(names, seeds)})
    expected = bench.run(bench.hotspot, names)
    failures: Counter[str] = Counter()
    for mode in modes:
        for seed, (name, lines) in zip(seeds, bench.run(bench.heddle(mode), names).items()):
            if lines != expected[name] or len(lines) != SUBJECTS:
                print(f"seed {seed}, {mode}: {difference(lines, expected[name])}", flush=True)
                failures[mode] += 1
    return failures


class Reducer:
    """Leaves parts out of a program, the largest first, for as long as one mode still differs from -Xint."""

    def __init__(self, bench: Bench, program: Part, mode: str) -> None:
        self.bench, self.program, self.mode = bench, program, mode
        self.omitted: set[Part] = set()

    def still_failing(self, attempts: list[set[Part]]) -> list[bool]:
        names = [f"Program_{number}" for number in range(len(attempts))]
        self.bench.compile({name: self.program.text(self.omitted | parts)
                            for name, parts in zip(names, attempts)})
        expected = self.bench.run(self.bench.heddle("-Xint"), names)
        return [self.bench.run(self.bench.heddle(self.mode), [name])[name] != expected[name]
                for name in names]

    def omit_unused(self) -> None:
        while True:
            text = self.program.text(self.omitted)
            unused = {part for part in self.program.descendants(self.omitted) if part.declares()
                      and len(re.findall(rf"\b{part.declares()}\b", text))
                      == len(re.findall(rf"\b{part.declares()}\b", part.text(self.omitted)))
                      and (part.text(self.omitted).startswith("static")
                           or not any(part.descendants(self.omitted)))}
            if not unused:
                return
            self.omitted |= unused

    def omit_some(self, parts: list[Part]) -> set[Part]:
        """Leave out what can go of these parts, and return those that must stay."""
        spare = [part for part, fails in zip(parts, self.still_failing([{part} for part in parts])) if fails]
        if not spare:
            return set(parts)
        fails = self.still_failing([set(spare[:count + 1]) for count in range(len(spare))]) + [False]
        count = fails.index(False)
        self.omitted.update(spare[:count])
        self.omit_unused()
        return set(parts) - set(spare) | set(spare[count:count + 1])

    def reduce(self) -> str | None:
        if not self.still_failing([set()])[0]:
            return None
        needed: set[Part] = set()
        while parts := [part for part in self.program.descendants(self.omitted)
                        if part not in needed and not part.declares()]:
            parts.sort(key=lambda part: (not part.text(self.omitted).startswith("meet("),
                                         -len(part.text(self.omitted))))
            checks = [part for part in parts if part.text(self.omitted).startswith("meet(")]
            needed |= self.omit_some(checks or parts[:ATTEMPTS_AT_ONCE])
        return indented(self.program.text(self.omitted))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/fuzz-compiler", description=__doc__)
    parser.add_argument("seed", type=int, help="of the first program")
    parser.add_argument("count", type=int, nargs="?", default=1, help="how many programs; default: 1")
    parser.add_argument("--mode", action="append", metavar="FLAGS", help="as in --mode=-Xcomp; by default: "
                        + ", ".join(MODES))
    parser.add_argument("--with", dest="flags", default="", metavar="FLAGS", help="more flags for every mode")
    parser.add_argument("--rounds", type=int, default=3000, help="calls of each method; default: 3000")
    parser.add_argument("--reduce", action="store_true",
                        help="print what is left of a program that fails in --mode")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the sources and classes there")
    parser.add_argument("--vm", type=Path, required=True, help="the launcher to test")
    parser.add_argument("--jdk", type=Path, required=True, help="supplies javac and HotSpot")
    options = parser.parse_args()
    options.vm, options.jdk = options.vm.absolute(), options.jdk.absolute()
    if options.seed < 0 or options.count < 1 or options.rounds < 1:
        parser.error("the seed must not be negative, and the counts must be positive")
    if options.reduce and len(options.mode or []) != 1:
        parser.error("--reduce needs one --mode")
    return options


def fuzz(bench: Bench, options: argparse.Namespace) -> int:
    if options.reduce:
        reduced = Reducer(bench, generate(options.seed), options.mode[0]).reduce()
        if reduced is not None:
            bench.compile({"Program": "".join(line.strip() + "\n" for line in reduced.splitlines())})
        print(reduced or "It prints the same in that mode as with -Xint.")
        return reduced is None
    modes, seeds = options.mode or MODES, range(options.seed, options.seed + options.count)
    failures: Counter[str] = Counter()
    for first in range(0, len(seeds), PROGRAMS_AT_ONCE):
        failures += compare(bench, seeds[first:first + PROGRAMS_AT_ONCE], modes)
    print(f"{len(seeds)} programs, {len(seeds) * SUBJECTS} methods, {len(modes)} modes: "
          f"{failures.total()} failures")
    return bool(failures)


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            sys.exit(int(fuzz(Bench(folder, options), options)))
        except subprocess.CalledProcessError:
            sys.exit("javac refused a program, which is a fault of the generator.")


if __name__ == "__main__":
    main()
