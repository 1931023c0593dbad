"""SasView's small-angle scattering models in doubles, against the same compiled as C."""
import numpy
from numpy.testing import assert_allclose
from sasmodels import core, direct_model

SPREADS = {"cylinder": "radius", "core_shell_ellipsoid": "radius_equat_core", "parallelepiped": "length_a",
           "barbell": "length", "fractal": "radius"}
angles = numpy.logspace(-3, -0.3, 512)

for name, parameter in SPREADS.items():
    values = {f"{parameter}_pd": 0.2, f"{parameter}_pd_n": 8}
    got, wanted = (direct_model.call_kernel(core.load_model(name, "double", platform).make_kernel([points]), values)
                   for platform, points in (("ocl", angles), ("dll", angles[::32].copy())))
    assert_allclose(got[::32], wanted, rtol=1e-8, err_msg=name)
