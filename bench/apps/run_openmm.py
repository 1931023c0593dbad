"""OpenMM's molecular dynamics of a box of water, against its reference platform."""
import numpy
import openmm
from numpy.testing import assert_allclose
from openmm import app, unit


def context_on(platform: str, system: openmm.System, positions: object) -> openmm.Context:
    context = openmm.Context(system, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatformByName(platform))
    context.setPositions(positions)
    return context


def observe(context: openmm.Context) -> tuple[numpy.ndarray, float, float]:
    state = context.getState(getForces=True, getEnergy=True)
    forces, potential, kinetic = (quantity.value_in_unit_system(unit.md_unit_system) for quantity in (
        state.getForces(asNumpy=True), state.getPotentialEnergy(), state.getKineticEnergy()))
    return forces, potential, potential + kinetic


def assert_agrees(simulation: openmm.Context, platform: str) -> None:
    forces, potential, _ = observe(simulation)
    other = context_on(platform, simulation.getSystem(), simulation.getState(True).getPositions())
    wanted_forces, wanted_potential, _ = observe(other)
    assert numpy.linalg.norm(forces - wanted_forces) < 2e-3 * numpy.linalg.norm(wanted_forces), "wrong forces"
    assert_allclose(potential, wanted_potential, atol=10)


if __name__ == "__main__":
    force_field = app.ForceField("tip3p.xml")
    water = app.Modeller(app.Topology(), [])
    water.addSolvent(force_field, boxSize=openmm.Vec3(2.5, 2.5, 2.5))
    simulation = context_on("OpenCL", force_field.createSystem(water.topology, nonbondedMethod=app.PME),
                            water.positions)
    simulation.applyConstraints(1e-6)
    simulation.getIntegrator().step(50)
    energy_before = observe(simulation)[2]
    simulation.getIntegrator().step(100)
    assert_agrees(simulation, "Reference")
    assert_allclose(observe(simulation)[2], energy_before, atol=100)
