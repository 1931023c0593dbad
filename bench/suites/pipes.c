/* Times a producer kernel and then its consumer, per thousand packets through a pipe. */
#include "support/harness.h"

enum { PACKETS = 1 << 18 };

static const char source[] =
    "kernel void produce_plain(global int *sums, write_only pipe int out)\n"
    "{ int packet = get_global_id(0) % 8; write_pipe(out, &packet); }\n"
    "kernel void consume_plain(global int *sums, read_only pipe int in)\n"
    "{ int packet; if (!read_pipe(in, &packet)) sums[get_global_id(0)] = packet; }\n"

    "kernel void produce_reserved(global int *sums, write_only pipe int out)\n"
    "{ reserve_id_t id = reserve_write_pipe(out, 2); if (!is_valid_reserve_id(id)) return;\n"
    "  int packet = get_global_id(0) % 8, zero = 0;\n"
    "  write_pipe(out, id, 0, &packet); write_pipe(out, id, 1, &zero); commit_write_pipe(out, id); }\n"
    "kernel void consume_reserved(global int *sums, read_only pipe int in)\n"
    "{ reserve_id_t id = reserve_read_pipe(in, 2); if (!is_valid_reserve_id(id)) return;\n"
    "  int first, second; read_pipe(in, id, 0, &first); read_pipe(in, id, 1, &second);\n"
    "  commit_read_pipe(in, id); sums[get_global_id(0)] = first + second; }\n"

    "kernel void produce_grouped(global int *sums, write_only pipe int out)\n"
    "{ reserve_id_t id = work_group_reserve_write_pipe(out, get_local_size(0));\n"
    "  if (!is_valid_reserve_id(id)) return;\n"
    "  int packet = get_global_id(0) % 8; write_pipe(out, id, get_local_id(0), &packet);\n"
    "  work_group_commit_write_pipe(out, id); }\n"
    "kernel void consume_grouped(global int *sums, read_only pipe int in)\n"
    "{ reserve_id_t id = work_group_reserve_read_pipe(in, get_local_size(0));\n"
    "  if (!is_valid_reserve_id(id)) return;\n"
    "  int packet; read_pipe(in, id, get_local_id(0), &packet);\n"
    "  work_group_commit_read_pipe(in, id); sums[get_global_id(0)] = packet; }\n";

static cl_program program;
static cl_mem sums, channel;

static void expect_all_arrived(size_t items)
{
    cl_int status;
    int *values = clEnqueueMapBuffer(queue, sums, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, items * sizeof(int),
                                     0, NULL, NULL, &status);
    check(status, "clEnqueueMapBuffer");
    int total = 0;
    for (size_t i = 0; i < items; i++) {
        total += values[i];
        values[i] = 0;
    }
    expect(total, items / 8 * 28);
    CHECK(clEnqueueUnmapMemObject(queue, sums, values, 0, NULL, NULL));
}

static int produce_and_consume(const char *producer, const char *consumer, size_t items)
{
    static cl_kernel kernels[2];
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        if (!kernels[i])
            kernels[i] = kernel_on(program, i ? consumer : producer, sums);
        CHECK(clSetKernelArg(kernels[i], 1, sizeof channel, &channel));
        CHECK(clEnqueueNDRangeKernel(queue, kernels[i], 1, NULL, &items, &(size_t){256}, 0, NULL, NULL));
    }
    expect_all_arrived(items);
    return PACKETS / 1000;
}

static int single_packets(void)
{
    return produce_and_consume("produce_plain", "consume_plain", PACKETS);
}

static int item_reservations(void)
{
    return produce_and_consume("produce_reserved", "consume_reserved", PACKETS / 2);
}

static int group_reservations(void)
{
    return produce_and_consume("produce_grouped", "consume_grouped", PACKETS);
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {CASE(single_packets), CASE(item_reservations),
                                              CASE(group_reservations)};
    const struct bench_case *chosen = chosen_case(argc, argv, cases, COUNT_OF(cases));
    open_device();
    program = build(source, "-cl-std=CL2.0");
    sums = zeroed_buffer(PACKETS * sizeof(int));
    cl_int status;
    channel = clCreatePipe(context, 0, sizeof(int), PACKETS, NULL, &status);
    check(status, "clCreatePipe");
    time_steadily(chosen);
}
