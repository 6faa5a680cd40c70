"""Usage: check_trace.py FILE.json. Checks the rules of the Trace Event Format that an importer relies on."""

import json
import sys
from collections import defaultdict
from pathlib import Path

events = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
named: set[int] = set()
begun: dict[int, list[tuple[str, int]]] = defaultdict(list)
slices: dict[int, list[tuple[int, int]]] = defaultdict(list)
for event in events:
    phase, track, nanos = event["ph"], event["tid"], round(1000 * event["ts"])
    assert phase in "MBEXi" and event["pid"] > 0 and track > 0 and nanos >= 0 and event["name"], event
    if phase == "M":
        assert event["name"] == "thread_name" and isinstance(event["args"]["name"], str), event
        named.add(track)
    elif phase == "B":
        begun[track].append((event["name"], nanos))
    elif phase == "E":
        name, start = begun[track].pop()
        assert name == event["name"], f"{event} ends {name}"
        slices[track].append((start, nanos))
    elif phase == "X":
        slices[track].append((nanos, nanos + round(1000 * event["dur"])))

assert not any(begun.values()), f"slices never end: {begun}"
assert slices and set(slices) <= named, "there are no slices, or a track has no name"
for track, spans in slices.items():
    ends: list[int] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        ends = [outer for outer in ends if outer > start]
        assert start <= end <= min(ends, default=end), f"slices do not nest at {start} ns on {track}"
        ends.append(end)
