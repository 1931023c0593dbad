"""Halide compiles three pipelines to OpenCL, and to its own CPU code."""
from typing import Callable

import halide
import numpy
from numpy.testing import assert_allclose

SIDE = 1024
pixels = numpy.random.default_rng(1).random((SIDE, SIDE), numpy.float32)
picture = halide.BoundaryConditions.repeat_edge(halide.Buffer(pixels))
x, y, x_in_tile, y_in_tile = (halide.Var(name) for name in ("x", "y", "xi", "yi"))


def tile(stage: halide.Func) -> None:
    stage.gpu_tile(x, y, x_in_tile, y_in_tile, 16, 16)


def blur(on_device: bool) -> halide.Func:
    """Through local memory."""
    across, down = halide.Func("across"), halide.Func("down")
    across[x, y] = sum(picture[x + step, y] for step in range(-3, 4)) / 7
    down[x, y] = sum(across[x, y + step] for step in range(-3, 4)) / 7
    if on_device:
        tile(down)
        across.compute_at(down, x).gpu_threads(x, y)
    return down


def tone(on_device: bool) -> halide.Func:
    """With maths, and look-ups in a table of bytes."""
    curve, result = halide.Func("curve"), halide.Func("toned")
    curve[x] = halide.cast(halide.UInt(8), x * x / 255)
    level = halide.clamp(halide.cast(halide.Int(32), picture[x, y] * 256), 0, 255)
    result[x, y] = halide.exp(-picture[x, y]) * curve[level] + halide.sqrt(picture[y, x])
    curve.compute_root()
    if on_device:
        tile(result)
    return result


def product(on_device: bool) -> halide.Func:
    result, k = halide.Func("product"), halide.RDom([(0, 64)])
    result[x, y] = halide.sum(picture[k.x, y] * picture[x, k.x])
    if on_device:
        tile(result)
    return result


def realize(pipeline: Callable[[bool], halide.Func], target: str) -> numpy.ndarray:
    result = pipeline("opencl" in target).realize([SIDE, SIDE], halide.Target(target))
    result.copy_to_host()
    return numpy.array(result)


for pipeline in blur, tone, product:
    assert_allclose(realize(pipeline, "host-opencl"), realize(pipeline, "host"), rtol=1e-4, err_msg=pipeline.__name__)
