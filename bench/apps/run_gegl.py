"""GIMP's image library, GEGL, with OpenCL and without."""
import os
import subprocess
from pathlib import Path

import numpy

SIDE = 1024
OPERATIONS = ["pixelize", "box-blur radius=6", "bilateral-filter",
              "motion-blur-linear", "vignette", "color-temperature"]

Path("in.ppm").write_bytes(b"P6\n%d %d\n255\n" % (SIDE, SIDE) + numpy.random.default_rng(1).bytes(SIDE * SIDE * 3))


def apply(operation: str, device: str) -> numpy.ndarray:
    subprocess.run(["gegl", "in.ppm", "-o", "out.npy", "--", *operation.split()], check=True,
                   env=os.environ | {"GEGL_USE_OPENCL": device})
    return numpy.load("out.npy")


for operation in OPERATIONS:
    difference = abs(apply(operation, "cpu") - apply(operation, "no")).mean()
    assert difference < 1e-3, f"wrong result: {operation} is off by {difference} on average"
