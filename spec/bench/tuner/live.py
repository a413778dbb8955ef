"""Checked trials per minute of switchcl and Kernel Tuner, searching one kernel at random on PoCL
with cold caches. See docs/tuning.md.

usage: spec/support/env.sh python3 spec/bench/tuner/live.py [SECONDS]
"""
import os
import pathlib
import subprocess
import sys
import tempfile
import time
import warnings

HERE = pathlib.Path(__file__).parent
SIDE, SIZES, TILES = 512, [1, 2, 4, 8, 16, 32, 64], [1, 2, 4, 8]


def ours(seconds):
    return int(subprocess.check_output(["lua5.4", HERE / "live.lua", HERE / "blur.cl", str(seconds)]))


def theirs(seconds):
    platform = ["Portable" in one.name for one in pyopencl.get_platforms()].index(True)
    out = numpy.zeros(SIDE * SIDE, numpy.float32)
    results, _ = kernel_tuner.tune_kernel(
        "blur", (HERE / "blur.cl").read_text(), (SIDE, SIDE),
        [out, numpy.ones((SIDE + 4) ** 2, numpy.float32)],
        {"GROUP_X": SIZES, "GROUP_Y": SIZES, "TILE_X": TILES, "TILE_Y": TILES},
        block_size_names=["GROUP_X", "GROUP_Y"], grid_div_x=["GROUP_X", "TILE_X"],
        grid_div_y=["GROUP_Y", "TILE_Y"], answer=[out + 25, None], lang="OpenCL", platform=platform,
        quiet=True, strategy="random_sample", strategy_options={"fraction": 1, "time_limit": seconds})
    return sum(isinstance(result.get("time"), float) for result in results if result)


with tempfile.TemporaryDirectory() as cache:
    os.environ["XDG_CACHE_HOME"] = cache  # before these read it
    import kernel_tuner
    import numpy
    import pyopencl

    warnings.simplefilter("ignore")
    for name, tune in ("switchcl", ours), ("Kernel Tuner", theirs):
        began = time.monotonic()
        trials = tune(int(sys.argv[1]) if len(sys.argv) > 1 else 60)
        print(f"{name}: {60 * trials / (time.monotonic() - began):.0f} trials per minute")
