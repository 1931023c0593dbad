/* How cost grows with size. Figures are per command, statement or barrier, so linear growth is flat. */
#include "support/harness.h"
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 64, VARIABLES = 16 };

static cl_mem counters;
static cl_kernel bump;
static int operations;

/* A user event holds the commands back, so that all are queued at once. */
static int commands(int count)
{
    cl_int status;
    int before = int_at(queue, counters, 0);
    cl_event gate = clCreateUserEvent(context, &status);
    check(status, "clCreateUserEvent");
    CHECK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    for (int i = 0; i < count; i++)
        launch(queue, bump, ITEMS);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    expect(int_at(queue, counters, 0), before + count);
    CHECK(clReleaseEvent(gate));
    return operations = count;
}

/* Ends the kernel that `stream` holds, runs one group of it and checks its first result. */
static void run_generated(FILE *stream, char **source, unsigned expected)
{
    fputs("p[id] = v0; }\n", stream);
    fclose(stream);
    cl_kernel kernel = kernel_on(build(*source, ""), "generated", counters);
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){ITEMS}, 0, NULL, NULL));
    expect((unsigned)int_at(queue, counters, 0), expected);
    free(*source);
}

static int statements(int count)
{
    char *source;
    size_t size;
    unsigned values[VARIABLES];
    FILE *stream = open_memstream(&source, &size);
    fputs("kernel void generated(global uint *p) { uint id = get_global_id(0);\n", stream);
    for (int i = 0; i < VARIABLES; i++)
        fprintf(stream, "uint v%d = id + %u;\n", i, values[i] = i);
    for (int i = count - 1; i >= 0; i--) {
        int to = i % VARIABLES, left = (i + 1) % VARIABLES, right = (i + 5) % VARIABLES;
        fprintf(stream, "v%d += (v%d ^ %du) * 3 + (v%d >> 7);\n", to, left, i, right);
        values[to] += (values[left] ^ i) * 3 + (values[right] >> 7);
    }
    run_generated(stream, &source, values[0]);
    return operations = count;
}

static int barriers(int count)
{
    char *source;
    size_t size;
    unsigned values[ITEMS];
    FILE *stream = open_memstream(&source, &size);
    fprintf(stream, "kernel void generated(global uint *p) { local uint shared[2][%d];\n", ITEMS);
    fputs("uint id = get_local_id(0), v0 = id;\n", stream);
    for (int id = 0; id < ITEMS; id++)
        values[id] = id;
    for (int i = 0; i < count; i++) {
        fprintf(stream, "shared[%d][id] = v0; barrier(CLK_LOCAL_MEM_FENCE); ", i % 2);
        fprintf(stream, "v0 = v0 * 3 + shared[%d][(id + 1) %% %d];\n", i % 2, ITEMS);
        unsigned first = values[0];
        for (int id = 0; id < ITEMS; id++)
            values[id] = values[id] * 3 + (id + 1 < ITEMS ? values[id + 1] : first);
    }
    run_generated(stream, &source, values[0]);
    return operations = count;
}

static int commands_1k(void)
{
    return commands(1000);
}
static int commands_30k(void)
{
    return commands(30000);
}
static int commands_1m(void)
{
    return commands(1000000);
}
static int statements_2k(void)
{
    return statements(2000);
}
static int statements_20k(void)
{
    return statements(20000);
}
static int barriers_30(void)
{
    return barriers(30);
}
static int barriers_300(void)
{
    return barriers(300);
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {
        CASE(commands_1k),    CASE(commands_30k), CASE(commands_1m),  CASE(statements_2k),
        CASE(statements_20k), CASE(barriers_30),  CASE(barriers_300),
    };
    const struct bench_case *chosen = chosen_case(argc, argv, cases, COUNT_OF(cases));
    open_device();
    counters = zeroed_buffer(ITEMS * sizeof(int));
    bump =
        kernel_on(build("kernel void bump(global int *p) { p[get_global_id(0)]++; }", ""), "bump", counters);
    commands(1);
    long before = peak_kilobytes();
    time_once(chosen);
    printf("memory %.4f\n", (double)(peak_kilobytes() - before) / operations);
}
