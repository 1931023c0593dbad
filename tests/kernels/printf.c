/* What kernels print reaches standard output whole, before their events complete. */
#include "support/support.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ITEMS = 20000 };

static char output[1 << 20];

/* Runs the kernel `say`, and leaves what it printed in `output`. */
static void capture(const char *source, size_t items)
{
    cl_kernel kernel = build_kernel(source, NULL, "say");
    FILE *sink = tmpfile();
    int original = dup(STDOUT_FILENO);
    assert_true(sink && fflush(stdout) == 0 && dup2(fileno(sink), STDOUT_FILENO) >= 0);
    cl_int status = enqueue_range(kernel, RANGE(items, 0)) | clFinish(queue);
    dup2(original, STDOUT_FILENO);
    close(original);
    assert_ok(status | clReleaseKernel(kernel));
    ssize_t size = pread(fileno(sink), output, sizeof output - 1, 0);
    assert_true(size >= 0 && fclose(sink) == 0);
    output[size] = '\0';
}

static void every_type_prints(void **state)
{
    (void)state;
    capture(SOURCE(kernel void say() {
                int result = printf("%c %s %hhd %lu %#x|", 'a', "text", (char)-1, ULONG_MAX, 255);
                printf("%.2f %g %.1v3hlf %v2ld %v4hhx|", 0.125f, 1e100, (float3)(1, 2, 3), (long2)(-1, 1),
                       (uchar4)171);
                printf("%d", result);
            }),
            1);
    assert_string_equal(output,
                        "a text -1 18446744073709551615 0xff|0.12 1e+100 1.0,2.0,3.0 -1,1 ab,ab,ab,ab|0");
}

static void each_active_work_item_prints_one_whole_line(void **state)
{
    (void)state;
    static bool seen[ITEMS];
    capture(SOURCE(kernel void say() {
                int id = get_global_id(0);
                if (id % 3)
                    printf("%d is %s, %v2hld\n", id, id % 2 ? "odd" : "even", (int2)(-id, id));
            }),
            ITEMS);
    for (char *line = strtok(output, "\n"); line; line = strtok(NULL, "\n")) {
        char expected[64];
        int id = (int)strtol(line, NULL, 10);
        (void)sprintf(expected, "%d is %s, %d,%d", id, id % 2 ? "odd" : "even", -id, id);
        assert_string_equal(line, expected);
        assert_false(seen[id]);
        seen[id] = true;
    }
    for (int id = 0; id < ITEMS; id++)
        assert_int_equal(seen[id], id % 3 != 0);
}

static void a_function_that_stays_a_call_prints_for_each_active_work_item(void **state)
{
    (void)state;
    capture(SOURCE(
                __attribute__((noinline)) void put(int digit) { printf("%d", digit); }

                kernel void say() {
                    put(1);
                    if (get_global_id(0) % 4 == 1)
                        put(2);
                }),
            37);
    int counts[2] = {0};
    for (const char *digit = output; *digit; digit++)
        counts[*digit == '2']++;
    assert_int_equal(counts[0], 37);
    assert_int_equal(counts[1], 9);
}

static void a_call_that_is_the_same_for_all_still_prints_for_each(void **state)
{
    (void)state;
    capture(SOURCE(kernel void say() { printf("x"); }), 37);
    assert_int_equal(strlen(output), 37);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_prints),
        cmocka_unit_test(each_active_work_item_prints_one_whole_line),
        cmocka_unit_test(a_function_that_stays_a_call_prints_for_each_active_work_item),
        cmocka_unit_test(a_call_that_is_the_same_for_all_still_prints_for_each),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
