"""UFO reconstructs a slice from its projections, as a CT scanner does, against the shapes that cast them."""
import os
import subprocess

import numpy

SIDE, ANGLES, SLICES = 512, 512, 8
# Each lump is a Gaussian with a centre, a width and a density. So is its projection. Their masses cancel.
LUMPS = [(10, 0, 40, 1), (60, -40, 20, -3), (-90, 70, 10, -4)]

angles = numpy.arange(ANGLES)[:, None] * numpy.pi / ANGLES
places = numpy.arange(SIDE) + 0.5 - SIDE / 2
sinogram = sum(density * width * numpy.sqrt(numpy.pi)
               * numpy.exp(-((places - x * numpy.cos(angles) - y * numpy.sin(angles)) / width) ** 2)
               for x, y, width, density in LUMPS)
numpy.tile(sinogram, (SLICES, 1)).astype(numpy.float32).tofile("in.raw")

steps = (f"read path=in.raw raw-width={SIDE} raw-height={ANGLES} raw-bitdepth=32 ! fft ! filter ! "
         f"ifft crop-width={SIDE} ! backproject ! write filename=out.raw")
subprocess.run(["ufo-launch", "--quieter", *steps.split()], env=os.environ | {"UFO_DEVICE_TYPE": "cpu"}, check=True)

got = numpy.fromfile("out.raw", numpy.float32).reshape(SLICES, SIDE, SIDE)
wanted = sum(density * numpy.exp(-((places - x) ** 2 + (places[:, None] - y) ** 2) / width ** 2)
             for x, y, width, density in LUMPS)
inside = places ** 2 + places[:, None] ** 2 < (SIDE / 2 - 8) ** 2
error = abs(got * SIDE - wanted)[:, inside].max()  # UFO leaves a factor of SIDE.
assert error < 0.02, f"wrong result: off by up to {error}"
