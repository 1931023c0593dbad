"""GROMACS with its short-ranged forces and PME on OpenCL, beside its own CPU code."""
import re
from pathlib import Path

from run_gromacs import assert_agrees, simulate
from turns import race

STEPS = 200


def step_seconds(device: str) -> float:
    """Of the second half of a run."""
    simulate(device, f"-nsteps {STEPS} -resethway")
    return float(re.findall(r"Time: +\S+ +(\S+)", Path("md.log").read_text())[0]) / (STEPS / 2)


race("water_step", lambda: step_seconds("cpu"), lambda: step_seconds("gpu"))
assert_agrees()
