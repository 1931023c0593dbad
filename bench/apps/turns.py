"""Times an application's own code and its OpenCL path in turns. The program's first argument is how many."""
import statistics
import sys
import time
from collections.abc import Callable

WARM_UP_SECONDS = 2.0  # in which a driver compiles and tunes
TURN_SECONDS = 0.15
PAUSE_SECONDS = 0.05  # in which the other path's threads stop spinning

Turn = Callable[[], float]  # gives the seconds of one operation


def repeated(operation: Callable[[], object]) -> Turn:
    def turn() -> float:
        times = [time.perf_counter()]
        while len(times) < 2 or times[-1] - times[0] < TURN_SECONDS:
            operation()
            times.append(time.perf_counter())
        return statistics.median(end - start for start, end in zip(times, times[1:]))
    return turn


def race(row: str, own: Turn, opencl: Turn) -> None:
    own()
    opencl()
    start = time.monotonic()
    while time.monotonic() - start < WARM_UP_SECONDS:
        opencl()
    samples: tuple[list[float], list[float]] = [], []
    for _ in range(int(sys.argv[1])):
        for turn, seconds in zip((own, opencl), samples):
            time.sleep(PAUSE_SECONDS)
            seconds.append(turn())
    print("row", row, *(1000 * statistics.median(seconds) for seconds in samples), flush=True)
