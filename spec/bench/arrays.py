"""arrays.py NAME COUNT: the median seconds of one of PyOpenCL's array operations on PoCL.

It is given a memory pool, without which it would pay for fresh pages in every call.
"""

import statistics
import sys
import time

import numpy as np
import pyopencl as cl
import pyopencl.array as arrays
import pyopencl.clmath
import pyopencl.elementwise
import pyopencl.tools

platform = next(p for p in cl.get_platforms() if "Portable" in p.name)
queue = cl.CommandQueue(cl.Context(platform.get_devices()[:1]))
pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
a, b = (
    arrays.to_device(queue, np.random.default_rng(seed).random(int(sys.argv[2]), "f"), pool)
    for seed in (1, 2)
)
fused = cl.elementwise.ElementwiseKernel(
    queue.context, "float *y, float a, float *x", "y[i] = a * x[i] + tanh(y[i])"
)
action = dict(
    add=lambda: a + b,
    small=lambda: a + a,
    scale=lambda: np.float32(2) * a,
    exp=lambda: cl.clmath.exp(a),
    fused=lambda: fused(b, 2, a),
    sum=lambda: arrays.sum(a),
    dot=lambda: arrays.dot(a, b),
    max=lambda: arrays.max(a),
)[sys.argv[1]]


def run(count):
    start = time.perf_counter()
    for _ in range(count):
        action()
    queue.finish()
    return (time.perf_counter() - start) / count


run(2)
calls = int(0.1 / run(2)) + 1
print(statistics.median(run(calls) for _ in range(5)))
