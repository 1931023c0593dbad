/* Every builtin that Clang's header declares for this device can be called, in each language version. */
#include "support/support.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PARAMETERS = 16 };

/* The header has overloads of these that the specification lacks. Other tests call the real ones. */
static const char *const misdeclared[] = {"intel_sub_group_broadcast", "intel_sub_group_block_write_ui",
                                          "_ul16"};

static void enable_names(FILE *command, cl_device_info query)
{
    static cl_name_version names[256];
    size_t size;
    assert_ok(clGetDeviceInfo(device, query, sizeof names, names, &size));
    for (size_t i = 0; i < size / sizeof *names; i++)
        fprintf(command, ",+%s", names[i].name);
}

/* Clang's dump of the header, in which a function is a line "... NAME 'RESULT (TYPE, TYPE)'". */
static FILE *dump_header(const char *options)
{
    char *text;
    size_t size;
    FILE *command = open_memstream(&text, &size);
    fprintf(command, "clang-22 -x cl --target=spir64 %s -cl-no-stdinc -include opencl-c.h -fsyntax-only",
            options);
    fputs(" -Xclang -ast-dump -Xclang -cl-ext=-all", command);
    enable_names(command, CL_DEVICE_EXTENSIONS_WITH_VERSION);
    enable_names(command, CL_DEVICE_OPENCL_C_FEATURES);
    /* For these it declares functions on read-write images that the specification lacks. */
    fputs(",-cl_khr_mipmap_image,-cl_khr_mipmap_image_writes /dev/null", command);
    fclose(command);
    FILE *dump = popen(text, "r"); // NOLINT(bugprone-command-processor)
    assert_non_null(dump);
    free(text);
    return dump;
}

static bool is_misdeclared(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(misdeclared); i++)
        if (strstr(name, misdeclared[i]))
            return true;
    return false;
}

static bool must_be_parameter(const char *type)
{
    return strstr(type, "image") || strstr(type, "sampler");
}

static void write_call(FILE *source, int serial, const char *name, char **types, int count)
{
    fprintf(source, "kernel void call%d(int unused", serial);
    for (int i = 0; i < count; i++)
        if (must_be_parameter(types[i]))
            fprintf(source, ", %s a%d", types[i], i);
    fputs(") {", source);
    for (int i = 0; i < count; i++)
        if (!must_be_parameter(types[i]))
            fprintf(source, " %s a%d;", types[i], i);
    fprintf(source, " (void)%s(", name);
    for (int i = 0; i < count; i++)
        fprintf(source, "%sa%d", i ? "," : "", i);
    fputs("); }\n", source);
}

/* Writes a kernel that calls the function declared in `line`, if there is one. */
static bool write_caller(FILE *source, char *line, int serial)
{
    char *quote = strchr(line, '\''), *types[MAX_PARAMETERS];
    if (!strstr(line, "-FunctionDecl") || !quote || strstr(line, "...") || strstr(line, "implicit"))
        return false;
    quote[-1] = '\0';
    const char *name = strrchr(line, ' ') + 1;
    if (is_misdeclared(name))
        return false;
    char *list = strchr(quote, '(') + 1;
    *strchr(list, ')') = '\0';
    int count = 0;
    while (list && strcmp(list, "void") != 0 && count < MAX_PARAMETERS)
        types[count++] = strsep(&list, ",");
    write_call(source, serial, name, types, count);
    return true;
}

static void all_link(void **state)
{
    const char *options = *state;
    char *text, *line = NULL;
    size_t size, capacity = 0;
    FILE *source = open_memstream(&text, &size), *dump = dump_header(options);
    fputs(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#pragma clang diagnostic ignored \"-Weverything\"\n",
        source);
    int count = 0;
    while (getline(&line, &capacity, dump) > 0)
        count += write_caller(source, line, count);
    assert_int_equal(pclose(dump), 0);
    fclose(source);
    assert_true(count > 10000);
    clReleaseProgram(build_program(text, options));
    free(line);
    free(text);
}

/* Otherwise the test above would prove nothing. */
static void a_missing_one_is_noticed(void **state)
{
    (void)state;
    cl_program program = make_program(SOURCE(__attribute__((overloadable, const)) int missing(int);
                                             kernel void call(int a) { (void)missing(a); }));
    assert_status(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    clReleaseProgram(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(all_link, "-cl-std=CL1.2"),
        cmocka_unit_test_prestate(all_link, "-cl-std=CL2.0"),
        cmocka_unit_test_prestate(all_link, "-cl-std=CL3.0"),
        cmocka_unit_test(a_missing_one_is_noticed),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
