"""LightGBM grows boosted trees from histograms that OpenCL builds, and from those of its own CPU code."""
import os

import lightgbm
import numpy
from numpy.testing import assert_allclose

ROWS, TREES = (10_000, 4) if "WEFT_CHECK" in os.environ else (100_000, 20)

random = numpy.random.default_rng(1)
features = random.normal(size=(ROWS, 32))
labels = numpy.sin(features[:, 0]) + (features[:, 1] > 0) * features[:, 2] + random.normal(0, 0.1, len(features))


def predictions(device: str, bins: int) -> numpy.ndarray:
    parameters = {"device_type": device, "max_bin": bins, "gpu_use_dp": True, "verbosity": -1}
    return numpy.asarray(lightgbm.train(parameters, lightgbm.Dataset(features, labels), TREES).predict(features))


for bins in 15, 63, 255:  # each has kernels of its own
    wanted = predictions("cpu", bins)
    assert numpy.corrcoef(wanted, labels)[0, 1] > 0.8
    assert_allclose(predictions("gpu", bins), wanted, atol=1e-4)
