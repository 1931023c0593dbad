/* Sub-group block reads and writes of local memory, from source and from SPIR-V. */
#include "support/support.h"
#include <stdio.h>

enum { GROUPS = 3, GROUP = 64, LANES = 16, MOST_BYTES = GROUPS * GROUP * 16 * sizeof(cl_ulong) };

/* Each sub-group reads its block of one tile, and writes it to the opposite sub-group's place in another. */
static const char source[] = SOURCE(
    __attribute__((intel_reqd_sub_group_size(16))) kernel void mirror(global T *data, local T *second) {
        local T first[64 * N] __attribute__((aligned(16)));
        data += get_group_id(0) * 64 * N;
        for (uint i = get_local_id(0); i < 64 * N; i += 64)
            first[i] = data[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        uint own = get_sub_group_id() * 16 * N, opposite = (3 - get_sub_group_id()) * 16 * N;
        WRITE(second + opposite, READ(first + own) + (T)get_sub_group_local_id());
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = get_local_id(0); i < 64 * N; i += 64)
            data[i] = second[i];
    });

static void check_mirror(cl_kernel kernel, size_t size, size_t count)
{
    static cl_uchar before[MOST_BYTES], after[MOST_BYTES];
    uint64_t seed = size + count;
    for (size_t i = 0; i < sizeof before; i++)
        before[i] = after[i] = next_random(&seed) % 128; /* so that adding a lane carries nothing */
    size_t block = LANES * count * size, tile = GROUP * count * size;
    run_kernel(kernel, RANGE(GROUPS * GROUP, GROUP), ARRAY(after), LOCAL(tile));
    for (size_t i = 0; i < GROUPS * tile; i++) {
        size_t from = i / tile * tile + (tile - block - i % tile / block * block) + i % block;
        assert_int_equal(after[i], before[from] + (i % size ? 0 : i / size % LANES));
    }
    assert_ok(clReleaseKernel(kernel));
}

static void every_type_and_width_moves_its_block(void **state)
{
    (void)state;
    static const struct {
        const char *type, *suffix;
        size_t size, widest;
    } kinds[] = {{"uint", "", 4, 8},
                 {"uint", "_ui", 4, 8},
                 {"uchar", "_uc", 1, 16},
                 {"ushort", "_us", 2, 16},
                 {"ulong", "_ul", 8, 8}};
    for (size_t k = 0; k < COUNT_OF(kinds); k++)
        for (size_t count = 1; count <= kinds[k].widest; count *= 2) {
            char options[160];
            size_t shown = count > 1 ? count : 0;
            snprintf(options, sizeof options,
                     "-DT=%s -DN=%zu -DREAD=intel_sub_group_block_read%s%.0zu "
                     "-DWRITE=intel_sub_group_block_write%s%.0zu",
                     kinds[k].type, count, kinds[k].suffix, shown, kinds[k].suffix, shown);
            check_mirror(build_kernel(source, options, "mirror"), kinds[k].size, count);
        }
}

static void spirv_may_point_into_workgroup_storage(void **state)
{
    (void)state;
    static char module[4096];
    const char *command = "spirv-as --target-env spv1.2 -o - '" TESTS_FOLDER "/library/local_blocks.spvasm'";
    FILE *pipe = popen(command, "r"); /* NOLINT(bugprone-command-processor,cert-env33-c): a fixed command */
    assert_non_null(pipe);
    size_t size = fread(module, 1, sizeof module, pipe);
    assert_int_equal(pclose(pipe), 0);
    cl_program program = clCreateProgramWithIL(context, module, size, NULL);
    assert_ok(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = make_kernel(program, "rows");
    cl_uint words[2 * LANES];
    for (cl_uint i = 0; i < COUNT_OF(words); i++)
        words[i] = i;
    run_kernel(kernel, RANGE(LANES, LANES), ARRAY(words), LOCAL(sizeof words));
    for (cl_uint i = 0; i < LANES; i++)
        assert_int_equal(words[i], LANES + i);
    assert_ok(clReleaseKernel(kernel) | clReleaseProgram(program));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_and_width_moves_its_block),
        cmocka_unit_test(spirv_may_point_into_workgroup_storage),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
