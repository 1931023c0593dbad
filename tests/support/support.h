/* What most tests need: one open device, and calls that fail the test instead of returning an error.
 *
 *     int main(void)
 *     {
 *         const struct CMUnitTest tests[] = {cmocka_unit_test(adds_one)};
 *         return cmocka_run_group_tests(tests, open_device, close_device);
 *     }
 *
 * A test program runs on the built driver with an empty cache, unless OCL_ICD_VENDORS is already set. */
#pragma once
#include "weft/opencl.h"
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* OpenCL C written as tokens. Preprocessor lines need a string. */
#define SOURCE(...) #__VA_ARGS__
/* The same, after the C preprocessor has expanded the macros in it. */
#define SOURCE_WITH_MACROS(...) SOURCE(__VA_ARGS__)

#define assert_status(call, expected) check_status(call, expected, #call, __FILE__, __LINE__)
#define assert_ok(call) check_status(call, CL_SUCCESS, #call, __FILE__, __LINE__)
void check_status(cl_int status, cl_int expected, const char *call, const char *file, int line);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

/* ---- The device ---- */

extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;

/* cmocka's group setup and teardown. */
int open_device(void **state);
int close_device(void **state);

cl_command_queue make_queue(cl_command_queue_properties flags);
void *extension_function(const char *name);

/* ---- Programs ---- */

cl_program make_program(const char *source);
cl_program build_program(const char *source, const char *options);
char *build_log(cl_program program); /* from malloc */
cl_kernel make_kernel(cl_program program, const char *name);
/* The kernel keeps its program alive. */
cl_kernel build_kernel(const char *source, const char *options, const char *name);

/* ---- Buffers ---- */

/* A copy of `data`, or zeros if that is NULL. */
cl_mem make_buffer(size_t bytes, const void *data);
void read_buffer(cl_mem buffer, size_t bytes, void *data);

/* Zeroed memory whose last byte is followed by a page that faults, as is the page before its first. */
void *allocate_guarded(size_t bytes);
void free_guarded(void *memory, size_t bytes);

/* ---- Launches ---- */

/* The dimensions are those in which `global` is not 0. With no `local`, the driver chooses. */
struct range {
    size_t global[3], local[3], offset[3];
};
#define RANGE(global_size, local_size) ((struct range){.global = {global_size}, .local = {local_size}})

struct argument {
    enum { PASS_VALUE, PASS_ARRAY } how;
    size_t size;
    const void *data;
};
/* A scalar, vector, struct or handle, from a variable or compound literal. */
#define VALUE(variable) ((struct argument){PASS_VALUE, sizeof(__typeof__(variable)), &(variable)})
#define LOCAL(bytes) ((struct argument){PASS_VALUE, bytes, NULL})
/* Host memory that the kernel sees as a buffer, and that holds the results afterwards. */
#define BYTES(pointer, bytes) ((struct argument){PASS_ARRAY, bytes, pointer})
#define ARRAY(array) BYTES(array, sizeof(array))

/* Enqueues on `queue` with the arguments that are set, and does not wait. */
cl_int enqueue_range(cl_kernel kernel, struct range range);

/* Sets the arguments, runs the kernel and waits: run_kernel(kernel, RANGE(64, 8), ARRAY(data), VALUE(n)). */
#define run_kernel(kernel, range, ...)                               \
    run_kernel_with(kernel, range, (struct argument[]){__VA_ARGS__}, \
                    COUNT_OF(((struct argument[]){__VA_ARGS__})))
void run_kernel_with(cl_kernel kernel, struct range range, const struct argument *arguments, size_t count);

/* The next of a repeatable sequence, which the first value of *state selects. */
uint64_t next_random(uint64_t *state);
