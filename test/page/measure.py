"""Usage: measure.py HEDDLE. Records 100,000 steps, and times opening the page and moving in it."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from browser import Browser, chromium

RUNS = 5

# Milliseconds for each of 100 moves of a given distance, with the layout that follows.
MOVES = """return Array.from({length: 100}, (_, index) => {
               const start = performance.now();
               goTo((90000 + index * arguments[0]) % 100000);
               document.body.getBoundingClientRect();
               return performance.now() - start;
           });"""


def processor_milliseconds(browser: Browser) -> float:
    """What the page's own thread has used, which other work on the machine hardly affects."""
    metrics = browser.devtools("Performance.getMetrics")["metrics"]
    return 1000 * float(next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime"))


with tempfile.TemporaryDirectory() as folder, chromium() as browser:
    page, source = Path(folder, "busy.html"), Path(__file__).with_name("Busy.java")
    start = time.monotonic()
    subprocess.run([sys.argv[1], f"-Xrecord:{page}", source], check=True)
    print(f"Recording: {time.monotonic() - start:.2f} s, {page.stat().st_size / 1e6:.1f} MB")
    browser.devtools("Performance.enable")
    openings, costs = [], []
    for _ in range(RUNS):
        browser.open(page)
        openings.append(browser.run("return performance.getEntriesByType('navigation')[0].loadEventEnd"))
        costs.append(processor_milliseconds(browser))
    print(f"Opening ({browser.text('#count')}): median {statistics.median(openings):.0f} ms of {RUNS}, "
          f"{statistics.median(costs):.0f} ms of processor time")
    for name, distance in ("One step", 1), ("A jump", 37001):
        before = processor_milliseconds(browser)
        times = browser.run(MOVES, distance)
        print(f"{name}: median {statistics.median(times):.1f} ms, longest {max(times):.1f} ms, "
              f"{(processor_milliseconds(browser) - before) / len(times):.1f} ms of processor time")
