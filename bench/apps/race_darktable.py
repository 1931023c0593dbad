"""darktable's pixel pipeline with OpenCL and without, for the later pictures of one export."""
import re
import statistics

from run_darktable import assert_agrees, develop
from turns import race

COPIES = 4


def pipeline_seconds(opencl: str) -> float:
    times = re.findall(r"pixel pipeline processing took ([\d.]+) secs", develop(opencl, COPIES)[1])
    assert len(times) == COPIES
    return statistics.median(map(float, times[1:]))


race("export", lambda: pipeline_seconds("false"), lambda: pipeline_seconds("true"))
assert_agrees()
