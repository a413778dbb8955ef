"""Fits the model of src/gemm/model.c to the output of `BENCH=tiles` on an H100 or H200.

Usage: python3 spec/bench/tiles.py FILE. It prints the constants, and how near the model's choices
come to the fastest plans, also on the quarter of the shapes that the fit does not see. The sweep's
bursts are too short to meet the limit on power, so the fit leaves that term out, and the choices
are judged both without it and with it.
"""
import pathlib
import re
import sys

import numpy as np

# The constants that are set by hand, and the cycles that timing adds to a plan.
MODEL = (pathlib.Path(__file__).parent / "../../src/gemm/model.c").read_text()
HOST, GAP, THROTTLED, POWER = (float(re.search(rf"\b{name} = ([\d.]+)", MODEL)[1])
                               for name in ("HOST", "GAP", "THROTTLED", "power"))
TIMER = 5000
SIZES = {"f32": 4, "f64": 8, "bf16": 2}
# First guesses of the constants: for all plans, for each table of tiles, and for each tile.
# `timed_gap` takes the place of GAP in the fit, because events widen it.
COMMON = {"timed_gap": 9000, "streaming": 12, "copying": 8, "combining": 20, "joining": 40,
          "trip": 500}
OF_TABLE = {"start": 8000, "aligned": 60, "straddling": 30, "narrow": 20, "slowing": 1.1,
            "padding": 200, "ragged": 0.1}
OF_TILE = {"pace": 0.6, "latency": 700, "overhead": 1000, "ends": 1000}


def grain_of(row_bytes):
    return (row_bytes | 32) & -(row_bytes | 32)


def demand(dtype, m, n, k, layout, family, values):
    """Repeats what the families' `demand` functions say."""
    size, bm, bn = SIZES[dtype], values[0], values[1]
    rows = (m if layout[0] == "T" else k, k if layout[1] == "T" else n)
    words, grains = 2 if dtype == "f64" else 1, [grain_of(row * size) for row in rows]
    if family == "gpu":
        bk, tm, tn = values[2:]
        items, local = bm // tm * bn // tn, 8 * words * bk * (bm + bn + 8)
        sums = tm * tn * words
        registers = 128 if sums == 64 and items == 256 else min(2 * sums + 40, 256)
        together = min(65536 // (max(32, items) * registers), 4 * 49152 // local, 32)
        grains = [4 if row % 4 else 32 for row in rows]
        return bk, 4 * words * bk, together, {2: 108, 4: 128, 8: 64}[size], items, *grains, 0, 0
    items = 2 * bm + 64 if family == "wgmma" else 32 * (bm // values[3]) * (bn // values[4])
    local = values[2] * (bm + bn) * 128 + (1408 + 160 * bm if family == "wgmma" else 0)
    together = min(228 * 1024 // (local + 1024), 65536 // (bm * bn * words + 72 * items))
    copies = [grain < (16 if family == "wgmma" else 4) for grain in grains]
    grains = [32 if copied else grain for grain, copied in zip(grains, copies)]
    return 128 // size, 128, together, 128 if dtype == "f64" else 2048, items, *grains, *copies


def read(path):
    rows, tiles, tables, shapes = [], {}, {}, {}
    for line in open(path):
        if line.startswith("#"):
            units = int(re.search(r"(\d+) compute units", line)[1])
            continue
        dtype, *sizes, layout, kernel, slices, cycles = line.rstrip().split("\t")
        m, n, k, batch = map(int, sizes)
        family, values = kernel.split()[0], tuple(map(int, re.findall(r"\d+", kernel)))
        table = family + (" " + dtype if family == "mma" else "")
        rows.append((tiles.setdefault((table, values), len(tiles)),
                     tables.setdefault(table, len(tables)),
                     shapes.setdefault((dtype, m, n, k, batch, layout), len(shapes)),
                     m, n, k, batch, int(slices), SIZES[dtype], *values[:2], units,
                     *demand(dtype, m, n, k, layout, family, values), float(cycles) - TIMER))
    return np.array(rows, float).T, list(tiles), list(tables), list(shapes)


def predict(gap, streaming, copying, combining, joining, trip, start, aligned, straddling, narrow,
            slowing, padding, ragged, pace, latency, overhead, ends, power=0):
    """The device's cycles for each plan, and its number of launches."""
    (m, n, k, batch, slices, size, bm, bn, units, k_step, line, together, rate, items,
     grain_a, grain_b, copies_a, copies_b) = data[3:-1]
    steps = np.ceil(np.ceil(k / slices) / k_step)
    slices, tiles = np.ceil(k / (steps * k_step)), np.ceil(m / bm) * np.ceil(n / bn) * batch
    sums = bm * bn * np.maximum(size, 4)
    joins = ((slices > 1) & (slices * sums <= 256 << 10) & (tiles <= 4096)
             & (slices * sums * tiles <= 64 << 20))
    combines = (slices > 1) & ~joins

    def loading(side, extent, grain):
        speed = np.select([grain == 32, grain == 16], [aligned, straddling], narrow)
        return line * (np.minimum(side, extent) / speed + np.maximum(side - extent, 0) / padding)

    slower = np.where(np.minimum(grain_a, grain_b) < 16, slowing, 1)
    loads = loading(bm, m, grain_a) + loading(bn, n, grain_b)
    step = np.hypot(k_step * bm * bn / rate / pace * slower, loads)
    step += np.where(batch * m * n * k > THROTTLED * rate * units, power * line * (bm + bn), 0)
    storing = np.where(n * size % 16, ragged * np.minimum(bm, m) * bn, 0)
    busy = overhead + storing + steps * step + joins * 2 * sums / joining
    alone = ends + steps * latency * slower
    waves, rest = np.divmod(np.ceil(tiles * slices / units), together)
    computing = (waves * np.hypot(alone, together * busy)
                 + np.where(rest, np.hypot(alone, rest * busy), 0))
    a, b, c = (size * batch * area / units for area in (m * k, n * k, m * n))
    partials = slices * np.maximum(size, 4) * batch * m * n / units
    launches = 1 + np.maximum(copies_a, copies_b) + combines
    return (start + np.hypot(computing, (a + b + c) / streaming) + (launches - 1) * gap
            + 2 * (copies_a * a + copies_b * b) / copying
            + combines * (2 * partials / combining + trip * slices / 32)
            + joins * trip * (3 + slices * sums / items / 256)), launches


def fit(weights):
    """Gauss-Newton steps on the logarithms of the times, with less weight on outliers.

    Each plan depends on one constant of each kind: `places` says which.
    """
    guess, places = [], []
    for kinds, index, count in ((COMMON, 0 * data[0], 1), (OF_TABLE, data[1], len(tables)),
                                (OF_TILE, data[0], len(tiles))):
        for value in kinds.values():
            places.append(len(guess) + index.astype(int))
            guess += [np.log(value)] * count
    x, places, size = np.array(guess), np.array(places), len(guess)

    def errors(logarithms):
        return np.log(predict(*np.exp(logarithms))[0] / data[-1])

    for _ in range(20):
        now = errors(x[places])
        slopes = np.array([(errors(x[places] + 1e-5 * one[:, None]) - now) / 1e-5
                           for one in np.eye(len(places))])
        weighted = slopes * weights / np.hypot(1, now / 0.15)
        normal = sum(np.bincount((size * place + places).ravel(), (one * slopes).ravel(), size**2)
                     for place, one in zip(places, weighted)).reshape(size, size)
        gradient = np.bincount(places.ravel(), (weighted * now).ravel(), size)
        x = x - np.clip(np.linalg.solve(normal + 0.1 * np.eye(size),
                                        gradient + 0.02 * (x - guess)), -0.3, 0.3)
    return np.exp(x), np.exp(x[places])


data, tiles, tables, shapes = read(sys.argv[1])
shape = data[2].astype(int)
plans = [np.flatnonzero(shape == i) for i in range(len(shapes))]
unseen = np.arange(len(shapes)) // 4 % 4 == 0
least = np.array([data[-1][own].min() for own in plans])
found, of_plans = fit((least[shape] / data[-1]) ** 2 * ~unseen[shape])
common, of_tables, of_tiles = np.split(found, np.cumsum([len(COMMON), len(OF_TABLE) * len(tables)]))
print(", ".join("%s %.1f" % pair for pair in zip(COMMON, common)))
for table, constants in zip(tables, of_tables.reshape(len(OF_TABLE), -1).T):
    print(table + ":", ", ".join("%s %.2f" % pair for pair in zip(OF_TABLE, constants)))
    for (its, values), numbers in zip(tiles, of_tiles.reshape(len(OF_TILE), -1).T):
        if its == table:
            print("    {{%s}, %.2fF, %.0f, %.0f, %.0f}," % (str(values)[1:-1], *numbers))


def in_a_loop(cycles, launches):
    """Turns timed cycles into those of a call among others, which may wait for the host."""
    cycles = cycles + (launches - 1) * (GAP - common[0])
    return np.maximum(cycles, HOST * launches) + cycles / 16


measured = in_a_loop(data[-1], predict(*of_plans)[1])
fastest = np.array([measured[own].min() for own in plans])
for title, power in ("without", 0), ("with", POWER):
    print(title, "the term for power:")
    predicted = in_a_loop(*predict(*of_plans, power))
    chosen = np.array([own[predicted[own].argmin()] for own in plans])
    for dtype in SIZES:
        ours = np.array([one[0] == dtype for one in shapes])
        for name, some in (("fitted", ours & ~unseen), ("unseen", ours & unseen)):
            ratios = fastest[some] / measured[chosen[some]]
            print("  %s, %d %s shapes: geometric mean %.3f of the fastest plan, lowest %.2f"
                  % (dtype, len(ratios), name, np.exp(np.log(ratios).mean()), ratios.min()))
