"""PyOpenCL's arrays, reductions, scans, radix sort and random numbers, against NumPy."""
import numpy
import pyopencl
from numpy.testing import assert_allclose, assert_array_equal
from pyopencl import algorithm, array, clmath, clrandom, scan

COUNT, ROUNDS = 1 << 21, 60

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
generator = clrandom.PhiloxGenerator(context, seed=1)

for _ in range(ROUNDS):
    reals = generator.normal(queue, COUNT, numpy.float32)
    waves = clmath.sin(reals) * reals + clmath.exp(-reals * reals)
    total, largest = array.dot(waves, waves).get(), array.max(waves).get()
x = reals.get()
assert_allclose([x.mean(), x.std(), (abs(x) < 1).mean()], [0, 1, 0.6827], atol=3e-3)
expected = numpy.sin(x) * x + numpy.exp(-x * x)
assert_allclose(waves.get(), expected, atol=1e-5)
assert_allclose([total, largest], [(expected.astype(float) ** 2).sum(), expected.max()], rtol=1e-3)

keys = generator.uniform(queue, COUNT, numpy.int32, a=0, b=1 << 24)
running_sum = scan.InclusiveScanKernel(context, numpy.int32, "a + b", neutral="0")
for _ in range(ROUNDS):
    sums = running_sum(keys.copy())
assert_array_equal(sums.get(), keys.get().cumsum(dtype=numpy.int32))

sort = algorithm.RadixSort(context, "int *keys", key_expr="keys[i]", sort_arg_names=["keys"])
(ordered,), _ = sort(keys, key_bits=24)
assert_array_equal(ordered.get(), numpy.sort(keys.get()))
