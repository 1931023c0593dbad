"""SasView's models on OpenCL, beside the same compiled as C, which runs on one CPU."""
from run_sasmodels import ANGLES, SPREADS, assert_agrees, intensities
from turns import race, repeated

for name in SPREADS:
    race(name, *(repeated(intensities(name, platform, ANGLES[::4])) for platform in ("dll", "ocl")))
    assert_agrees(name)
