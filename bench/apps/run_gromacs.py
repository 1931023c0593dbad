"""GROMACS simulates a box of water, with its short-ranged forces and PME on OpenCL, and on its own CPU code."""
import os
import subprocess
from pathlib import Path

STEPS = 10 if "WEFT_CHECK" in os.environ else 100


def gmx(command: str, answers: str = "") -> None:
    # It knows GPUs by their vendors' names.
    subprocess.run(["gmx", "-quiet", "-nobackup", *command.split()], input=answers, capture_output=True, text=True,
                   check=True, env=os.environ | {"GMX_GPU_DISABLE_COMPATIBILITY_CHECK": "1"})


def simulate(device: str, options: str = "") -> None:
    gmx(f"mdrun -nb {device} -pme {device} -ntmpi 1 -notunepme {options}")


def energies_on(device: str) -> list[float]:
    """Four terms at every tenth step."""
    simulate(device)
    gmx("energy -xvg none", "LJ-(SR)\nCoulomb-(SR)\nCoul.-recip.\nKinetic-En.\n")
    return [float(term) for row in Path("energy.xvg").read_text().splitlines() for term in row.split()[1:]]


def assert_agrees() -> None:
    found, wanted = energies_on("gpu"), energies_on("cpu")
    assert len(found) == len(wanted) == 4 * (STEPS // 10 + 1)
    for term, wanted_term in zip(found, wanted):
        assert abs(term - wanted_term) < 1e-3 * abs(wanted_term), f"an energy is {term}, not {wanted_term}"


gmx("solvate -cs spc216.gro -box 3.7242 -o conf.gro")
molecules = int(Path("conf.gro").read_text().splitlines()[1]) // 3
Path("topol.top").write_text('#include "oplsaa.ff/forcefield.itp"\n#include "oplsaa.ff/spce.itp"\n'
                             f"[system]\nwater\n[molecules]\nSOL {molecules}\n")
Path("grompp.mdp").write_text(f"nsteps={STEPS}\ndt=0.001\ncoulombtype=PME\nnstenergy=10\nnstcalcenergy=10\n")
gmx("grompp")
if __name__ == "__main__":
    assert_agrees()
