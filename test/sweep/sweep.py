"""Time each way of protecting a shared structure at several thread counts.

Prints a Markdown table for each experiment, and plots them all in one SVG file.
"""
from __future__ import annotations

import argparse
import math
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("HEDDLE_BUILD", HERE.parents[1] / "build"))
TABLE_MODES = ("lock-free-reads", "striped", "one-lock")


@dataclass(frozen=True)
class Experiment:
    title: str
    unit: str
    flag: str
    modes: tuple[str, ...]
    threads: tuple[int, ...] = (1, 2, 4, 8, 16)
    per_unit: float = 1e6


EXPERIMENTS = {
    "intern": Experiment("Intern table", "million interns/s", "InternTableProtection", TABLE_MODES),
    "classes": Experiment("Class table", "million look-ups/s", "ClassTableProtection", TABLE_MODES),
    "allocation": Experiment("Allocation", "million objects/s", "Allocation",
                             ("tlab", "atomic-bump", "locked")),
    "monitors": Experiment("Monitors", "million entries/s", "Monitors", ("thin", "inflated")),
    "threads": Experiment("Live threads", "thousand threads/s", "Monitors", ("thin",),
                          (100, 1000, 10000), 1e3),
}

# For each mode, the rate at each number of threads.
Rates = dict[str, dict[int, float]]


def measure(name: str, classes: str, options: argparse.Namespace) -> Rates:
    experiment = EXPERIMENTS[name]

    def rate(mode: str, threads: int) -> float:
        command = [str(BUILD / "heddle"), f"-XX:{experiment.flag}={mode}", *options.flags,
                   "-cp", classes, "Workloads", name, str(threads), str(options.scale)]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        return float(output.splitlines()[-1]) / experiment.per_unit

    return {mode: {threads: median(rate(mode, threads) for _ in range(options.runs))
                   for threads in options.threads or experiment.threads}
            for mode in experiment.modes}


def print_table(experiment: Experiment, rates: Rates) -> None:
    counts = list(rates[experiment.modes[0]])
    print(f"| {experiment.title}: {experiment.unit} at threads = | {' | '.join(map(str, counts))} |")
    print("|---|" + "---:|" * len(counts))
    for mode, by_threads in rates.items():
        print(f"| `{mode}` | {' | '.join(f'{rate:.1f}' for rate in by_threads.values())} |")
    print(flush=True)


def panel_commands(experiment: Experiment, rates: Rates) -> list[str]:
    """Return the gnuplot commands that draw one experiment."""
    counts = list(rates[experiment.modes[0]])
    highest = max(max(by_threads.values()) for by_threads in rates.values())
    curves = ", ".join(f"'-' with linespoints linewidth 2 title '{mode}'" for mode in rates)
    commands = [f"set title '{experiment.title}'", f"set ylabel '{experiment.unit}'",
                f"set xtics ({', '.join(map(str, counts))})",
                f"set xrange [{counts[0] / 1.2}:{counts[-1] * 1.2}]",
                f"set yrange [0:{1.5 * highest}]", f"plot {curves}"]
    for by_threads in rates.values():
        commands += [f"{threads} {rate}" for threads, rate in by_threads.items()] + ["e"]
    return commands


def plot(results: dict[str, Rates], path: Path) -> None:
    columns = min(len(results), 3)
    rows = math.ceil(len(results) / columns)
    commands = [f"set terminal svg size {400 * columns},{320 * rows} background 'white'",
                f"set multiplot layout {rows},{columns}",
                "set logscale x", "set xlabel 'threads'", "set grid"]
    for name, rates in results.items():
        commands += panel_commands(EXPERIMENTS[name], rates)
    with path.open("wb") as svg:
        subprocess.run(["gnuplot"], input="\n".join(commands).encode(), stdout=svg, check=True)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def thread_counts(text: str) -> list[int]:
    return sorted({positive(word) for word in text.split(",")})


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/sweep", description=__doc__)
    parser.add_argument("experiments", nargs="*", metavar="EXPERIMENT", help=f"of {', '.join(EXPERIMENTS)}")
    parser.add_argument("--threads", type=thread_counts, metavar="N,N,...", help="the thread counts")
    parser.add_argument("--runs", type=positive, default=3, help="runs whose median makes one point")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the work")
    parser.add_argument("--with", dest="flags", action="append", default=[],
                        metavar="FLAG", help="a flag for the VM")
    parser.add_argument("--plot", type=Path, default=Path("sweep.svg"),
                        metavar="FILE", help="default: sweep.svg")
    options = parser.parse_args()
    for name in options.experiments:
        if name not in EXPERIMENTS:
            parser.error(f"there is no experiment {name}; choose from {', '.join(EXPERIMENTS)}")
    return options


def main() -> None:
    options = parse_arguments()
    results = {}
    with tempfile.TemporaryDirectory() as classes:
        javac = (BUILD / "jdk/lib/modules").resolve().parents[1] / "bin/javac"
        subprocess.run([str(javac), "-d", classes, str(HERE / "Workloads.java")], check=True)
        for name in options.experiments or EXPERIMENTS:
            results[name] = measure(name, classes, options)
            print_table(EXPERIMENTS[name], results[name])
    plot(results, options.plot)


if __name__ == "__main__":
    try:
        main()
    except (subprocess.CalledProcessError, OSError) as failure:
        sys.exit(f"sweep: {failure}")
