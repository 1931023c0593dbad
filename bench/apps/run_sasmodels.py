"""SasView's small-angle scattering models in doubles, against the same compiled as C."""
from collections.abc import Callable

import numpy
from numpy.testing import assert_allclose
from sasmodels import core, direct_model

SPREADS = {"cylinder": "radius", "core_shell_ellipsoid": "radius_equat_core", "parallelepiped": "length_a",
           "barbell": "length", "fractal": "radius"}
ANGLES = numpy.logspace(-3, -0.3, 512)


def intensities(name: str, platform: str, angles: numpy.ndarray) -> Callable[[], numpy.ndarray]:
    kernel = core.load_model(name, "double", platform).make_kernel([angles.copy()])
    return lambda: direct_model.call_kernel(kernel, {f"{SPREADS[name]}_pd": 0.2, f"{SPREADS[name]}_pd_n": 8})


def assert_agrees(name: str) -> None:
    got, wanted = intensities(name, "ocl", ANGLES)(), intensities(name, "dll", ANGLES[::32])()
    assert_allclose(got[::32], wanted, rtol=1e-8, err_msg=name)


if __name__ == "__main__":
    for name in SPREADS:
        assert_agrees(name)
