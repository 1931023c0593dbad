"""Times each application's OpenCL path beside its own CPU code. The programs are bench/apps/race_*."""
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from applications import GPU_ONLY, ROOT, command_for, execute, failure, find_programs, stand_in, witnessed
from drivers import FAILED, Table, conda_prefix

RACES = find_programs("race")
OWN = "own code"
TIME_LIMIT = 900


def race(name: str, driver: str, turns: int) -> dict[str, tuple[float, float]]:
    """The milliseconds of the own code and of the OpenCL path, by row. Empty if the program failed."""
    command = [*stand_in(name, driver), *command_for(name, RACES[name]), str(turns)]
    if name == "clblast":  # Debian's OpenBLAS does not know recent CPUs.
        command.append(str(conda_prefix("openblas", "libopenblas") / "lib/libopenblas.so.0"))
    with tempfile.TemporaryDirectory() as home:
        seconds, status, output = execute(command, driver, Path(home), TIME_LIMIT)
        seconds, outcome = failure(seconds, status, output) if status else witnessed(seconds, driver, Path(home))
    print(f"{name} on {driver}: {outcome}", file=sys.stderr)
    rows = re.findall(r"^row (\S+) (\S+) (\S+)$", output, re.MULTILINE) if seconds != FAILED else []
    return {f"{name} {row}": (float(own), float(opencl)) for row, own, opencl in rows}


def compare_with_own_code(names: list[str], drivers: list[str], turns: int) -> bool:
    """Prints the table, and returns whether any failed on Weft."""
    for variable in [variable for variable in os.environ if variable.startswith("OPENBLAS_")]:
        del os.environ[variable]
    subprocess.run([ROOT / "scripts/install-packages", "native", *names], check=True)
    subprocess.run([ROOT / "scripts/build", "product"], check=True)
    table, means = Table(peers=(OWN,)), {}
    for name in names:
        times = {driver: race(name, driver, turns) for driver in drivers if driver == "weft" or name not in GPU_ONLY}
        # The own code's time is of the turns beside Weft, if Weft ran.
        own_times = {row: own for driver in sorted(times, key="weft".__eq__) for row, (own, _) in times[driver].items()}
        for row, own in own_times.items():
            table.record(row, OWN, own)
            for driver in drivers:
                table.record(row, driver, times.get(driver, {}).get(row, (FAILED, FAILED))[1])
        if times.get("weft"):
            means[name] = statistics.geometric_mean(own / opencl for own, opencl in times["weft"].values())
    if table.samples:
        table.print("native (ms)")
    if means:
        print(f"geomean {statistics.geometric_mean(means.values()):.2f}x over {len(means)} of {len(names)} "
              f"applications: {', '.join(f'{name} {mean:.2f}x' for name, mean in means.items())}")
    return "weft" in drivers and len(means) < len(names)
