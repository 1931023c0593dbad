/* weft check: gathers the findings of a program's processes. */
#include "messages.h"
#include "program.h"
#include "request.h"
#include "runtime/objects/finding.h"
#include "sarif.h"
#include "util/settings.h"
#include "util/suppressions.h"
#include <stdlib.h>
#include <string.h>

struct gathered {
    struct finding_counts counts;
    json_t *places; /* the keys of an object */
    json_t *results;
};

static bool is_new_place(struct gathered *gathered, const struct journal_record *record)
{
    const struct finding finding = {.is_warning = record->head.kind == RECORD_WARNING,
                                    .kind = record->name,
                                    .file = record->texts[FINDING_FILE],
                                    .line = record->head.numbers[FINDING_LINE],
                                    .column = record->head.numbers[FINDING_COLUMN],
                                    .sentence = record->texts[FINDING_SENTENCE],
                                    .details = record->texts[FINDING_DETAILS],
                                    .binary = record->texts[FINDING_BINARY]};
    char *place = allocated(finding_place(&finding));
    bool is_new = !json_object_get(gathered->places, place);
    json_object_set_new_nocheck(gathered->places, place, json_true());
    free(place);
    return is_new;
}

static void gather_finding(struct gathered *gathered, const struct journal_record *record)
{
    if (!is_new_place(gathered, record)) {
        gathered->counts.repeats++;
        return;
    }
    ++*(record->head.kind == RECORD_WARNING ? &gathered->counts.warnings : &gathered->counts.errors);
    json_array_append_new(gathered->results, sarif_result(record));
    /* Test runners keep the standard error of their tests to themselves. */
    if (record->head.numbers[FINDING_STREAM] != journal_stream_id())
        fputs(record->texts[FINDING_AS_PRINTED], stderr);
}

static void gather(const struct journal_record *record, void *data)
{
    struct gathered *gathered = data;
    if (record->head.kind == RECORD_ERROR || record->head.kind == RECORD_WARNING) {
        gather_finding(gathered, record);
    } else if (record->head.kind == RECORD_OMITTED) {
        gathered->counts.repeats += record->head.numbers[0];
        gathered->counts.suppressed += record->head.numbers[1];
    }
}

static void settle_checks(const char *given)
{
    const char *inherited = getenv("WEFT_CHECK");
    const char *list = given                                                    ? given
                       : inherited && *inherited && strcmp(inherited, "0") != 0 ? inherited
                                                                                : "all";
    setting_checks checks;
    if (!settings_parse_checks(list, &checks) || !checks)
        quit("'%s' is not a list of checks: they are " CHECK_NAMES, list);
    setenv("WEFT_CHECK", list, true);
}

/* A mistake in the file is better told now, and once. Its path must hold in any directory. */
static void settle_suppressions(void)
{
    static struct suppression *list;
    const char *given = getenv("WEFT_SUPPRESSIONS");
    if (!given || !*given)
        return;
    if (!suppressions_read(given, &list))
        exit(EXIT_OWN_FAILURE);
    char *path = realpath(given, NULL);
    if (!path)
        quit("the suppressions in %s are not in a file that each process can read again", given);
    setenv("WEFT_SUPPRESSIONS", path, true);
    free(path);
}

int act_check(const struct request *request)
{
    settle_checks(request->checks);
    settle_suppressions();
    if (!getenv("WEFT_JOURNAL")) /* else it is for a `weft profile` that runs this command */
        unsetenv("WEFT_PROFILE");
    if (request->sarif)
        output_check(request->sarif);
    struct outcome outcome = program_run(request->program);
    struct gathered gathered = {.places = allocated(json_object()), .results = allocated(json_array())};
    program_read(&outcome, gather, &gathered);
    int status = outcome.status;
    if (!outcome.has_losses) /* or they could seem to be all */
        finding_counts_print(&gathered.counts);
    if (request->sarif) {
        const struct output sarif = output_open(request->sarif);
        sarif_write(sarif.file, json_incref(gathered.results), status);
        output_close(&sarif);
    }
    json_decref(gathered.results);
    json_decref(gathered.places);
    return status ? status : gathered.counts.errors || (request->is_strict && gathered.counts.warnings);
}
