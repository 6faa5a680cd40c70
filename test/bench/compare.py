"""Time Heddle beside another JVM, and print a Markdown table.

Each program runs on the two VMs in turn, several times, and must print what HotSpot 17 does. Times are
wall-clock medians of whole processes; speed is the median of the peer's time over Heddle's.
"""
from __future__ import annotations

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parents[1] / os.environ.get("HEDDLE_BUILD", "build")
SUITES = ["startup", "kernels", "programs", "threads", "apps", "libraries", "areas"]
LATER_SUITES = ["virtual", "foreign"]  # These need JDK 21 and 25, and run only when named.


class Failure(Exception):
    """A program that cannot be timed, and why."""


@dataclass
class Run:
    seconds: float
    peak_mib: float
    output: bytes


@dataclass
class Program:
    source: Path

    @property
    def name(self) -> str:
        return self.source.stem

    def directive(self, name: str) -> list[str]:
        """Return the words of the program's "// name:" comment."""
        found = re.search(rf"^// {name}: (.*)$", self.source.read_text(encoding="utf-8"), re.MULTILINE)
        return found[1].split() if found else []


def configured_jdk() -> Path:
    found = re.search(r"^jdk='(.*)'$", (BUILD / "test/config.sh").read_text(), re.MULTILINE)
    assert found, "configure always records the JDK"
    return Path(found[1])


def compile_programs(programs: list[Program], classes: Path) -> None:
    jars = [jar for program in programs for jar in program.directive("jars")]
    subprocess.run([str(configured_jdk() / "bin/javac"), "-g", "-encoding", "UTF-8", "-proc:none",
                    "-d", str(classes), "-cp", ":".join([str(classes), *jars]),
                    *(str(program.source) for program in programs)], check=True)


def run(vm: list[str], program: Program, classes: Path, scale: int | None = None,
        also_accept: int = 0) -> Run:
    class_path = ":".join([str(classes), *program.directive("jars")])
    command = [vm[0], *program.directive("flags"), *vm[1:], "-cp", class_path, program.name]
    if scale:
        command.append(str(scale))
    with tempfile.TemporaryDirectory() as folder:
        # GNU time reads the peak, because a direct child would inherit Python's own high-water mark.
        start = time.perf_counter()
        child = subprocess.run(["time", "-qf%M", "-o", "peak", *command], cwd=folder,
                               stdin=subprocess.DEVNULL, capture_output=True)
        seconds = time.perf_counter() - start
        if child.returncode not in (0, also_accept):
            reason = child.stderr.decode(errors="replace").strip()
            raise Failure(f"{shlex.join(command)} ended with status {child.returncode}\n{reason}")
        return Run(seconds, int(Path(folder, "peak").read_text()) / 1024, child.stdout)


def compare(program: Program, classes: Path, options: argparse.Namespace) -> tuple[float, float]:
    """Print the program's row, and return its speed and memory ratios."""
    ours, theirs = [], []
    # Another release's library, and its javac above all, may print something else.
    expected = run([str(configured_jdk() / "bin/java")], program, classes, options.scale).output
    for _ in range(options.runs):
        ours.append(run([options.vm, *shlex.split(options.vm_flags)], program, classes, options.scale))
        theirs.append(run([options.peer, *shlex.split(options.peer_flags)], program, classes, options.scale))
        if ours[-1].output != expected:
            raise Failure(f"{program.name} printed {ours[-1].output!r}, HotSpot {expected!r}")

    speed = median(peer.seconds / own.seconds for own, peer in zip(ours, theirs))
    seconds = [median(each.seconds for each in runs) for runs in (ours, theirs)]
    peaks = [median(each.peak_mib for each in runs) for runs in (ours, theirs)]
    memory = peaks[0] / peaks[1]
    print(f"| {program.name} | {seconds[0]:.3f} | {seconds[1]:.3f} | {speed:.2f}x "
          f"| {peaks[0]:.0f} | {peaks[1]:.0f} | {memory:.2f}x |", flush=True)
    return speed, memory


def run_suite(suite: str, programs: list[Program], options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as classes:
        compile_programs(programs, Path(classes))
        speeds, memories = zip(*(compare(program, Path(classes), options) for program in programs))
    print(f"| **{suite}, geometric mean** | | | **{geometric_mean(speeds):.2f}x** "
          f"| | | **{geometric_mean(memories):.2f}x** |", flush=True)


def executable(text: str) -> str:
    if not os.path.isfile(text) or not os.access(text, os.X_OK):
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return os.path.abspath(text)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a positive number")
    return int(text)


def parser_for(command: str, description: str | None) -> argparse.ArgumentParser:
    """Return a parser with the option that every benchmark takes."""
    parser = argparse.ArgumentParser(prog=command, description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--vm", type=executable, default=str(BUILD / "heddle"), help="default: build/heddle")
    return parser


def parse_options() -> argparse.Namespace:
    parser = parser_for("scripts/bench", __doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", default=SUITES,
                        help=f"any of {', '.join(SUITES)}; by default all. On JDK 21 or later also "
                             "virtual, and on 25 foreign")
    parser.add_argument("--only", default="", metavar="TEXT", help="only programs whose name holds TEXT")
    parser.add_argument("--with", dest="vm_flags", default="", metavar="FLAGS", help="as in --with=-Xint")
    parser.add_argument("--peer", type=executable, default=str(configured_jdk() / "bin/java"),
                        help="the java to compare with; by default the configured JDK's")
    parser.add_argument("--peer-with", dest="peer_flags", default="", metavar="FLAGS", help="its flags")
    parser.add_argument("--runs", type=positive, default=3, help="runs on each VM; default: 3")
    parser.add_argument("--scale", type=positive, help="multiplies the work, except in startup and apps")
    options = parser.parse_args()
    for suite in options.suites:
        if suite not in SUITES + LATER_SUITES:
            parser.error(f"there is no suite {suite}; choose from {', '.join(SUITES + LATER_SUITES)}")
    return options


def main() -> None:
    options = parse_options()
    chosen = {suite: [Program(source) for source in sorted((BENCH / suite).glob("*.java"))
                      if options.only in source.stem] for suite in options.suites}
    if not any(chosen.values()):
        sys.exit(f"No program's name holds {options.only}.")

    print("| Program | Heddle (s) | Peer (s) | Speed | Heddle (MiB) | Peer (MiB) | Memory |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    try:
        for suite, programs in chosen.items():
            if programs:
                run_suite(suite, programs, options)
    except (Failure, subprocess.CalledProcessError) as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
