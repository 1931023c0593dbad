"""OpenMM's OpenCL platform beside its CPU platform: the protein in water that it ships, with PME."""
from pathlib import Path

import openmm
from openmm import app
from run_openmm import assert_agrees, context_on
from turns import Turn, race, repeated

STEPS = 20


def stepping(context: openmm.Context) -> Turn:
    return repeated(lambda: (context.getIntegrator().step(STEPS), context.getState(getPositions=True)))


protein = app.PDBFile(str(Path(app.__file__).parent / "data/test.pdb"))
system = app.ForceField("amber14-all.xml", "amber14/tip3pfb.xml").createSystem(
    protein.topology, nonbondedMethod=app.PME, constraints=app.HBonds)
own, opencl = (context_on(platform, system, protein.positions) for platform in ("CPU", "OpenCL"))
race(f"pme_{STEPS}_steps", stepping(own), stepping(opencl))
assert_agrees(opencl, "CPU")
