"""Runs gamma.cl through PyOpenCL on each Weft that it finds, and says how many those are."""
from pathlib import Path

import numpy
import pyopencl

platforms = [platform for platform in pyopencl.get_platforms() if platform.name == "Weft"]
assert platforms
for platform in platforms:
    context = pyopencl.Context(platform.get_devices())
    queue = pyopencl.CommandQueue(context)
    levels = numpy.linspace(0, 1, 1000, dtype=numpy.float32)
    buffer = pyopencl.Buffer(context, pyopencl.mem_flags.COPY_HOST_PTR, hostbuf=levels)
    program = pyopencl.Program(context, Path(__file__).with_suffix(".cl").read_text()).build()
    program.brightness(queue, levels.shape, None, buffer)
    results = numpy.empty_like(levels)
    pyopencl.enqueue_copy(queue, results, buffer)
    numpy.testing.assert_allclose(results, levels + 19.5, rtol=1e-6)
print(f"tgamma is right on {len(platforms)} of {len(pyopencl.get_platforms())} platforms")
