"""Leela Zero judges Go positions with a network of random weights, on OpenCL and on its own CPU code."""
import os
import re
import subprocess
from pathlib import Path

import numpy
from numpy.testing import assert_allclose

FILTERS, BLOCKS, POINTS = 32, 2, 361
random = numpy.random.default_rng(1)


def dense(inputs: int, outputs: int) -> list[numpy.ndarray]:
    return [random.normal(0, (2 / inputs) ** 0.5, inputs * outputs), numpy.zeros(outputs)]


def convolution(inputs: int, outputs: int) -> list[numpy.ndarray]:
    return [*dense(inputs, outputs), numpy.zeros(outputs), numpy.ones(outputs)]


layers = convolution(18 * 9, FILTERS)
for _ in range(2 * BLOCKS):
    layers += convolution(FILTERS * 9, FILTERS)
layers += convolution(FILTERS, 2) + [6 * layer for layer in dense(2 * POINTS, POINTS + 1)]  # for strong opinions
layers += convolution(FILTERS, 1) + dense(POINTS, 256) + dense(256, 1)
Path("weights").write_text("1\n" + "".join(" ".join(f"{weight:.5f}" for weight in layer) + "\n" for layer in layers))


def heat_maps(*options: str) -> list[int]:
    """Each move's probability in thousandths, after each of a few moves."""
    commands = "".join(f"play {move}\nheatmap\n" for move in ("b d4", "w q16", "b c16", "w r4"))
    said = subprocess.run(["/usr/games/leelaz", "--gtp", "--weights=weights", "--threads=1", *options],
                          input=commands, capture_output=True, text=True, check=True).stderr
    return [int(number) for row in re.findall(r"^(?: *\d+ ){19}$", said, re.MULTILINE) for number in row.split()]


ON_DEVICE = "--gpu=0", "--precision=single", "--batchsize=1"
if "WEFT_CHECK" in os.environ:  # The tuner's hundreds of kernels would take too long to compile with checks.
    subprocess.run(["env", "--unset=WEFT_CHECK", "/usr/games/leelaz", "--weights=weights", "--tune-only", *ON_DEVICE],
                   stdin=subprocess.DEVNULL, capture_output=True, check=True)
    # Its convolve1 lacks a barrier, and is right only while a row of work-items runs in step.
    os.environ["WEFT_SUB_GROUP_SIZE"] = "8"
wanted = heat_maps("--cpu-only")
assert len(wanted) == 4 * POINTS and max(wanted) > 5
assert_allclose(heat_maps(*ON_DEVICE), wanted, atol=1)
