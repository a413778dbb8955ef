"""Kernel Tuner's half of replay.py. It builds each space once, and forks for each seed, so that no
search inherits another's caches.
"""
import multiprocessing
import random
import statistics
import warnings
from unittest import mock

import kernel_tuner
import numpy
from kernel_tuner import interface, util
from kernel_tuner.runners.simulation import SimulationRunner
from kernel_tuner.searchspace import Searchspace

# The quickest to replay come first, since their medians cut the others' searches short.
STRATEGIES = ["genetic_algorithm", "adaptive_tabu_greywolf", "simulated_annealing", "greedy_ils",
              "greedy_mls", "pso", "firefly_algorithm", "dual_annealing", "hybrid_vndx", "diff_evo",
              "mls", "bayes_opt"]


class Stop(BaseException):
    pass


class Rival:
    def __init__(self, measured, limit):
        self.measured, self.limit = measured, limit
        self.params = dict(zip(measured["names"], measured["values"]))
        self.space = Searchspace(self.params, self.is_measured, 10 ** 9)
        self.cache = {}
        for configuration in self.space.list:
            key = ",".join(map(str, configuration))
            time = measured["times"][key]
            outcome = {"time": time} if time else {"__error__": util.RuntimeFailedConfig()}
            self.cache[key] = dict(zip(self.params, configuration), **outcome)

    def is_measured(self, params):
        return ",".join(str(params[name]) for name in self.params) in self.measured["times"]

    def search(self, strategy, seed, most, answer):
        """Only distinct configurations count as trials. A strategy that gives up starts again."""
        seen, run = set(), SimulationRunner.run

        def counting(runner, configurations, options):
            configurations = list(configurations)
            for configuration in configurations:
                key = ",".join(map(str, configuration))
                seen.add(key)
                time = self.measured["times"][key]
                if len(seen) > most or time and time <= self.measured["target"]:
                    raise Stop
            return run(runner, configurations, options)

        warnings.simplefilter("ignore")
        random.seed(seed)
        numpy.random.seed(seed)
        with mock.patch.object(SimulationRunner, "run", counting), \
                mock.patch.object(interface, "Searchspace", lambda *_: self.space), \
                mock.patch.multiple(util, process_cache=lambda *_: self.cache, close_cache=id):
            try:
                while True:
                    kernel_tuner.tune_kernel(
                        "k", "__global__ void k", 1, [], self.params, cache="none",
                        simulation_mode=True, quiet=True, strategy=strategy,
                        strategy_options={"max_fevals": self.limit + 1})
            except Stop:
                answer.value = len(seen)

    def trials_needed(self, strategy, seed, most):
        interface.strategy_map[strategy].tune  # imports it once, before the fork
        context = multiprocessing.get_context("fork")
        answer = context.Value("i", 0)
        child = context.Process(target=self.search, args=(strategy, seed, most, answer))
        child.start()
        child.join()
        if not answer.value:
            raise RuntimeError(f"{strategy} failed with seed {seed}")
        return answer.value

    def median_within(self, strategy, seeds, most):
        """The median over an odd number of seeds, or None as soon as it is known to pass `most`."""
        counts = []
        for seed in seeds:
            counts.append(self.trials_needed(strategy, seed, most))
            if 2 * sum(count > most for count in counts) > len(seeds):
                return None
        return statistics.median(counts)

    def best(self, seeds):
        """The least median of any strategy, and that strategy."""
        least, winner = self.limit + 1, STRATEGIES[0]
        for strategy in STRATEGIES:
            median = self.median_within(strategy, seeds, least - 1)
            if median:
                least, winner = median, strategy
        return least, winner
