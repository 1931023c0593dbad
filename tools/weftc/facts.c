/* Fills a launch record, and marks the words that it filled. */
#include "facts.h"
#include "runtime/variants/recipe.h"
#include <string.h>

struct writer {
    struct launch *record;
    uint8_t *known_words;
};

static void set(struct writer writer, void *field, size_t size, uint64_t value)
{
    size_t offset = (char *)field - (char *)writer.record;
    memcpy(field, &value, size);
    memset(writer.known_words + offset / sizeof(record_word), 1,
           (size + sizeof(record_word) - 1) / sizeof(record_word));
}

#define SET(writer, field, value) set(writer, &(writer).record->field, sizeof(writer).record->field, value)

static void write_sizes(const struct launch_facts *facts, struct writer writer)
{
    SET(writer, work_dim, facts->dimensions);
    bool divides = true;
    for (unsigned i = 0; i < 3; i++) {
        uint64_t local = facts->local_size[i];
        uint64_t global = i < facts->dimensions ? facts->global_size[i] : 1;
        if (local)
            SET(writer, local_size[i], local);
        if (global) {
            SET(writer, global_size[i], global);
            SET(writer, global_offset[i], 0);
        }
        if (local && global)
            SET(writer, group_count[i], (global + local - 1) / local);
        divides = divides && local && global && global % local == 0;
    }
    if (divides)
        SET(writer, even, 1);
}

bool write_facts(const struct launch_facts *facts, const struct program_info *program,
                 const struct kernel_info *kernel, struct launch *record, uint8_t *known_words)
{
    struct writer writer = {record, known_words};
    if (facts->dimensions)
        write_sizes(facts, writer);
    if (facts->narrow)
        SET(writer, narrow, 1);
    if (facts->even)
        SET(writer, even, 1);
    if (facts->distinct)
        SET(writer, distinct_arguments, UINT64_MAX);
    if (facts->padded) {
        SET(writer, padded, 1);
        SET(writer, unwatched_arguments, UINT64_MAX);
    }
    if (facts->streaming)
        SET(writer, streaming, 1);
    if (facts->box_groups > 1) {
        SET(writer, box_groups, facts->box_groups);
        SET(writer, box_stride, kernel_box_stride(kernel, kernel->local_bytes));
    }
    const struct argument_info *arguments = info_at(program, kernel->arguments);
    for (unsigned i = 0; i < facts->argument_count; i++) {
        struct fixed_argument fixed = facts->arguments[i];
        if (fixed.index >= kernel->argument_count || arguments[fixed.index].size > sizeof fixed.value)
            quit("argument %u of '%s' is no integer", fixed.index,
                 (const char *)info_at(program, kernel->name));
        set(writer, (char *)record + arguments[fixed.index].offset, arguments[fixed.index].size, fixed.value);
    }
    return memchr(known_words, 1, kernel->record_size / sizeof(record_word));
}
