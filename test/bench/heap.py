"""Measure the collector, and print Markdown tables.

pauses:  young pauses as -Xlog:gc reports them, beside HotSpot's SerialGC and ParallelGC at the same sizes.
scaling: the time to build and collect ten and a hundred times as many objects, with default sizes.
"""
from __future__ import annotations

import argparse
import re
import subprocess
import tempfile
from pathlib import Path
from statistics import median, quantiles

from compare import BENCH, Program, compile_programs, configured_jdk, executable, parser_for, positive

SIZES = ["-Xms512m", "-Xmx512m", "-Xmn32m"]
PAUSE_PROGRAMS = ["garbage", "trees", "cards", "cache", "list", "buffers"]
# The smallest count of each kind; ten and a hundred times as many are timed too.
SCALING_KINDS = {"threads": 100, "classes": 1000, "interned": 100_000, "live": 100_000, "weak": 100_000}


def output_of(command: list[str]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def young_pauses(vm: list[str], classes: str, program: str) -> list[float]:
    log = output_of([*vm, *SIZES, "-Xlog:gc", "-cp", classes, "Pauses", program])
    return [float(pause) for pause in re.findall(r"Pause Young .* ([\d.]+)ms$", log, re.MULTILINE)]


def measure_pauses(classes: str, options: argparse.Namespace) -> None:
    # Without the last flag, ParallelGC would resize its Survivors at the cost of Eden.
    vms = [[options.vm], [options.peer, "-XX:+UseSerialGC"],
           [options.peer, "-XX:+UseParallelGC", "-XX:-UseAdaptiveSizePolicy"]]
    print(f"Young pauses in ms, as median / 99th percentile, with {' '.join(SIZES)}\n")
    print("| Program | Heddle | SerialGC | ParallelGC | Heddle to the better |")
    print("|---|--:|--:|--:|--:|")
    for program in PAUSE_PROGRAMS:
        samples: list[list[float]] = [[] for _ in vms]
        for _ in range(options.runs):
            for vm, pauses in zip(vms, samples):
                pauses += young_pauses(vm, classes, program)
        figures = [(median(pauses), quantiles(pauses, n=100, method="inclusive")[98]) for pauses in samples]
        ratios = [own / min(peers) for own, *peers in zip(*figures)]
        cells = " | ".join(f"{middle:.3f} / {tail:.3f}" for middle, tail in figures)
        print(f"| {program} | {cells} | {ratios[0]:.2f} / {ratios[1]:.2f} |", flush=True)


def measure_scaling(classes: str, options: argparse.Namespace) -> None:
    print("Seconds, and in brackets the ratio to the column before\n")
    print("| Kind | N | Time for N | For 10 N | For 100 N |")
    print("|---|--:|--:|--:|--:|")
    for kind, smallest in SCALING_KINDS.items():
        command = [options.vm, "-Xmx4g", "-cp", classes, "Scaling", kind]
        seconds = [median(float(output_of([*command, str(count)])) for _ in range(options.runs))
                   for count in (smallest, 10 * smallest, 100 * smallest)]
        later = " | ".join(f"{time:.3f} ({time / before:.1f}x)" for before, time in zip(seconds, seconds[1:]))
        print(f"| {kind} | {smallest:,} | {seconds[0]:.3f} | {later} |", flush=True)


def main() -> None:
    measures = {"pauses": measure_pauses, "scaling": measure_scaling}
    parser = parser_for("scripts/bench-heap", __doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--peer", type=executable, default=str(configured_jdk() / "bin/java"),
                        help="the java to compare with; by default the configured JDK's")
    parser.add_argument("--runs", type=positive, default=3, help="runs on each VM; default: 3")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as classes:
        compile_programs([Program(source) for source in (BENCH / "heap").glob("*.java")], Path(classes))
        measures[options.measure](classes, options)


if __name__ == "__main__":
    main()
