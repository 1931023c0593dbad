"""FFmpeg's OpenCL filters, with their uploads and downloads, beside their software twins."""
import time
from collections.abc import Callable

from run_ffmpeg import FILTERS, assert_agrees, last_luma, on_device
from turns import Turn, race

FRAMES = 300


def each_frame(run: Callable[[str, int], object], filters: str) -> Turn:
    """Start-up is taken off, as the time of a run with one frame."""
    def seconds(frames: int) -> float:
        start = time.perf_counter()
        run(filters, frames)
        return time.perf_counter() - start
    return lambda: (seconds(1 + FRAMES) - seconds(1)) / FRAMES


for accelerated, twin, tolerance in FILTERS:
    race(twin.partition("=")[0], each_frame(last_luma, twin), each_frame(on_device, accelerated))
    assert_agrees(accelerated, twin, tolerance)
