/* Prints each finding once, and counts them. */
#include "runtime/objects/finding.h"
#include "util/common.h"
#include "util/journal.h"
#include "util/printable.h"
#include "util/settings.h"
#include "util/suppressions.h"
#include <ctype.h>
#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *places; /* a tree of strings */
static struct finding_counts counts;

static void write_finding(FILE *stream, const struct finding *finding)
{
    printable_write(stream, finding->file);
    if (finding->line)
        fprintf(stream, ":%u", finding->line);
    if (finding->line && finding->column)
        fprintf(stream, ":%u", finding->column);
    fprintf(stream, ": %s: %s: ", finding->is_warning ? "warning" : "error", finding->kind);
    printable_write(stream, finding->sentence);
    fputc('\n', stream);
    printable_write(stream, finding->details);
    if (*finding->details && finding->details[strlen(finding->details) - 1] != '\n')
        fputc('\n', stream);
}

static char *text_of(const struct finding *finding)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    write_finding(stream, finding);
    fclose(stream);
    return text;
}

static bool is_suppressed(const char *kind, const char *text)
{
    static struct suppression *suppressions;
    static bool has_read;
    if (!has_read && settings()->suppressions)
        suppressions_read(settings()->suppressions, &suppressions);
    has_read = true;
    return suppressions_match(suppressions, kind, text);
}

static int compare_places(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void write_without_numbers(FILE *stream, const char *text)
{
    for (size_t length; *text; text += length) {
        for (length = 0; isalnum((unsigned char)text[length]) || text[length] == '_';)
            length++;
        length = max_u64(length, 1);
        if (!isdigit((unsigned char)*text))
            fwrite(text, 1, length, stream);
    }
}

char *finding_place(const struct finding *finding)
{
    char *place = NULL;
    size_t size;
    FILE *stream = open_memstream(&place, &size);
    if (!stream)
        return NULL;
    fprintf(stream, "%d %s %s:%u:%u ", finding->is_warning, finding->kind, finding->file, finding->line,
            finding->column);
    if (strcmp(finding->kind, "api") == 0) {
        fprintf(stream, "%s %s", finding->binary ?: "", finding->details);
        write_without_numbers(stream, finding->sentence);
    } else {
        fwrite(finding->details, 1, strcspn(finding->details, "\n"), stream);
    }
    fclose(stream);
    return place;
}

/* Remembers the place. Without memory for that, it is new each time. */
static bool is_new_place(const struct finding *finding)
{
    char *place = finding_place(finding);
    if (!place)
        return true;
    char **found = (char **)tsearch(place, &places, compare_places);
    if (found && *found == place)
        return true;
    free(place);
    return !found;
}

static void write_to_journal(const struct finding *finding, const char *text)
{
    journal_write(&(struct journal_record){
        .head = {.kind = finding->is_warning ? RECORD_WARNING : RECORD_ERROR,
                 .numbers = {journal_stream_id(), finding->line, finding->column}},
        .name = finding->kind,
        .texts = {finding->file, finding->sentence, finding->details, text, finding->binary}});
}

void finding_report(const struct finding *given)
{
    struct finding finding = *given;
    if (!finding.details)
        finding.details = "";
    char *text = text_of(&finding);
    pthread_mutex_lock(&lock);
    bool is_wanted = !text || !is_suppressed(finding.kind, text);
    bool is_new = is_wanted && is_new_place(&finding);
    if (is_new)
        ++*(finding.is_warning ? &counts.warnings : &counts.errors);
    else
        ++*(is_wanted ? &counts.repeats : &counts.suppressed);
    pthread_mutex_unlock(&lock);

    if (is_new) {
        write_to_journal(&finding, text);
        if (text) /* in one write, as other processes may share the stream */
            fputs(text, stderr);
        else
            write_finding(stderr, &finding);
    }
    free(text);
}

static struct finding_counts counts_so_far(void)
{
    pthread_mutex_lock(&lock);
    const struct finding_counts total = counts;
    pthread_mutex_unlock(&lock);
    return total;
}

static bool are_any(struct finding_counts total)
{
    return total.errors || total.warnings || total.suppressed;
}

/* `weft check` gives the counts of all processes together. */
static void print_counts(int status, void *unused)
{
    (void)status, (void)unused;
    const struct finding_counts total = counts_so_far();
    if (!are_any(total))
        return;
    journal_write(&(struct journal_record){
        .head = {.kind = RECORD_OMITTED, .numbers = {total.repeats, total.suppressed}}});
    if (!settings()->journal || settings()->profile)
        finding_counts_print(&total);
}

/* Another library's destructors may come after ours, and still find something. They all run within one
 * handler of exit, so a handler that is added now runs after the last. */
__attribute__((destructor(102))) static void count_after_destructors(void)
{
    if (are_any(counts_so_far()) || settings()->check)
        on_exit(print_counts, NULL);
}

void finding_counts_print(const struct finding_counts *total)
{
    fprintf(stderr,
            "weft: %" PRIu64 " error%s and %" PRIu64 " warning%s (%" PRIu64 " repeated, %" PRIu64
            " suppressed)\n",
            total->errors, total->errors == 1 ? "" : "s", total->warnings, total->warnings == 1 ? "" : "s",
            total->repeats, total->suppressed);
}

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void after_fork_in_parent(void)
{
    pthread_mutex_unlock(&lock);
}

/* A child reports what it finds itself. */
static void after_fork_in_child(void)
{
    tdestroy(places, free);
    places = NULL;
    counts = (struct finding_counts){0};
    pthread_mutex_unlock(&lock);
}

AT_LOAD_FIRST static void watch_for_fork(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}
