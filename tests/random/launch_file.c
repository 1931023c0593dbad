#include "random/launch_file.h"
#include <float.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>

enum { MAX_SOURCE = 1 << 20, PAGE = 4096 };

static const char *next_word(void)
{
    return strtok(NULL, " ");
}

static size_t word_size(const struct buffer *buffer)
{
    return strcmp(buffer->fill, "double") == 0 ? sizeof(double) : sizeof(float);
}

/* Integers come in runs of small and of arbitrary values, so that conditions on them go both ways. */
static void fill(struct buffer *buffer, bool has_tiny_reals)
{
    uint64_t state = (unsigned char)buffer->name[strlen(buffer->name) - 1];
    for (size_t at = 0, step = word_size(buffer); at < buffer->bytes; at += step) {
        uint64_t bits = next_random(&state);
        double real = (double)(int16_t)bits / 1000;
        if (has_tiny_reals && (bits >> 16) % 3 == 0)
            real *= (*buffer->fill == 'd' ? DBL_MIN : FLT_MIN) / 16;
        if (*buffer->fill == 'd')
            memcpy(&bits, &real, sizeof real);
        else if (*buffer->fill == 'f')
            memcpy(&bits, &(float){(float)real}, sizeof(float));
        else if (*buffer->fill == 'z')
            bits = 0;
        else if (at / 200 % 2)
            bits %= 16;
        memcpy(buffer->initial + at, &bits, sizeof bits);
    }
}

static void declare_buffer(struct launch_file *file)
{
    assert_true(file->buffer_count < MAX_BUFFERS);
    struct buffer *buffer = &file->buffers[file->buffer_count++];
    buffer->name = next_word();
    buffer->fill = next_word();
    buffer->bytes = strtoull(next_word(), NULL, 10);
    const char *component = next_word();
    buffer->component = component ? strtoull(component, NULL, 10) : 0;
    buffer->mapped = roundup(buffer->bytes, PAGE);
    buffer->mapping = allocate_guarded(buffer->mapped);
    buffer->initial = malloc(buffer->bytes + sizeof(uint64_t));
    fill(buffer, file->is_flushing);
}

struct buffer *find_buffer(struct launch_file *file, const char *name)
{
    size_t length = strcspn(name, "@");
    for (struct buffer *buffer = file->buffers; buffer < file->buffers + file->buffer_count; buffer++)
        if (strncmp(buffer->name, name, length) == 0 && !buffer->name[length])
            return buffer;
    return NULL;
}

void reset_buffers(struct launch_file *file)
{
    for (struct buffer *buffer = file->buffers; buffer < file->buffers + file->buffer_count; buffer++) {
        for (size_t at = 0; *buffer->fill == '&' && at < buffer->bytes; at += sizeof(void *))
            memcpy(buffer->initial + at, &find_buffer(file, buffer->fill + 1)->data, sizeof(void *));
        memcpy(buffer->data, buffer->initial, buffer->bytes);
    }
}

/* Which NaN an operation gives is not specified, so all are printed alike. */
static uint64_t word_at(const struct buffer *buffer, const char *data, size_t at, size_t size)
{
    union {
        uint64_t bits;
        float as_float;
        double as_double;
    } word = {0};
    memcpy(&word, data + at, MIN(buffer->bytes - at, size));
    bool is_nan = *buffer->fill == 'f' ? isnan(word.as_float) : *buffer->fill == 'd' && isnan(word.as_double);
    return is_nan ? UINT64_MAX : word.bits;
}

static void print_changes(const struct buffer *buffer, int launch)
{
    if (memcmp(buffer->data, buffer->initial, buffer->bytes) == 0)
        return;
    for (size_t at = 3 * buffer->component; at && at < buffer->bytes; at += 4 * buffer->component)
        memcpy(buffer->data + at, buffer->initial + at, buffer->component);
    for (size_t at = 0, size = word_size(buffer); at < buffer->bytes; at += size) {
        uint64_t word = word_at(buffer, buffer->data, at, size);
        if (word != word_at(buffer, buffer->initial, at, size))
            printf("launch %d %s+%zu %#lx\n", launch, buffer->name, at, word);
    }
}

static struct passed parse_argument(struct launch_file *file, const char *text)
{
    const char *value = strpbrk(text, ":@");
    struct passed passed = {PASS_SCALAR, .bytes = sizeof(int32_t)};
    passed.bits = value ? strtoll(value + 1, NULL, 10) : 0;
    if (*text == '&')
        return (struct passed){PASS_ADDRESS, find_buffer(file, text + 1), .bytes = sizeof(void *)};
    if (!value || *value == '@')
        return (struct passed){PASS_BUFFER, find_buffer(file, text), .bytes = passed.bits};
    if (strstr(text, "local:"))
        return (struct passed){PASS_LOCAL, .bytes = passed.bits};
    if (strstr(text, "float:"))
        memcpy(&passed.bits, &(float){strtof(value + 1, NULL)}, sizeof(float));
    if (strstr(text, "long:"))
        passed.bytes = sizeof(int64_t);
    return passed;
}

static void parse_sizes(const char *text, size_t sizes[3])
{
    char *end = "x";
    for (int i = 0; i < 3 && *end; i++, text = end + 1)
        sizes[i] = strtoull(text, &end, 10);
}

static void run_launch(const struct executor *executor, struct launch_file *file, int launch)
{
    file->range = (struct range){0};
    parse_sizes(next_word(), file->range.global);
    parse_sizes(next_word(), file->range.local);
    parse_sizes(next_word(), file->range.offset);
    file->argument_count = 0;
    for (const char *word; (word = next_word());) {
        assert_true(file->argument_count < MAX_ARGUMENTS);
        file->arguments[file->argument_count++] = parse_argument(file, word);
    }
    for (struct buffer *buffer = file->buffers; buffer < file->buffers + file->buffer_count; buffer++)
        buffer->data = buffer->mapping + (launch % 2 ? 0 : buffer->mapped - buffer->bytes);
    executor->launch(file);
    for (size_t i = 0; i < file->buffer_count; i++)
        print_changes(&file->buffers[i], launch);
}

static void run_file(const struct executor *executor, const char *path, const char *request)
{
    static char source[MAX_SOURCE];
    FILE *stream = fopen(path, "r");
    assert_non_null(stream);
    source[fread(source, 1, sizeof source - 1, stream)] = '\0';
    fclose(stream);

    struct launch_file file = {.path = path, .source = source, .is_flushing = strstr(source, "//: flushing")};
    executor->open(&file, request ? request : "");
    int launches = 0;
    for (char *rest = source, *line; (line = strsep(&rest, "\n")) && strstr(line, "//: ");) {
        const char *directive = strtok(line + strlen("//: "), " ");
        file.is_allocated |= strcmp(directive, "allocated") == 0;
        file.is_svm |= strcmp(directive, "svm") == 0;
        if (strcmp(directive, "buffer") == 0)
            declare_buffer(&file);
        if (strcmp(directive, "launch") == 0)
            run_launch(executor, &file, launches++);
    }
    executor->close();
    for (size_t i = 0; i < file.buffer_count; i++) {
        free_guarded(file.buffers[i].mapping, file.buffers[i].mapped);
        free(file.buffers[i].initial);
    }
    puts("done");
    fflush(stdout);
}

void serve_files(const struct executor *executor, int argc, char **argv)
{
    /* Outside a cmocka test, only this makes a failed assertion say why. */
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* or a kernel that hangs would outlive the check */
    if (argc > 1)
        run_file(executor, argv[1], argv[2]);
    for (char line[8192]; argc == 1 && fgets(line, sizeof line, stdin);) {
        const char *path = strtok(line, "\t\n");
        run_file(executor, path, strtok(NULL, "\n"));
    }
}
