/* Runs the launches that a random kernel's file lists, and prints every word that they change.
 * usage: random_runner [FILE]     With no file, it takes paths on standard input, one a line.
 *
 *     //: buffer NAME integer|float|double BYTES
 *     //: launch GLOBAL LOCAL OFFSET ARGUMENT...
 *
 * Sizes are written 8x2x1, and LOCAL may be 0. An ARGUMENT is NAME, NAME@BYTES for a sub-buffer, local:BYTES,
 * or int:, long: or float: and a value. Each launch gets fresh buffers. They touch an unmapped page, unless
 * the file has a line `//: allocated`, which leaves their memory to the driver. */
#include "support/support.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BUFFERS = 32, MAX_SOURCE = 1 << 20, PAGE = 4096 };

struct buffer {
    const char *name, *kind;
    size_t bytes, mapped;
    char *mapping, *data, *initial;
    cl_mem handle, part;
};

static struct buffer buffers[MAX_BUFFERS];
static size_t buffer_count;
static cl_mem_flags placement;

static const char *next_word(void)
{
    return strtok(NULL, " ");
}

static size_t word_size(const struct buffer *buffer)
{
    return strcmp(buffer->kind, "double") == 0 ? sizeof(double) : sizeof(float);
}

/* Integers come in runs of small and of arbitrary values, so that conditions on them go both ways. */
static void fill(struct buffer *buffer)
{
    uint64_t state = (unsigned char)buffer->name[strlen(buffer->name) - 1];
    for (size_t at = 0; at < buffer->bytes; at += word_size(buffer)) {
        uint64_t bits = next_random(&state);
        double real = (double)(int16_t)bits / 1000;
        if (strcmp(buffer->kind, "double") == 0)
            memcpy(&bits, &real, sizeof real);
        else if (strcmp(buffer->kind, "float") == 0)
            memcpy(&bits, &(float){(float)real}, sizeof(float));
        else if (at / 200 % 2)
            bits %= 16;
        memcpy(buffer->initial + at, &bits, sizeof bits);
    }
}

static void declare_buffer(void)
{
    assert_true(buffer_count < MAX_BUFFERS);
    struct buffer *buffer = &buffers[buffer_count++];
    buffer->name = next_word();
    buffer->kind = next_word();
    buffer->bytes = strtoull(next_word(), NULL, 10);
    buffer->mapped = (buffer->bytes + PAGE - 1) / PAGE * PAGE;
    buffer->mapping = allocate_guarded(buffer->mapped);
    buffer->initial = malloc(buffer->bytes + sizeof(uint64_t));
    fill(buffer);
}

static void create_handle(struct buffer *buffer, bool at_end)
{
    cl_int status;
    buffer->data = buffer->mapping + (at_end ? buffer->mapped - buffer->bytes : 0);
    memcpy(buffer->data, buffer->initial, buffer->bytes);
    buffer->handle = clCreateBuffer(context, placement, buffer->bytes, buffer->data, &status);
    buffer->part = NULL;
    assert_ok(status);
}

/* Which NaN an operation gives is not specified, so all are printed alike. */
static uint64_t word_at(const struct buffer *buffer, const char *data, size_t at)
{
    union {
        uint64_t bits;
        float as_float;
        double as_double;
    } word = {0};
    memcpy(&word, data + at, buffer->bytes - at < word_size(buffer) ? buffer->bytes - at : word_size(buffer));
    bool is_nan = *buffer->kind == 'f' ? isnan(word.as_float) : *buffer->kind == 'd' && isnan(word.as_double);
    return is_nan ? UINT64_MAX : word.bits;
}

static void print_changes(struct buffer *buffer, int launch)
{
    read_buffer(buffer->handle, buffer->bytes, buffer->data);
    for (size_t at = 0; at < buffer->bytes; at += word_size(buffer)) {
        uint64_t word = word_at(buffer, buffer->data, at);
        if (word != word_at(buffer, buffer->initial, at))
            printf("launch %d %s+%zu %#lx\n", launch, buffer->name, at, word);
    }
}

static cl_mem buffer_argument(const char *text)
{
    size_t length = strcspn(text, "@");
    struct buffer *buffer = buffers;
    while (strncmp(buffer->name, text, length) != 0 || buffer->name[length])
        assert_true(++buffer < buffers + buffer_count);
    if (!text[length])
        return buffer->handle;
    cl_int status;
    size_t origin = strtoull(text + length + 1, NULL, 10);
    cl_buffer_region region = {origin, buffer->bytes - origin};
    buffer->part = clCreateSubBuffer(buffer->handle, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    assert_ok(status);
    return buffer->part;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, const char *text)
{
    const char *value = strchr(text, ':');
    if (!value)
        return clSetKernelArg(kernel, index, sizeof(cl_mem), &(cl_mem){buffer_argument(text)});
    int64_t integer = strtoll(value + 1, NULL, 10);
    if (strstr(text, "local:"))
        return clSetKernelArg(kernel, index, integer, NULL);
    if (strstr(text, "float:"))
        return clSetKernelArg(kernel, index, sizeof(float), &(float){strtof(value + 1, NULL)});
    return clSetKernelArg(kernel, index, strstr(text, "long:") ? sizeof(cl_long) : sizeof(cl_int), &integer);
}

static void parse_sizes(const char *text, size_t sizes[3])
{
    char *end = "x";
    for (int i = 0; i < 3 && *end; i++, text = end + 1)
        sizes[i] = strtoull(text, &end, 10);
}

static void run_launch(cl_kernel kernel, int launch)
{
    struct range range = {0};
    parse_sizes(next_word(), range.global);
    parse_sizes(next_word(), range.local);
    parse_sizes(next_word(), range.offset);
    for (size_t i = 0; i < buffer_count; i++)
        create_handle(&buffers[i], launch % 2 == 0);
    const char *argument;
    for (cl_uint i = 0; (argument = next_word()); i++)
        assert_ok(set_argument(kernel, i, argument));
    assert_ok(enqueue_range(kernel, range));
    assert_ok(clFinish(queue));
    for (struct buffer *buffer = buffers; buffer < buffers + buffer_count; buffer++) {
        print_changes(buffer, launch);
        if (buffer->part)
            assert_ok(clReleaseMemObject(buffer->part));
        assert_ok(clReleaseMemObject(buffer->handle));
    }
}

static void run_file(const char *path)
{
    static char source[MAX_SOURCE];
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    source[fread(source, 1, sizeof source - 1, file)] = '\0';
    fclose(file);

    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0 -w", "test");
    int launches = 0;
    placement = CL_MEM_USE_HOST_PTR;
    for (char *rest = source, *line; (line = strsep(&rest, "\n")) && strstr(line, "//: ");) {
        const char *directive = strtok(line + strlen("//: "), " ");
        if (strcmp(directive, "allocated") == 0)
            placement = CL_MEM_COPY_HOST_PTR;
        else if (strcmp(directive, "buffer") == 0)
            declare_buffer();
        else
            run_launch(kernel, launches++);
    }
    assert_ok(clReleaseKernel(kernel));
    for (; buffer_count; buffer_count--) {
        free_guarded(buffers[buffer_count - 1].mapping, buffers[buffer_count - 1].mapped);
        free(buffers[buffer_count - 1].initial);
    }
    puts("done");
    fflush(stdout);
}

int main(int argc, char **argv)
{
    /* Outside a cmocka test, only this makes a failed assertion say why. */
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    open_device(NULL);
    if (argc > 1)
        run_file(argv[1]);
    for (char path[4096]; argc == 1 && fgets(path, sizeof path, stdin);)
        run_file(strtok(path, "\n"));
    return close_device(NULL);
}
