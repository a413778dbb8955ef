"""check_trace.py FILE: fails unless it is strict JSON in UTF-8, and a sound Chrome trace."""
import json
import sys
from decimal import Decimal


def refuse(word):
    raise ValueError(word)


with open(sys.argv[1], encoding="utf-8", errors="strict") as file:
    events = json.load(file, parse_float=Decimal, parse_constant=refuse)["traceEvents"]

tracks = {(e["pid"], e["tid"]): [] for e in events if e["ph"] == "M" and e["name"] == "thread_name"}
for event in events:
    assert event["ph"] in ("M", "X", "i") and isinstance(event["name"], str), event
    if event["ph"] != "M":
        assert event["ts"] >= 0 and event.get("dur", 0) >= 0, event
        slices = tracks[event["pid"], event["tid"]]
    if event["ph"] == "X":
        slices.append((event["ts"], -event["dur"], event["cat"]))

# A viewer wants the slices of one track to nest. Only the host's have a reason to.
for slices in tracks.values():
    ends = []
    for start, negated, kind in sorted(slices):
        while ends and ends[-1] <= start:
            ends.pop()
        if ends:
            assert kind in ("operation", "compile", "wait", "profiler"), (kind, start)
            assert start - negated <= ends[-1], (kind, start)
        ends.append(start - negated)
