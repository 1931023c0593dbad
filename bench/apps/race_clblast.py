"""CLBlast, untuned, beside the OpenBLAS that the second argument names."""
import sys
from ctypes import CDLL, byref, c_double, c_float, c_size_t, c_void_p

import numpy
import pyopencl
import pyopencl.array
from numpy.testing import assert_allclose
from turns import race, repeated

ROW_MAJOR, AS_IT_IS = 101, 111
TYPES = {"s": (numpy.float32, c_float), "d": (numpy.float64, c_double)}
clblast, openblas = CDLL("libclblast.so.1"), CDLL(sys.argv[2])
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))


def race_product(routine: str, size: int) -> None:
    """The routine is a GEMM or a GEMV."""
    element, scalar = TYPES[routine[0]]
    is_matrix = routine.endswith("mm")
    shape, stride = ((size, size), size) if is_matrix else ((size,), 1)
    random = numpy.random.default_rng(1)
    on_host = [random.uniform(-1, 1, each).astype(element) for each in ((size, size), shape, shape)]
    on_device = [pyopencl.array.to_device(queue, array) for array in on_host]
    layout, sizes = (ROW_MAJOR, *[AS_IT_IS] * (1 + is_matrix)), [size] * (2 + is_matrix)

    def own() -> None:
        a, b, c = (c_void_p(array.ctypes.data) for array in on_host)
        openblas[f"cblas_{routine}"](*layout, *sizes, scalar(1), a, size, b, stride, scalar(0), c, stride)

    def opencl() -> None:
        a, b, c = ((c_void_p(array.data.int_ptr), c_size_t(0), c_size_t(step))
                   for array, step in zip(on_device, (size, stride, stride)))
        status = clblast[f"CLBlast{routine.capitalize()}"](*layout, *map(c_size_t, sizes), scalar(1), *a, *b, scalar(0),
                                                           *c, byref(c_void_p(queue.int_ptr)), None)
        assert not status, f"{routine} failed with {status}"
        queue.finish()

    race(f"{routine}_{size}", repeated(own), repeated(opencl))
    assert_allclose(on_device[2].get(), on_host[2], atol=4 * size * numpy.finfo(element).eps)


race_product("sgemm", 1024)
race_product("dgemm", 1024)
race_product("sgemv", 4096)
