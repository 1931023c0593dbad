#include "support/planted.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ITEMS = 128, GROUP_ITEMS = 64, MAX_ARGUMENTS = 16, MAX_VALUE_BYTES = 256 };

static FILE *captured;
static int real_error;

int open_checking_device(void **state)
{
    setenv("WEFT_CHECK", "all", false);
    setenv("WEFT_THREADS", "1", false); /* two groups that race at the same moment may miss each other */
    return open_device(state);
}

static char *read_stream(FILE *stream)
{
    assert_non_null(stream);
    fseek(stream, 0, SEEK_END);
    size_t size = ftell(stream);
    char *text = calloc(1, size + 1);
    assert_int_equal(pread(fileno(stream), text, size, 0), size);
    fclose(stream);
    return text;
}

void begin_capture(void)
{
    captured = tmpfile();
    real_error = dup(STDERR_FILENO);
    dup2(fileno(captured), STDERR_FILENO);
}

char *end_capture(void)
{
    dup2(real_error, STDERR_FILENO);
    close(real_error);
    return read_stream(captured);
}

char *read_checks_file(const char *name)
{
    char path[1024];
    snprintf(path, sizeof path, TESTS_FOLDER "/checks/%s", name);
    return read_stream(fopen(path, "r"));
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static cl_mem make_memory(const char *name, const char *type, bool is_pipe)
{
    cl_int numbers[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        numbers[i] = i;
    if (is_pipe)
        return clCreatePipe(context, 0, sizeof(cl_int), ITEMS, NULL, NULL);
    if (starts_with(type, "image"))
        return clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_UNORM_INT8},
                             &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 16},
                             numbers, NULL);
    if (starts_with(name, "unset"))
        return clCreateBuffer(context, 0, sizeof numbers, NULL, NULL);
    return starts_with(name, "null") ? NULL : make_buffer(sizeof numbers, numbers);
}

/* No query gives the size of a value, so it comes from the name of its type. Structs are 32 bytes. */
static size_t value_size(const char *type)
{
    return strstr(type, "long") ? 8 : strstr(type, "int") || strstr(type, "float") ? 4 : 32;
}

/* Returns the memory object that it has made, if any. */
static cl_mem set_argument(cl_kernel kernel, cl_uint index, cl_mem previous)
{
    char name[64] = "", type[64] = "";
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL);
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        assert_ok(clSetKernelArg(kernel, index, GROUP_ITEMS * sizeof(cl_int), NULL));
        return NULL;
    }
    bool is_pipe = qualifiers & CL_KERNEL_ARG_TYPE_PIPE;
    if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE && !is_pipe) {
        cl_int value[MAX_VALUE_BYTES / sizeof(cl_int)];
        for (size_t i = 0; i < COUNT_OF(value); i++)
            value[i] = !starts_with(name, "zero");
        assert_ok(clSetKernelArg(kernel, index, value_size(type), value));
        return NULL;
    }
    bool is_same = starts_with(name, "same");
    cl_mem memory = is_same ? previous : make_memory(name, type, is_pipe);
    assert_ok(clSetKernelArg(kernel, index, sizeof(cl_mem), (const void *)&memory));
    return is_same ? NULL : memory;
}

/* Returns what it printed. Little else is captured, so that a failed assertion is seen. */
static char *run_one(cl_kernel kernel)
{
    cl_uint count;
    cl_mem memory[MAX_ARGUMENTS];
    assert_ok(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    assert_in_range(count, 0, MAX_ARGUMENTS);
    for (cl_uint i = 0; i < count; i++)
        memory[i] = set_argument(kernel, i, i ? memory[i - 1] : NULL);
    size_t size[3];
    assert_ok(
        clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof size, size, NULL));
    struct range range = RANGE(ITEMS, GROUP_ITEMS);
    if (size[0])
        range =
            (struct range){.global = {2 * size[0], size[1], size[2]}, .local = {size[0], size[1], size[2]}};
    begin_capture();
    cl_int status = enqueue_range(kernel, range) ?: clFinish(queue);
    char *output = end_capture();
    assert_ok(status);
    for (cl_uint i = 0; i < count; i++)
        if (memory[i])
            assert_ok(clReleaseMemObject(memory[i]));
    assert_ok(clReleaseKernel(kernel));
    return output;
}

char *run_planted(cl_program program)
{
    cl_uint count;
    assert_ok(clCreateKernelsInProgram(program, 0, NULL, &count));
    cl_kernel kernels[count];
    assert_ok(clCreateKernelsInProgram(program, count, kernels, NULL));
    char *output;
    size_t size;
    FILE *stream = open_memstream(&output, &size);
    for (cl_uint i = 0; i < count; i++) {
        char *part = run_one(kernels[i]);
        fputs(part, stream);
        free(part);
    }
    fclose(stream);
    return output;
}

static const char *next_line(const char *text)
{
    text = strchrnul(text, '\n');
    return *text ? text + 1 : text;
}

/* Whether a line of output is FILE:LINE:COLUMN: error: KIND: or a warning of that form. A note keeps the
 * kind. */
static bool parse_finding(const char *text, unsigned *line, char kind[32])
{
    char *end;
    const char *colon = text + strcspn(text, ":\n");
    if (*text == ' ' || *colon != ':')
        return false;
    *line = strtoul(colon + 1, &end, 10);
    end += strspn(end, ":0123456789");
    return *line && (starts_with(end, " note: ") || sscanf(end, " error: %31[a-z-]:", kind) == 1 ||
                     sscanf(end, " warning: %31[a-z-]:", kind) == 1);
}

static bool has_finding(const char *output, unsigned wanted_line, const char *wanted_kind)
{
    unsigned line;
    char kind[32] = "";
    for (; *output; output = next_line(output))
        if (parse_finding(output, &line, kind) && line == wanted_line && strcmp(kind, wanted_kind) == 0)
            return true;
    return false;
}

/* The kinds that a line names, from malloc. */
static char *expected_at(const char *source, unsigned line)
{
    for (; line > 1; line--)
        source = next_line(source);
    const char *end = strchrnul(source, '\n'), *comment = memmem(source, end - source, "// FINDS ", 9);
    return comment ? strndup(comment + 9, end - comment - 9) : strdup("");
}

void assert_findings(const char *source, const char *output)
{
    unsigned faults = 0, line = 1;
    for (const char *text = source; *text; text = next_line(text), line++) {
        char *kinds = expected_at(text, 1), *rest = kinds;
        for (const char *wanted; (wanted = strtok_r(rest, " ", &rest));)
            if (!has_finding(output, line, wanted)) {
                print_error("line %u: %s is not found\n", line, wanted);
                faults++;
            }
        free(kinds);
    }
    char kind[32] = "";
    for (const char *text = output; *text; text = next_line(text)) {
        char *kinds = parse_finding(text, &line, kind) ? expected_at(source, line) : NULL;
        /* A read that races may come before the write, depending on the width of vectors. */
        bool may_be_early = kinds && strstr(kinds, "data-race") && strcmp(kind, "uninitialized") == 0;
        if (kinds && !strstr(kinds, kind) && !may_be_early) {
            print_error("false alarm: %.*s", (int)(next_line(text) - text), text);
            faults++;
        }
        free(kinds);
    }
    if (getenv("WEFT_LOG"))
        fputs(output, stderr);
    assert_int_equal(faults, 0);
}

void check_planted(const char *name, const char *options)
{
    char *source = read_checks_file(name), *all_options;
    assert_true(asprintf(&all_options, "-cl-kernel-arg-info %s", options) > 0);
    cl_program program = build_program(source, all_options);
    char *output = run_planted(program);
    assert_findings(source, output);
    assert_ok(clReleaseProgram(program));
    free(output);
    free(all_options);
    free(source);
}
