"""Counts the trials that switchcl and Kernel Tuner need to come within 5% of the optimum, both
replaying a Kernel Tuner cache file that holds a whole measured space. See docs/tuning.md.

usage: spec/support/env.sh python3 spec/bench/tuner/replay.py CACHE.json
"""
import itertools
import json
import pathlib
import random
import statistics
import subprocess
import sys
import warnings

import kernel_tuner
import numpy
from kernel_tuner.runners.simulation import SimulationRunner

SEEDS, LIMIT, MARGIN = range(1, 21), 400, 1.05


class Reached(Exception):
    pass


class Measured:
    def __init__(self, path):
        self.path, self.file = path, json.loads(pathlib.Path(path).read_text())
        self.names = self.file["tune_params_keys"]
        self.params = {name: self.file["tune_params"][name] for name in self.names}
        self.times = {key: isinstance(entry["time"], float) and entry["time"]
                      for key, entry in self.file["cache"].items()}
        self.target = MARGIN * min(filter(None, self.times.values()))


def ours(measured, strategy, batch, seeds):
    script = pathlib.Path(__file__).with_suffix(".lua")
    data = {"names": measured.names, "values": list(measured.params.values()),
            "times": measured.times, "target": measured.target}
    output = subprocess.check_output(["lua5.4", script, strategy, *map(str, [batch, LIMIT, *seeds])],
                                     input=json.dumps(data), text=True)
    return [int(line) for line in output.split()]


def theirs(measured, strategy, seed):
    """Only distinct configurations count as trials. A strategy that gives up is started again."""
    seen, run = set(), SimulationRunner.run

    def counting(runner, configurations, options):
        configurations = list(configurations)
        for configuration in configurations:
            key = ",".join(map(str, configuration))
            seen.add(key)
            if len(seen) > LIMIT or (measured.times[key] and measured.times[key] <= measured.target):
                raise Reached
        return run(runner, configurations, options)

    def is_measured(params):
        return ",".join(str(params[name]) for name in measured.names) in measured.times

    random.seed(seed)
    numpy.random.seed(seed)
    SimulationRunner.run = counting
    try:
        while True:
            kernel_tuner.tune_kernel(
                measured.file["kernel_name"], "__global__ void " + measured.file["kernel_name"],
                measured.file["problem_size"], [], measured.params, restrictions=is_measured,
                cache=measured.path, simulation_mode=True, quiet=True, strategy=strategy,
                strategy_options={"max_fevals": LIMIT + 1})
    except Reached:
        return len(seen)
    finally:
        SimulationRunner.run = run


def show(name, counts):
    median, reached = statistics.median(counts), sum(count <= LIMIT for count in counts)
    shown = f"{median:g}" if 2 * reached > len(counts) else f"over {LIMIT}"
    print(f"{name:42} median {shown:>8}, reached by {reached} of {len(counts)} seeds", flush=True)


def main(path):
    warnings.simplefilter("ignore")
    measured = Measured(path)
    good = sum(bool(time) and time <= measured.target for time in measured.times.values())
    print(f"{len(measured.times)} configurations, {good} within 5% of the optimum")
    for strategy, batch in itertools.product(["bayesian", "annealing"], [1, 8]):
        show(f"switchcl {strategy}, jobs = {batch}", ours(measured, strategy, batch, SEEDS))
    for strategy in "genetic_algorithm", "simulated_annealing", "bayes_opt":
        show(f"Kernel Tuner {strategy}", [theirs(measured, strategy, seed) for seed in SEEDS])


if __name__ == "__main__":
    main(sys.argv[1])
