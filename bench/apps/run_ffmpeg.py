"""FFmpeg's OpenCL filters, against their software twins."""
import subprocess

import numpy

WIDTH, HEIGHT, FRAMES = 1280, 720, 30
BORDER = 16  # The twins extend a picture's edges differently.
SHARPEN = "0 -1 0 -1 5 -1 0 -1 0"
# The OpenCL filter, its twin, the frames to run, and the mean difference that rounding explains.
FILTERS = [
    ("avgblur_opencl=3", "avgblur=3", FRAMES, 1.1),
    (f"convolution_opencl='{SHARPEN}'", f"convolution='{SHARPEN}'", FRAMES, 0.1),
    ("sobel_opencl", "sobel", FRAMES, 0.6),
    ("dilation_opencl=65535:65535:65535", "dilation", FRAMES, 0),
    ("unsharp_opencl", "unsharp", FRAMES, 1.1),
    ("transpose_opencl=1,transpose_opencl=1", "transpose=1,transpose=1", FRAMES, 0),
    ("nlmeans_opencl=5:5:5:5:5", "nlmeans=5:5:5:5:5", 3, 1.1),
]


def last_luma(filters: str, frames: int, *options: str) -> numpy.ndarray:
    source = f"testsrc2={WIDTH}x{HEIGHT},format=yuv420p,noise=alls=20,loop=-1:1"
    output = subprocess.check_output([
        "ffmpeg", "-nostdin", "-loglevel", "error", *options, "-f", "lavfi", "-i", source,
        "-vf", f"{filters},format=yuv420p,select=eq(n\\,{frames - 1})", "-frames:v", "1", "-f", "rawvideo", "-"])
    luma = numpy.frombuffer(output, numpy.uint8, WIDTH * HEIGHT).reshape(HEIGHT, WIDTH)
    return luma[BORDER:-BORDER, BORDER:-BORDER].astype(int)


for accelerated, twin, frames, tolerance in FILTERS:
    got = last_luma(f"hwupload,{accelerated},hwdownload", frames, "-init_hw_device", "opencl")
    difference = abs(got - last_luma(twin, 1)).mean()
    assert difference <= tolerance, f"wrong result: {accelerated} is off by {difference} on average"
