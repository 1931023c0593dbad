/* weft profile: adds up the times that a program's processes have recorded. */
#include "messages.h"
#include "output.h"
#include "program.h"
#include "request.h"
#include "timeline.h"
#include "util/clock.h"
#include "util/common.h"
#include "util/printable.h"
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 20, HOT_PERCENT = 5 };
enum section { KERNELS, TRANSFERS, COMPILES, SECTION_COUNT };

static const struct {
    const char *category, *counted;
} sections[] = {[KERNELS] = {"kernel", "launches"},
                [TRANSFERS] = {"transfer", "commands"},
                [COMPILES] = {"compile", "times"}};

/* The records that have a time, and what follows the name in their rows. */
static const struct {
    enum section section;
    const char *suffix;
} spans[] = {
    [RECORD_KERNEL] = {KERNELS, ""},
    [RECORD_TRANSFER] = {TRANSFERS, ""},
    [RECORD_KERNEL_START] = {KERNELS, ", unfinished"},
    [RECORD_BUILD] = {COMPILES, ""},
    [RECORD_BASELINE] = {COMPILES, ", baseline"},
    [RECORD_TUNING] = {COMPILES, ", tuned"},
    [RECORD_COMPILE_WAIT] = {COMPILES, ", waited for"},
};

struct row {
    char *name;
    uint64_t count, time, longest, bytes;
    uint64_t last_end;
    json_t *remarks; /* of the variant that a kernel ended on, or NULL */
};

struct table {
    void *by_name; /* a tsearch tree */
    struct row **rows;
    size_t count;
    uint64_t time;
};

struct profile {
    struct table tables[SECTION_COUNT];
    json_t *remarks; /* by variant */
    json_t *running; /* by launch, the starts of those that have not ended */
    struct timeline timeline;
};

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct row *)left)->name, ((const struct row *)right)->name);
}

/* Takes the name. */
static struct row *find_row(struct table *table, char *name)
{
    struct row *row = allocated(calloc(1, sizeof *row));
    row->name = name;
    struct row *found = *(struct row **)allocated(tsearch(row, &table->by_name, compare_names));
    if (found != row) {
        free(row);
        free(name);
        return found;
    }
    if (!table->count || is_power_of_two(table->count))
        table->rows = (struct row **)allocated(
            reallocarray((void *)table->rows, 2 * table->count + 1, sizeof *table->rows));
    return table->rows[table->count++] = row;
}

struct variant_key {
    char text[48];
};

static struct variant_key key_of_variant(const struct journal_record *record)
{
    struct variant_key key;
    snprintf(key.text, sizeof key.text, "%" PRId32 " %" PRIx64, record->head.process,
             record->head.numbers[0]);
    return key;
}

static void add_span(struct profile *profile, const struct journal_record *record)
{
    enum section section = spans[record->head.kind].section;
    struct table *table = &profile->tables[section];
    struct row *row = find_row(table, text_format("%s%s", record->name, spans[record->head.kind].suffix));
    uint64_t time = record->head.end - record->head.start;
    row->count++;
    row->time += time;
    row->longest = max_u64(row->longest, time);
    row->bytes += section == TRANSFERS ? record->head.numbers[0] : 0;
    table->time += time;
    json_t *remarks =
        section == KERNELS ? json_object_get(profile->remarks, key_of_variant(record).text) : NULL;
    if (remarks && record->head.end > row->last_end) {
        row->last_end = record->head.end;
        json_decref(row->remarks);
        row->remarks = json_incref(remarks);
    }
    if (profile->timeline.file)
        timeline_add_span(&profile->timeline, record, sections[section].category, row->name);
}

/* A string to free. */
static char *key_of_launch(const struct record_head *head)
{
    return text_format("%" PRId32 " %" PRId32 " %" PRIu64, head->process, head->thread, head->start);
}

static void follow_launch(struct profile *profile, const struct journal_record *record)
{
    const struct record_head *head = &record->head;
    char *key = key_of_launch(head);
    if (head->kind == RECORD_KERNEL)
        json_object_del(profile->running, key);
    else
        json_object_set_new(profile->running, key,
                            json_pack("[oiiII]", json_of_text(record->name), head->process, head->thread,
                                      (json_int_t)head->start, (json_int_t)head->numbers[0]));
    free(key);
}

static void add_unfinished(struct profile *profile, uint64_t end)
{
    const char *key;
    json_t *launch;
    json_object_foreach(profile->running, key, launch)
    {
        struct journal_record record = {.head = {.kind = RECORD_KERNEL_START}};
        json_int_t start, variant;
        json_unpack(launch, "[siiII]", &record.name, &record.head.process, &record.head.thread, &start,
                    &variant);
        record.head.start = start;
        record.head.end = max_u64(start, end);
        record.head.numbers[0] = variant;
        add_span(profile, &record);
    }
}

static void add_record(const struct journal_record *record, void *data)
{
    struct profile *profile = data;
    if (record->head.kind == RECORD_KERNEL_START || record->head.kind == RECORD_KERNEL)
        follow_launch(profile, record);
    if (record->head.kind == RECORD_KERNEL_START)
        return;
    if (record->head.kind < COUNT_OF(spans) && spans[record->head.kind].suffix)
        add_span(profile, record);
    else if (record->head.kind == RECORD_PROCESS && profile->timeline.file)
        timeline_add_process(&profile->timeline, record);
    else if (record->head.kind == RECORD_REMARKS)
        json_object_set_new(
            profile->remarks, key_of_variant(record).text,
            json_pack("[oo]", json_of_text(record->texts[0]), json_of_text(record->texts[1])));
}

/* ---- Printing ---- */

static int compare_times(const void *left, const void *right)
{
    const struct row *first = *(struct row *const *)left, *second = *(struct row *const *)right;
    return first->time == second->time ? compare_names(first, second) : first->time < second->time ? 1 : -1;
}

static double milliseconds(uint64_t time)
{
    return (double)time / MILLISECOND;
}

/* The name comes last, so that one of any length or script keeps the columns. */
static void print_row(const struct row *row, enum section section, uint64_t section_time)
{
    fprintf(stderr, "%11.3f %9" PRIu64 " %10.3f %10.3f ", milliseconds(row->time), row->count,
            milliseconds(row->time) / (double)row->count, milliseconds(row->longest));
    if (section == KERNELS)
        fprintf(stderr, "%6.1f%%  ", 100.0 * (double)row->time / (double)max_u64(section_time, 1));
    else if (section == TRANSFERS)
        fprintf(stderr, "%7.1f  ", (double)row->bytes / (double)max_u64(row->time, 1));
    else
        fprintf(stderr, "%9s", "");
    printable_write(stderr, row->name);
    fputc('\n', stderr);
}

static void print_table(struct table *table, enum section section, bool prints_all)
{
    if (!table->count)
        return;
    qsort((void *)table->rows, table->count, sizeof *table->rows, compare_times);
    fprintf(stderr, "\n%11s %9s %10s %10s %7s  %s\n", "total ms", sections[section].counted, "mean ms",
            "longest ms",
            section == KERNELS     ? "share"
            : section == TRANSFERS ? "GB/s"
                                   : "",
            sections[section].category);
    size_t shown = prints_all || table->count <= MOST_ROWS + 1 ? table->count : MOST_ROWS;
    char name[64];
    snprintf(name, sizeof name, "(%zu others, which --all lists)", table->count - shown);
    struct row rest = {.name = name};
    for (size_t i = 0; i < shown; i++)
        print_row(table->rows[i], section, table->time);
    for (size_t i = shown; i < table->count; i++) {
        rest.count += table->rows[i]->count;
        rest.time += table->rows[i]->time;
        rest.bytes += table->rows[i]->bytes;
        rest.longest = max_u64(rest.longest, table->rows[i]->longest);
    }
    if (rest.count)
        print_row(&rest, section, table->time);
}

static void print_remarks(const struct row *row)
{
    const char *variant, *lines;
    fputs("\nkernel ", stderr);
    printable_write(stderr, row->name);
    if (!row->remarks || json_unpack(row->remarks, "[ss]", &variant, &lines) != 0) {
        fputs(" has no remarks\n", stderr);
        return;
    }
    fprintf(stderr, ", %s:\n", variant);
    for (size_t length; *lines; lines += length + (lines[length] != '\0')) {
        length = strcspn(lines, "\n");
        fprintf(stderr, "    %.*s\n", (int)length, lines);
    }
}

static void print_profile(struct profile *profile, uint64_t run_time, bool prints_all)
{
    const struct table *kernels = &profile->tables[KERNELS];
    printable_say("the program took %.3f ms, kernels %.3f ms and transfers %.3f ms", milliseconds(run_time),
                  milliseconds(kernels->time), milliseconds(profile->tables[TRANSFERS].time));
    for (enum section section = 0; section < SECTION_COUNT; section++)
        print_table(&profile->tables[section], section, prints_all);
    for (size_t i = 0; i < kernels->count; i++)
        if (prints_all || i == 0 || kernels->rows[i]->time >= kernels->time / 100 * HOT_PERCENT)
            print_remarks(kernels->rows[i]);
}

int act_profile(const struct request *request)
{
    static struct profile profile; /* which lasts until the exit */
    profile.remarks = allocated(json_object());
    profile.running = allocated(json_object());
    if (request->timeline)
        output_check(request->timeline);
    setenv("WEFT_PROFILE", "1", true);
    setenv("WEFT_REPORT", "1", true);
    struct outcome outcome = program_run(request->program);
    const struct output timeline = request->timeline ? output_open(request->timeline) : (struct output){0};
    if (timeline.file)
        profile.timeline = timeline_begin(timeline.file, outcome.start);
    program_read(&outcome, add_record, &profile);
    add_unfinished(&profile, outcome.end);
    print_profile(&profile, outcome.end - outcome.start, request->prints_all);
    if (timeline.file) {
        timeline_end(&profile.timeline);
        output_close(&timeline);
    }
    return outcome.status;
}
