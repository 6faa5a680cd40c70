"""Measure the lab's tools, and print Markdown tables.

tools:   how many times as long each program of the suites apps and threads takes under each tool.
explore: the schedules that one process tries in a second, by each strategy.
"""
from __future__ import annotations

import re
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

from compare import BENCH, Program, compile_programs, parser_for, run

TOOLS = ["-Xrace", "-Xlockorder", "-Xtimeline:trace.json", "-XX:VMStatisticsFile=locks.json",
         "-Xrecord:run.html"]
SEARCHES = ["strategy=auto", "strategy=random", "strategy=pos", "strategy=pct", "strategy=exhaustive",
            "memory=weak"]
STATUS_WITH_FINDINGS = 66


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(columns: list[str]) -> None:
    print_row("Program", *(f"`{column}`" for column in columns))
    print("|---|" + "--:|" * len(columns))


def programs_in(*suites: str) -> list[Program]:
    return [Program(source) for suite in suites for source in sorted((BENCH / suite).glob("*.java"))]


def measure_tools(vm: str, classes: Path) -> None:
    programs = programs_in("apps", "threads")
    compile_programs(programs, classes)
    print_heading([re.split(r":(?=[a-z])|=", tool)[0] for tool in TOOLS])
    rows = []
    for program in programs:
        # The first run with a set of flags may have to make a boot image.
        alone = min(run([vm], program, classes).seconds for _ in range(2))
        rows.append([min(run([vm, tool], program, classes, also_accept=STATUS_WITH_FINDINGS).seconds
                         for _ in range(2)) / alone for tool in TOOLS])
        print_row(program.name, *(f"{slowdown:.1f}" for slowdown in rows[-1]))
    print_row("**geometric mean**", *(f"**{geometric_mean(column):.1f}**" for column in zip(*rows)))


def schedules_per_second(vm: str, program: Program, classes: Path, search: str) -> float:
    summary = subprocess.run([vm, f"-Xexplore:{search},time=3s,jobs=1", "-cp", str(classes), program.name],
                             check=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
    found = re.search(r"Explored (\d+) schedules in ([\d.]+) s", summary)
    assert found, "a search in which nothing fails ends with its count"
    return int(found[1]) / float(found[2])


def measure_explorer(vm: str, classes: Path) -> None:
    programs = programs_in("lab")
    compile_programs(programs, classes)
    print_heading(SEARCHES)
    for program in programs:
        print_row(program.name,
                  *(f"{schedules_per_second(vm, program, classes, search):,.0f}" for search in SEARCHES))


def main() -> None:
    measures = {"tools": measure_tools, "explore": measure_explorer}
    parser = parser_for("scripts/bench-lab", __doc__)
    parser.add_argument("measure", choices=measures)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as classes:
        measures[options.measure](options.vm, Path(classes))


if __name__ == "__main__":
    main()
