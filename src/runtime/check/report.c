/* The kinds, the sentences and the details of findings. */
#include "runtime/check/report.h"
#include "runtime/check/unset.h"
#include "runtime/objects/finding.h"
#include "util/common.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *kind;
    bool is_warning;
} problems[PROBLEM_COUNT] = {
    [PROBLEM_DIVISION_BY_ZERO] = {"division-by-zero", false},
    [PROBLEM_SIGNED_OVERFLOW] = {"signed-overflow", true},
    [PROBLEM_CONVERSION] = {"out-of-range-conversion", true},
    [PROBLEM_READ_OUTSIDE] = {"out-of-bounds", false},
    [PROBLEM_WRITE_OUTSIDE] = {"out-of-bounds", false},
    [PROBLEM_MISALIGNED] = {"misaligned", false},
    [PROBLEM_PART_OF_SUB_GROUP] = {"divergent-barrier", false},
    [PROBLEM_DIVERGENT_BARRIER] = {"divergent-barrier", false},
    [PROBLEM_OTHER_TRIPS] = {"divergent-barrier", false},
    [PROBLEM_OTHER_ARGUMENTS] = {"divergent-barrier", false},
    [PROBLEM_RACE] = {"data-race", false},
    [PROBLEM_UNSET_BRANCH] = {"uninitialized", false},
    [PROBLEM_UNSET_ADDRESS] = {"uninitialized", false},
    [PROBLEM_UNSET_STORED] = {"uninitialized", false},
    [PROBLEM_UNSET_UPDATED] = {"uninitialized", false},
    [PROBLEM_UNSET_PASSED] = {"uninitialized", false},
};

static void write_sentence(FILE *stream, enum problem problem, const struct check_object *object,
                           uint64_t first, uint64_t second)
{
    double real;
    switch (problem) {
    case PROBLEM_DIVISION_BY_ZERO:
        fputs("an integer is divided by zero", stream);
        break;
    case PROBLEM_SIGNED_OVERFLOW:
        fprintf(stream, "the result for %" PRId64 " and %" PRId64 " does not fit their type", first, second);
        break;
    case PROBLEM_CONVERSION:
        memcpy(&real, &first, sizeof real);
        fprintf(stream, "%g does not fit %s integer of %d bits", real,
                (int)second < 0 ? "a signed" : "an unsigned", abs((int)second));
        break;
    case PROBLEM_READ_OUTSIDE:
    case PROBLEM_WRITE_OUTSIDE:
        fprintf(stream, "%s of %" PRIu64 " byte%s at offset %" PRId64 " of %s",
                problem == PROBLEM_READ_OUTSIDE ? "read" : "write", second, second == 1 ? "" : "s", first,
                *object->name ? object->name : "the address space");
        break;
    case PROBLEM_MISALIGNED:
        fprintf(stream, "an access that needs an alignment of %" PRIu64 " is at offset %" PRId64 " of %s",
                second, first, *object->name ? object->name : "the address space");
        break;
    case PROBLEM_PART_OF_SUB_GROUP:
        fprintf(stream, "only %" PRIu64 " of the sub-group's %" PRIu64 " work-items get here", first, second);
        break;
    case PROBLEM_OTHER_TRIPS:
        fputs("the work-items of the group get here on different trips of a loop", stream);
        break;
    case PROBLEM_OTHER_ARGUMENTS:
        fputs("the work-items of the group start this copy with different arguments, or on different trips",
              stream);
        break;
    case PROBLEM_UNSET_BRANCH ... PROBLEM_UNSET_PASSED:
        unset_write_sentence(stream, problem, object);
        break;
    default:
        break;
    }
}

static const struct check_site *site_at(const struct check_sites *sites, uint32_t index)
{
    return index < sites->count ? (const struct check_site *)(sites + 1) + index : NULL;
}

static const char *text_at(const struct check_sites *sites, uint32_t offset)
{
    return (const char *)sites + offset;
}

/* Without lines, the function stands for the file. */
static const char *file_of(const struct check_sites *sites, const struct check_site *site)
{
    return text_at(sites, site->line ? site->file : site->function);
}

static void write_position(FILE *stream, const struct check_sites *sites, const struct check_site *site)
{
    fputs(file_of(sites, site), stream);
    if (site->line)
        fprintf(stream, ":%u:%u", site->line, site->column);
}

static void write_source(FILE *stream, const struct check_sites *sites, const struct check_site *site)
{
    const char *text = text_at(sites, site->text);
    if (!site->line)
        fprintf(stream, "  at instruction %u; the program has no source lines\n", site->column);
    if (!*text)
        return;
    fprintf(stream, "%5u | %s\n", site->line, text);
    if (!site->column || site->column > strlen(text))
        return;
    fputs("      | ", stream);
    for (uint32_t i = 0; i + 1 < site->column; i++)
        if ((text[i] & 0xc0) != 0x80) /* one for each character of UTF-8 */
            fputc(text[i] == '\t' ? '\t' : ' ', stream);
    fputs("^\n", stream);
}

static void write_ids(FILE *stream, const char *label, const uint64_t ids[3], unsigned count)
{
    fputs(label, stream);
    for (unsigned d = 0; d < count; d++)
        fprintf(stream, "%s%" PRIu64, d ? ", " : " (", ids[d]);
    fputc(')', stream);
}

uint64_t item_in_group(const struct launch *launch, uint64_t group, uint64_t local_id)
{
    uint64_t item = 0, stride = 1;
    for (unsigned d = 0; d < 3; d++) {
        uint64_t first = group % launch->group_count[d] * launch->local_size[d];
        uint64_t size = min_u64(launch->local_size[d], launch->global_size[d] - first);
        item += (first + local_id % size) * stride;
        group /= launch->group_count[d];
        local_id /= size;
        stride *= launch->global_size[d];
    }
    return item;
}

static void write_item(FILE *stream, const struct launch *launch, uint64_t item)
{
    uint64_t global[3], local[3], group[3];
    for (unsigned d = 0; d < 3; item /= launch->global_size[d++]) {
        uint64_t id = item % launch->global_size[d];
        global[d] = launch->global_offset[d] + id;
        local[d] = id % launch->local_size[d];
        group[d] = id / launch->local_size[d];
    }
    unsigned count = launch->work_dim < 3 ? launch->work_dim : 3;
    write_ids(stream, "work-item", global, count);
    write_ids(stream, ", local id", local, count);
    write_ids(stream, " in group", group, count);
}

static void write_calls(FILE *stream, const struct check_sites *sites, const struct check_site *site)
{
    for (const struct check_site *caller; (caller = site_at(sites, site->caller)); site = caller) {
        /* The entry point of SPIR-V calls a function that holds its body. */
        if (caller->caller == NO_SITE &&
            strcmp(text_at(sites, site->function), text_at(sites, caller->function)) == 0)
            return;
        fprintf(stream, "  in %s, called from ", text_at(sites, site->function));
        write_position(stream, sites, caller);
        fputc('\n', stream);
    }
}

static void write_deed(FILE *stream, const struct report *report, struct deed deed)
{
    const struct check_site *site = site_at(report->sites, deed.site);
    if (site)
        write_source(stream, report->sites, site);
    fprintf(stream, "  kernel %s, ", report->launch->kernel->name);
    write_item(stream, report->launch->launch, deed.item);
    fputc('\n', stream);
    if (site)
        write_calls(stream, report->sites, site);
}

static void write_details(FILE *stream, const struct report *report)
{
    write_deed(stream, report, report->deed);
    if (report->object && report->object->space != IN_UNKNOWN)
        fprintf(stream, "  %s has %" PRIu64 " byte%s\n", report->object->name, report->object->size,
                report->object->size == 1 ? "" : "s");
    if (!report->other_sentence)
        return;
    const struct check_site *other = site_at(report->sites, report->other.site);
    if (other) {
        write_position(stream, report->sites, other);
        fputs(": ", stream);
    }
    fprintf(stream, other ? "note: %s\n" : "  %s:\n", report->other_sentence);
    write_deed(stream, report, report->other);
}

void report_print(const struct report *report)
{
    const struct check_site *site = site_at(report->sites, report->deed.site);
    char *details = NULL;
    size_t size;
    FILE *stream = open_memstream(&details, &size);
    if (stream) {
        write_details(stream, report);
        fclose(stream);
    }
    finding_report(&(struct finding){
        .is_warning = problems[report->problem].is_warning,
        .kind = problems[report->problem].kind,
        .file = file_of(report->sites, site),
        .line = site->line,
        .column = site->column,
        .sentence = report->sentence,
        .details = details,
    });
    free(details);
}

bool report_is_first(struct checked_launch *launch, uint32_t site, enum problem problem)
{
    _Static_assert(PROBLEM_COUNT <= 32, "a site has one word");
    uint32_t bit = 1U << problem;
    return !report_is_known(launch, site, problem) && !(atomic_fetch_or(&launch->reported[site], bit) & bit);
}

void service_check_report(struct worker *worker, const struct check_sites *sites, uint32_t site,
                          uint32_t problem, uint64_t item, const struct check_object *object, uint64_t first,
                          uint64_t second)
{
    struct checked_launch *launch = checked_worker_of(worker)->launch;
    if (!report_is_first(launch, site, problem))
        return;
    char sentence[SENTENCE_BYTES] = "";
    FILE *stream = fmemopen(sentence, sizeof sentence, "w");
    if (stream) {
        write_sentence(stream, problem, object, first, second);
        fclose(stream);
    }
    report_print(&(struct report){launch, sites, problem, {site, item}, sentence, .object = object});
}
