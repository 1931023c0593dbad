/* Heat spreads over a plate whose rows are split among MPI ranks. After each step, neighbours exchange their
 * edge rows. The result is the same on any number of ranks.
 * usage: mpirun -n RANKS --bind-to socket heat_mpi */
#include "common.h"
#include <mpi.h>
#include <stdint.h>

enum { SIDE = 1024, STEPS = 200 };

static const char source[] = //
    "kernel void diffuse(global const float *from, global float *to)\n"
    "{\n"
    "    int at = get_global_id(1) * SIDE + get_global_id(0);\n"
    "    to[at] = 0.25f * (from[at - 1] + from[at + 1] + from[at - SIDE] + from[at + SIDE]);\n"
    "}\n";

typedef float row[SIDE];

/* A rank's rows count from 1. Row 0 and row count + 1 are its neighbours', or the cold rim. */
struct strip {
    int first, count;
    int above, below; /* ranks */
    row *now, *next;
};

static struct strip make_strip(int rank, int ranks)
{
    struct strip strip = {.first = SIDE * rank / ranks,
                          .above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
                          .below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
    strip.count = SIDE * (rank + 1) / ranks - strip.first;
    strip.now = calloc(strip.count + 2, sizeof(row));
    strip.next = calloc(strip.count + 2, sizeof(row));
    check(!strip.now || !strip.next, "allocate the plate");
    for (int y = 0; y < strip.count; y++)
        for (int x = 1; x < SIDE - 1; x++)
            strip.now[y + 1][x] = (strip.first + y) / 100 % 2 == x / 100 % 2 ? 100 : 0;
    return strip;
}

static void exchange_halos(const struct strip *strip)
{
    MPI_Sendrecv(strip->now[1], SIDE, MPI_FLOAT, strip->above, 0, strip->now[strip->count + 1], SIDE,
                 MPI_FLOAT, strip->below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(strip->now[strip->count], SIDE, MPI_FLOAT, strip->below, 0, strip->now[0], SIDE, MPI_FLOAT,
                 strip->above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* The device shares the host's memory, so kernels and MPI work on the same arrays with no copy. */
static void advance(struct session session, cl_kernel kernel, struct strip *strip)
{
    size_t offset[2] = {1, 1}, size[2] = {SIDE - 2, strip->count};
    check(clSetKernelArgSVMPointer(kernel, 0, strip->now), "pass the old plate");
    check(clSetKernelArgSVMPointer(kernel, 1, strip->next), "pass the new plate");
    check(clEnqueueNDRangeKernel(session.queue, kernel, 2, offset, size, NULL, 0, NULL, NULL), "launch");
    check(clFinish(session.queue), "run the kernel");
    row *old = strip->now;
    strip->now = strip->next;
    strip->next = old;
}

/* Summed as integers, so that the order of the sum does not matter. */
static uint64_t total_heat(const struct strip *strip)
{
    uint64_t own = 0, total = 0;
    for (int y = 1; y <= strip->count; y++)
        for (int x = 0; x < SIDE; x++)
            own += (uint64_t)(strip->now[y][x] * 0x1p24);
    MPI_Reduce(&own, &total, 1, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
    return total;
}

int main(int argc, char **argv)
{
    int rank, ranks, threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    cl_uint units;
    char options[32];
    struct session session = open_session();
    check(clGetDeviceInfo(session.device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL),
          "count CPUs");
    printf("Rank %d of %d has %u CPUs\n", rank, ranks, units);
    snprintf(options, sizeof options, "-DSIDE=%d", SIDE);
    cl_kernel kernel = kernel_from_source(session, source, options, "diffuse");

    struct strip strip = make_strip(rank, ranks);
    for (int step = 0; step < STEPS; step++) {
        exchange_halos(&strip);
        advance(session, kernel, &strip);
    }
    uint64_t heat = total_heat(&strip);
    if (rank == 0)
        printf("Heat after %d steps: %.7f\n", STEPS, (double)heat * 0x1p-24);

    free(strip.now);
    free(strip.next);
    check(clReleaseKernel(kernel), "release the kernel");
    close_session(session);
    return MPI_Finalize();
}
