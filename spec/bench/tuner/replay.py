"""Counts the trials that switchcl and Kernel Tuner need to come within 5% of the optimum, both
replaying measured spaces from a clone of the benchmark hub. It prints the rows of the table in
docs/tuning.md. With no SPACE it takes those of the table, and with "training" those on which the
constants were chosen.

usage: spec/support/env.sh python3 spec/bench/tuner/replay.py HUB [SPACE...]
"""
import gzip
import json
import os
import pathlib
import statistics
import subprocess
import sys

from rival import Rival

LIMIT, MARGIN = 400, 1.05
HEAT_SEEDS, SEEDS = range(1, 26), range(101, 132)  # to pick Kernel Tuner's strategy; to compare
FOLDERS = ["cachefiles", "currently_unused/cachefiles/KernelTuner data"]
OURS = [("forest", 1), ("forest", 8), ("bayesian", 1), ("annealing", 1)]  # a strategy, and its `jobs`

# The constants of `forest` were chosen on these.
TRAINING = """convolution_milo/A4000 convolution_milo/A6000 convolution_milo/W6600
    dedispersion_milo/MI250X gemm/RTX_2080_Ti gemm/RTX_3060_laptop pnpoly/RTX_2080_Ti
    pnpoly/RTX_Titan convolution/RTX_2080_Ti convolution/RTX_3090""".split()
HELD_OUT = """convolution_milo/A100 convolution_milo/MI250X convolution_milo/W7800
    dedispersion_milo/W6600 dedispersion_milo/W7800 gemm/RTX_3090 gemm/RTX_Titan
    pnpoly/RTX_3060_laptop pnpoly/RTX_3090 convolution/RTX_3060_laptop
    convolution/RTX_Titan""".split()


def load(hub, space):
    """A failed configuration has the time False. Some files give it a huge time instead."""
    paths = [pathlib.Path(hub, folder, space + ".json.gz") for folder in FOLDERS]
    text = gzip.decompress(next(filter(pathlib.Path.exists, paths), paths[0]).read_bytes()).decode()
    is_open = text.rstrip().endswith(",")  # as Kernel Tuner leaves a cache that it may add to
    file = json.loads(text.rstrip()[:-1] + "}}" if is_open else text)
    names = file["tune_params_keys"]
    times = {key: isinstance(entry["time"], float) and entry["time"] < 1e19 and entry["time"]
             for key, entry in file["cache"].items()}
    return {"names": names, "values": [file["tune_params"][name] for name in names],
            "times": times, "target": MARGIN * min(filter(None, times.values()))}


def ours(measured, strategy, jobs):
    script = pathlib.Path(__file__).with_suffix(".lua")
    command = [os.environ["SWITCHCL_LUA"], script, strategy, *map(str, [jobs, LIMIT, *SEEDS])]
    output = subprocess.check_output(command, input=json.dumps(measured), text=True)
    return [int(line) for line in output.split()]


def cell(counts):
    median = statistics.median(counts)
    return str(median) if median <= LIMIT else f"over {LIMIT}"


def main(hub, *spaces):
    for space in TRAINING if spaces == ("training",) else spaces or HELD_OUT:
        measured = load(hub, space)
        times, rival = measured["times"].values(), Rival(measured, LIMIT)
        good = sum(bool(time) and time <= measured["target"] for time in times)
        in_heat, strategy = rival.best(HEAT_SEEDS)
        theirs = [rival.trials_needed(strategy, seed, LIMIT) for seed in SEEDS]
        cells = [f"`{space}`", f"{good} of {len(times):,}",
                 *(cell(ours(measured, *setting)) for setting in OURS),
                 f"{cell(theirs)} ({in_heat})", f"`{strategy}`"]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
