/* Runs one workload file (docs/benchmarks.md has the format), checks its results and times it.
 * usage: bench-kernels WORKLOAD.cl REFERENCE [SECONDS [MODULE.spv]]
 * REFERENCE is written if it is missing, and compared against otherwise. */
#include "support/harness.h"
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINES = 32, MAX_WORDS = 40, MAX_PASSES = 400 };

enum type { U8, I32, I64, F32, F64 };
static const char *const type_names[] = {"uchar", "int", "long", "float", "double"};
static const size_t type_sizes[] = {1, 4, 8, 4, 8};

struct array {
    const char *name;
    enum type type;
    size_t count, region[3]; /* region[0] is 0 for a buffer */
    int checked;
    double tolerance, outliers;
    void *initial;
    cl_mem mem;
};

struct command {
    cl_kernel kernel;
    cl_uint dims;
    size_t global[3], local[3];
    int times, arg_count;
    char **args;
};

static struct array arrays[MAX_LINES];
static struct command commands[MAX_LINES];
static int array_count, command_count;

static double number(const char *text)
{
    char *end = NULL;
    double value = text ? strtod(text, &end) : 0;
    if (end == text || *end)
        fail("'%s' is not a number", text ? text : "");
    return value;
}

static double random_unit(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 11) * 0x1p-53;
}

static void store(enum type type, void *data, size_t i, double value)
{
    switch (type) {
    case U8:
        ((uint8_t *)data)[i] = (uint8_t)(int64_t)value;
        break;
    case I32:
        ((int32_t *)data)[i] = (int32_t)(int64_t)floor(value);
        break;
    case I64:
        ((int64_t *)data)[i] = (int64_t)value;
        break;
    case F32:
        ((float *)data)[i] = (float)value;
        break;
    case F64:
        ((double *)data)[i] = value;
        break;
    }
}

static long double load(enum type type, const void *data, size_t i)
{
    switch (type) {
    case U8:
        return ((const uint8_t *)data)[i];
    case I32:
        return ((const int32_t *)data)[i];
    case I64:
        return ((const int64_t *)data)[i];
    case F32:
        return ((const float *)data)[i];
    default:
        return ((const double *)data)[i];
    }
}

static int type_named(const char *name, size_t length)
{
    for (int t = U8; t <= F64; t++)
        if (strlen(type_names[t]) == length && !strncmp(name, type_names[t], length))
            return t;
    fail("unknown type in '%s'", name);
}

static cl_uint parse_range(const char *text, size_t range[3])
{
    cl_uint count = 0;
    for (char *end = "x"; count < 3 && *end == 'x'; text = end + 1)
        range[count++] = strtoull(text, &end, 10);
    return count;
}

static void fill(struct array *array, char **words)
{
    int uniform = !strcmp(words[0], "uniform"), sums = !strcmp(words[0], "offsets");
    if (!uniform && !sums && strcmp(words[0], "zero") != 0)
        fail("unknown fill '%s'", words[0]);
    double low = uniform || sums ? number(words[1]) : 0, high = uniform || sums ? number(words[2]) : 0,
           sum = 0;
    array->initial = malloc(array->count * type_sizes[array->type]);
    for (size_t i = 0; i < array->count; i++) {
        double value = low + (high - low) * random_unit();
        store(array->type, array->initial, i, sums ? sum : value);
        sum += floor(value);
    }
    words += uniform || sums ? 3 : 1;
    if (words[0] && !strcmp(words[0], "check")) {
        array->checked = 1;
        array->tolerance = number(words[1]);
        array->outliers = words[2] ? number(words[2]) : 0;
    }
}

static void transfer(struct array *array, void *host, int to_device)
{
    size_t origin[3] = {0}, bytes = array->count * type_sizes[array->type];
    if (array->region[0] && to_device)
        CHECK(clEnqueueWriteImage(queue, array->mem, CL_TRUE, origin, array->region, 0, 0, host, 0, NULL,
                                  NULL));
    else if (array->region[0])
        CHECK(
            clEnqueueReadImage(queue, array->mem, CL_TRUE, origin, array->region, 0, 0, host, 0, NULL, NULL));
    else if (to_device)
        CHECK(clEnqueueWriteBuffer(queue, array->mem, CL_TRUE, 0, bytes, host, 0, NULL, NULL));
    else
        CHECK(clEnqueueReadBuffer(queue, array->mem, CL_TRUE, 0, bytes, host, 0, NULL, NULL));
}

static void add_array(char **words)
{
    struct array *array = &arrays[array_count++];
    array->name = words[1];
    array->type = type_named(words[2], strlen(words[2]));
    if (!strcmp(words[0], "image")) {
        cl_int status;
        parse_range(words[3], array->region);
        array->region[2] = 1;
        array->count = 4 * array->region[0] * array->region[1];
        cl_image_format format = {CL_RGBA, array->type == U8 ? CL_UNORM_INT8 : CL_FLOAT};
        cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                              .image_width = array->region[0],
                              .image_height = array->region[1]};
        array->mem = clCreateImage(context, CL_MEM_READ_WRITE, &format, &desc, NULL, &status);
        check(status, "clCreateImage");
    } else {
        array->count = strtoull(words[3], NULL, 10);
        array->mem = buffer_of(array->count * type_sizes[array->type]);
    }
    fill(array, words + 4);
    transfer(array, array->initial, 1);
}

static void add_command(cl_program program, char **words)
{
    struct command *command = &commands[command_count++];
    command->times = !strcmp(words[0], "repeat") ? (int)number(*++words) : 1;
    command->kernel = kernel_named(program, words[1]);
    command->dims = parse_range(words[2], command->global);
    parse_range(words[3], command->local); /* "auto" leaves it 0 */
    command->args = words + 4;
    while (command->args[command->arg_count])
        command->arg_count++;
}

static void set_arg(cl_kernel kernel, int index, const char *text, int step)
{
    const char *value = strchr(text, ':');
    if (!value) {
        for (int i = 0; i < array_count; i++)
            if (!strcmp(text, arrays[i].name))
                return CHECK(clSetKernelArg(kernel, index, sizeof(cl_mem), &arrays[i].mem));
        fail("unknown array '%s'", text);
    }
    if (!strncmp(text, "local:", 6))
        return CHECK(clSetKernelArg(kernel, index, (int)number(value + 1), NULL));
    enum type type = type_named(text, value - text);
    _Alignas(double) char packed[MAX_WORDS * sizeof(double)];
    size_t count = 0; /* several values make a vector or a struct */
    for (; value && count < MAX_WORDS; value = strchr(value + 1, ',')) {
        char word[64] = "";
        sscanf(value + 1, "%63[^,]", word);
        store(type, packed, count++, word[0] == '$' ? step : number(word));
    }
    CHECK(clSetKernelArg(kernel, index, count * type_sizes[type], packed));
}

static void enqueue(const struct command *command, int step)
{
    for (int i = 0; i < command->arg_count; i++)
        set_arg(command->kernel, i, command->args[i], step);
    CHECK(clEnqueueNDRangeKernel(queue, command->kernel, command->dims, NULL, command->global,
                                 command->local[0] ? command->local : NULL, 0, NULL, NULL));
}

/* Runs a kernel once, untimed. What it leaves in the arrays is the state that each pass starts from. */
static void set_up(cl_program program, char **words)
{
    add_command(program, words);
    enqueue(&commands[--command_count], 0);
    commands[command_count] = (struct command){0};
    CHECK(clFinish(queue));
    for (int i = 0; i < array_count; i++)
        if (arrays[i].checked)
            transfer(&arrays[i], arrays[i].initial, 0);
}

/* One pass over the launches, from restored outputs. Neighbouring launches with the same
 * repeat count take turns, so that two kernels can ping-pong. */
static double run_pass(void)
{
    for (int i = 0; i < array_count; i++)
        if (arrays[i].checked)
            transfer(&arrays[i], arrays[i].initial, 1);
    double start = now_us();
    for (int first = 0, end = 0; first < command_count; first = end) {
        while (end < command_count && commands[end].times == commands[first].times)
            end++;
        for (int step = 0; step < commands[first].times; step++)
            for (struct command *command = commands + first; command < commands + end; command++)
                enqueue(command, step);
    }
    CHECK(clFinish(queue));
    return now_us() - start;
}

static void compare(const struct array *array, const void *got, const void *want)
{
    size_t wrong = 0, first = 0;
    for (size_t i = 0; i < array->count; i++) {
        long double actual = load(array->type, got, i), wanted = load(array->type, want, i);
        long double allowed =
            array->type >= F32 ? array->tolerance * fmaxl(1, fabsl(wanted)) : array->tolerance;
        if (actual != wanted && !(fabsl(actual - wanted) <= allowed)) {
            first = wrong ? first : i;
            wrong++;
        }
    }
    if (wrong > array->outliers * array->count)
        fail("wrong result: %zu values of %s differ, first [%zu] = %Lg, expected %Lg", wrong, array->name,
             first, load(array->type, got, first), load(array->type, want, first));
}

static void verify(const char *path)
{
    FILE *reference = fopen(path, "rb"), *fresh = reference ? NULL : fopen(path, "wb");
    if (!reference && !fresh)
        fail("cannot write %s", path);
    for (struct array *array = arrays; array < arrays + array_count; array++) {
        if (!array->checked)
            continue;
        size_t bytes = array->count * type_sizes[array->type];
        void *got = malloc(bytes), *want = malloc(bytes);
        transfer(array, got, 0);
        if (!memcmp(got, array->initial, bytes))
            fail("wrong result: %s is unchanged", array->name);
        if (fresh)
            fwrite(got, 1, bytes, fresh);
        else if (fread(want, 1, bytes, reference) == bytes)
            compare(array, got, want);
        else
            fail("%s is too short", path);
        free(got);
        free(want);
    }
    fclose(reference ? reference : fresh);
}

static char **split_words(const char *line)
{
    char **words = calloc(MAX_WORDS, sizeof *words), *copy = strndup(line, strcspn(line, "\n"));
    for (int n = 0; n < MAX_WORDS - 1 && (words[n] = strtok(n ? NULL : copy, " ")); n++) {
    }
    return words;
}

static cl_program program_from_module(const char *path)
{
    static char module[1 << 20];
    FILE *file = fopen(path, "rb");
    if (!file)
        fail("cannot read %s", path);
    cl_int status;
    cl_program program =
        clCreateProgramWithIL(context, module, fread(module, 1, sizeof module, file), &status);
    check(status, "clCreateProgramWithIL");
    fclose(file);
    return program;
}

int main(int argc, char **argv)
{
    static char source[1 << 18], options[256];
    static double samples[MAX_PASSES];
    FILE *file = argc >= 3 ? fopen(argv[1], "r") : NULL;
    if (!file || !fread(source, 1, sizeof source - 1, file))
        fail("usage: bench-kernels WORKLOAD.cl REFERENCE [SECONDS [MODULE.spv]]");
    if (strstr(source, "//: options "))
        sscanf(strstr(source, "//: options "), "//: options %255[^\n]", options);
    char *setup_source = strstr(source, "\n//: setup-source"); /* the rest is a program of its own */
    if (setup_source)
        *setup_source++ = 0;

    double start = now_us();
    open_device();
    cl_program program = built(argc > 4 ? program_from_module(argv[4]) : program_from(source), options);
    double ready = now_us() - start;
    cl_program setup_program = setup_source ? built(program_from(setup_source), "") : program;
    for (const char *line = source; (line = strstr(line, "//: ")); line += 4) {
        char **words = split_words(line + 4);
        if (array_count == MAX_LINES || command_count == MAX_LINES)
            fail("a workload has fewer than %d arrays and launches", MAX_LINES);
        start = now_us();
        if (!strcmp(words[0], "buffer") || !strcmp(words[0], "image"))
            add_array(words);
        else if (!strcmp(words[0], "setup"))
            set_up(setup_program, words);
        else if (!strcmp(words[0], "run") || !strcmp(words[0], "repeat")) {
            add_command(program, words);
            ready += now_us() - start;
        }
    }

    double first = run_pass(), budget = (argc > 3 ? number(argv[3]) : 0.4) * 1e6;
    verify(argv[2]);
    int count = 0;
    for (start = now_us(); count < MAX_PASSES && (count < 3 || now_us() - start < budget); count++)
        samples[count] = run_pass();
    verify(argv[2]);
    double steady = median(samples, count);
    printf("run %.3f\nready %.3f\n", steady / 1e3, (ready + fmax(0, first - steady)) / 1e3);
    printf("memory %.1f\n", (double)peak_kilobytes() / 1024);
}
