/* clFFT's transforms of mixed radix, against the definition of the Fourier transform. */
#include "support/harness.h"
#include <clFFT.h>
#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { POINTS = 1 << 19, ROUNDS = 60, CHECKED_BINS = 8 };

static float complex signal[POINTS], spectrum[POINTS];

static void check_spectrum(size_t length, size_t start)
{
    for (size_t check = 0; check < CHECKED_BINS; check++) {
        size_t bin = lrand48() % length;
        double complex wanted = 0;
        for (size_t i = 0; i < length; i++)
            wanted += signal[start + i] * cexp(-2 * M_PI * I * (double)(bin * i % length) / (double)length);
        if (!(cabs(spectrum[start + bin] - wanted) < 1e-5 * sqrt((double)length)))
            fail("wrong result: bin %zu of %zu is %g off", bin, length, cabs(spectrum[start + bin] - wanted));
    }
}

static void transform(cl_mem input, cl_mem output, size_t length)
{
    clfftPlanHandle plan;
    size_t batch = POINTS / length;
    CHECK(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, &length));
    CHECK(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    CHECK(clfftSetPlanBatchSize(plan, batch));
    CHECK(clfftSetPlanDistance(plan, length, length));
    CHECK(clfftBakePlan(plan, 1, &queue, NULL, NULL));
    for (int round = 0; round < ROUNDS; round++)
        CHECK(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &input, &output, NULL));
    CHECK(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof spectrum, spectrum, 0, NULL, NULL));
    check_spectrum(length, 0);
    check_spectrum(length, (batch - 1) * length);
    CHECK(clfftDestroyPlan(&plan));
}

int main(void)
{
    static const size_t lengths[] = {60, 343, 1000, 1024, 2310, 30000};
    clfftSetupData setup;
    open_device();
    CHECK(clfftInitSetupData(&setup));
    CHECK(clfftSetup(&setup));
    for (size_t i = 0; i < POINTS; i++)
        signal[i] = drand48() - 0.5 + (drand48() - 0.5) * I;
    cl_mem input = buffer_of(sizeof signal), output = buffer_of(sizeof spectrum);
    CHECK(clEnqueueWriteBuffer(queue, input, CL_TRUE, 0, sizeof signal, signal, 0, NULL, NULL));
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        transform(input, output, lengths[i]);
    CHECK(clfftTeardown());
}
