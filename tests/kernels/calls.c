/* What a function that stays a call can reach, where the random kernels do not go. */
#include "support/support.h"

enum { ITEMS = 96, GROUP = 24 };

#define STAYS __attribute__((noinline))

/* The kernel `k` must store `factor * id + 1` for each work-item. */
static void expect_line(const char *source, const char *options, int factor)
{
    cl_kernel kernel = build_kernel(source, options, "k");
    int values[ITEMS] = {0};
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(values));
    for (int id = 0; id < ITEMS; id++)
        assert_int_equal(values[id], factor * id + 1);
    assert_ok(clReleaseKernel(kernel));
}

static void it_reaches_program_scope_variables(void **state)
{
    (void)state;
    expect_line(SOURCE_WITH_MACROS(
                    global int sums[96], one = 1;

                    STAYS void add(int x) { sums[get_global_id(0)] += x * one; }

                    kernel void k(global int *out) {
                        add(get_global_id(0));
                        add(1);
                        out[get_global_id(0)] = sums[get_global_id(0)];
                    }),
                "-cl-std=CL3.0", 1);
}

static void it_reaches_local_memory_between_barriers(void **state)
{
    (void)state;
    expect_line(SOURCE_WITH_MACROS(
                    STAYS int swap(local int *row, int at, int x) {
                        int old[2] = {row[at], x};
                        row[at] = x;
                        return old[x < 0];
                    }

                    kernel void k(global int *out) {
                        local int other[24], row[24];
                        int id = get_global_id(0), own = get_local_id(0);
                        other[own] = 1;
                        swap(row, own, id + 23 - 2 * own);
                        barrier(CLK_LOCAL_MEM_FENCE);
                        out[id] = swap(row, 23 - own, 0) + other[23 - own];
                    }),
                "", 1);
}

static void it_may_have_the_name_of_a_c_function(void **state)
{
    (void)state;
    expect_line(SOURCE_WITH_MACROS(
                    STAYS int memset(int x, int y) { return x + y; }

                    kernel void k(global int *out) {
                        int id = get_global_id(0), large[2000];
                        large[id] = 1;
                        out[id] = memset(memset(id, id), large[id + out[id]] + large[id + 1]);
                    }),
                "-g", 2);
}

static void a_dead_end_in_it_ends_the_work_item(void **state)
{
    (void)state;
    expect_line(SOURCE_WITH_MACROS(
                    STAYS void stop_if(int condition) {
                        if (condition)
                            __builtin_unreachable();
                    }

                    kernel void k(global int *out) {
                        int id = get_global_id(0);
                        stop_if(out[id]);
                        out[id] = id + 1;
                        stop_if(out[id]);
                        out[id] = 0;
                    }),
                "", 1);
}

static void it_changes_only_its_own_copy_of_a_struct_argument(void **state)
{
    (void)state;
    struct {
        int values[40];
    } table;
    for (int i = 0; i < 40; i++)
        table.values[i] = 10 * i;
    cl_kernel kernel = build_kernel(SOURCE_WITH_MACROS(
                                        typedef struct { int values[40]; } table;

                                        STAYS int look_up(const table *t, int i) { return t->values[i]; }

                                        STAYS int bump(table t, int i) {
                                            t.values[i] += 1;
                                            return look_up(&t, i) + t.values[39];
                                        }

                                        kernel void k(global int *out, table t) {
                                            int i = get_global_id(0) % 39;
                                            out[get_global_id(0)] = bump(t, i) + bump(t, i) + look_up(&t, i);
                                        }),
                                    "", "k");
    int sums[ITEMS];
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(sums), VALUE(table));
    for (int id = 0; id < ITEMS; id++)
        assert_int_equal(sums[id], 30 * (id % 39) + 2 * (1 + 390));
    assert_ok(clReleaseKernel(kernel));
}

static void it_reads_either_of_two_images(void **state)
{
    (void)state;
    cl_uchar bytes[ITEMS];
    cl_uint words[ITEMS], sums[ITEMS];
    for (int x = 0; x < ITEMS; x++) {
        bytes[x] = x;
        words[x] = 1000 * x;
    }
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE1D, .image_width = ITEMS};
    cl_mem narrow = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_UNSIGNED_INT8},
                                  &shape, bytes, NULL);
    cl_mem wide = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_UNSIGNED_INT32},
                                &shape, words, NULL);
    cl_kernel kernel =
        build_kernel(SOURCE_WITH_MACROS(
                         STAYS uint sum(read_only image1d_t same, read_only image1d_t either) {
                             int x = get_global_id(0);
                             return read_imageui(same, x).x + read_imageui(either, x).x;
                         }

                         kernel void k(global uint * out, read_only image1d_t a, read_only image1d_t b) {
                             out[get_global_id(0)] = sum(a, a) + sum(a, b);
                         }),
                     "", "k");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(sums), VALUE(narrow), VALUE(wide));
    for (int x = 0; x < ITEMS; x++)
        assert_int_equal(sums[x], 1003 * x);
    assert_ok(clReleaseKernel(kernel) | clReleaseMemObject(narrow) | clReleaseMemObject(wide));
}

/* The compiler cuts this one into pieces, out of which the work-items leave at different places. */
static void a_kernel_with_very_many_branches_keeps_its_values(void **state)
{
    (void)state;
    expect_line("#define SIX(x) x x x x x x\n" SOURCE(kernel void k(global int *out) {
                    int id = get_global_id(0), steps = out[id];
                    SIX(SIX(SIX(SIX(if (++steps > 13 * id) goto done;))))
                done:
                    out[id] = steps;
                }),
                "", 13);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_reaches_program_scope_variables),
        cmocka_unit_test(it_reaches_local_memory_between_barriers),
        cmocka_unit_test(it_may_have_the_name_of_a_c_function),
        cmocka_unit_test(a_dead_end_in_it_ends_the_work_item),
        cmocka_unit_test(it_changes_only_its_own_copy_of_a_struct_argument),
        cmocka_unit_test(it_reads_either_of_two_images),
        cmocka_unit_test(a_kernel_with_very_many_branches_keeps_its_values),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
