"""clFFT beside FFTW with measured plans, on batches of complex floats."""
import os
from ctypes import CDLL, byref, c_size_t, c_void_p

import numpy
import pyopencl
import pyopencl.array
from numpy.testing import assert_allclose
from turns import race, repeated

POINTS = 1 << 20
FORWARD, ONE_DIMENSION, OUT_OF_PLACE, MEASURE = -1, 1, 2, 0
clfft, fftw = CDLL("libclFFT.so.2"), CDLL("libfftw3f_threads.so.3")
fftw.fftwf_plan_many_dft.restype = c_void_p
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
queues = byref(c_void_p(queue.int_ptr))


def call(name: str, *arguments: object) -> None:
    status = clfft[f"clfft{name}"](*arguments)
    assert not status, f"clfft{name} failed with {status}"


def race_transform(length: int) -> None:
    batch, size, plan = POINTS // length, c_size_t(length), c_size_t()
    signal, spectrum = numpy.zeros((2, batch * length), numpy.complex64)
    own_plan = c_void_p(fftw.fftwf_plan_many_dft(1, byref(size), batch, c_void_p(signal.ctypes.data), None, 1, length,
                                                 c_void_p(spectrum.ctypes.data), None, 1, length, FORWARD, MEASURE))
    signal.view(numpy.float32)[:] = numpy.random.default_rng(1).uniform(-1, 1, 2 * signal.size)
    on_device = [pyopencl.array.to_device(queue, array) for array in (signal, spectrum)]
    buffers = [byref(c_void_p(array.data.int_ptr)) for array in on_device]
    call("CreateDefaultPlan", byref(plan), c_void_p(queue.context.int_ptr), ONE_DIMENSION, byref(size))
    call("SetResultLocation", plan, OUT_OF_PLACE)
    call("SetPlanBatchSize", plan, c_size_t(batch))
    call("SetPlanDistance", plan, size, size)

    def opencl() -> None:
        call("EnqueueTransform", plan, FORWARD, 1, queues, 0, None, None, *buffers, None)
        queue.finish()

    race(f"length_{length}", repeated(lambda: fftw.fftwf_execute(own_plan)), repeated(opencl))
    assert_allclose(on_device[1].get(), spectrum, atol=1e-5 * length ** 0.5)


fftw.fftwf_init_threads()
fftw.fftwf_plan_with_nthreads(len(os.sched_getaffinity(0)))
call("Setup", None)
for length in (256, 1000, 4096, 65536):
    race_transform(length)
call("Teardown")
