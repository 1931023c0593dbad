"""FFmpeg's OpenCL filters, against their software twins."""
import subprocess

import numpy

WIDTH, HEIGHT, FRAMES = 1280, 720, 100
BORDER = 16  # The twins extend a picture's edges differently.
SHARPEN = "0 -1 0 -1 5 -1 0 -1 0"
# The OpenCL filter, its twin, and the mean difference that rounding explains.
FILTERS = [
    ("avgblur_opencl=3", "avgblur=3", 1.1),
    (f"convolution_opencl='{SHARPEN}'", f"convolution='{SHARPEN}'", 0.1),
    ("sobel_opencl", "sobel", 0.6),
    ("dilation_opencl=65535:65535:65535", "dilation", 0),
    ("unsharp_opencl", "unsharp", 1.1),
    ("transpose_opencl=1,transpose_opencl=1", "transpose=1,transpose=1", 0),
]


def last_luma(filters: str, frames: int, *options: str) -> numpy.ndarray:
    source = f"testsrc2={WIDTH}x{HEIGHT},format=yuv420p,noise=alls=20,loop=-1:1"
    output = subprocess.check_output([
        "ffmpeg", "-nostdin", "-loglevel", "error", *options, "-f", "lavfi", "-i", source,
        "-vf", f"{filters},format=yuv420p,select=eq(n\\,{frames - 1})", "-frames:v", "1", "-f", "rawvideo", "-"])
    luma = numpy.frombuffer(output, numpy.uint8, WIDTH * HEIGHT).reshape(HEIGHT, WIDTH)
    return luma[BORDER:-BORDER, BORDER:-BORDER].astype(int)


def on_device(filters: str, frames: int) -> numpy.ndarray:
    return last_luma(f"hwupload,{filters},hwdownload", frames, "-init_hw_device", "opencl")


def assert_agrees(accelerated: str, twin: str, tolerance: float) -> None:
    difference = abs(on_device(accelerated, FRAMES) - last_luma(twin, 1)).mean()
    assert difference <= tolerance, f"wrong result: {accelerated} is off by {difference} on average"


if __name__ == "__main__":
    for pair in FILTERS:
        assert_agrees(*pair)
