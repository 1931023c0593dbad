#include "sarif.h"
#include "messages.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static json_t *uri_of(const char *path)
{
    char *uri = allocated(malloc(sizeof "file://" + 3 * strlen(path)));
    char *end = stpcpy(uri, *path == '/' ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        end += sprintf(end, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    json_t *string = json_string(uri);
    free(uri);
    return string;
}

/* Relative if the file lies below this directory, which CI services take for the root of the checkout. */
static const char *shortened(const char *path)
{
    char *here = getcwd(NULL, 0);
    size_t length = here ? strlen(here) : 0;
    bool is_below = here && strncmp(path, here, length) == 0 && path[length] == '/';
    free(here);
    return is_below ? path + length + 1 : path;
}

/* A finding of the API lies at FILE+0xOFFSET, and has no line. */
static json_t *location_of(const struct journal_record *finding)
{
    const char *file = finding->texts[FINDING_FILE], *binary = finding->texts[FINDING_BINARY];
    json_int_t line = (json_int_t)finding->head.numbers[FINDING_LINE];
    json_int_t column = (json_int_t)finding->head.numbers[FINDING_COLUMN];
    const char *offset = *binary ? strrchr(file, '+') : NULL;
    json_t *location =
        json_pack("{s{so}}", "artifactLocation", "uri", uri_of(*binary ? shortened(binary) : file));
    if (offset)
        json_object_set_new(location, "address",
                            json_pack("{sI}", "absoluteAddress", strtoll(offset, NULL, 16)));
    if (line)
        json_object_set_new(
            location, "region",
            json_pack("{sIso*}", "startLine", line, "startColumn", column ? json_integer(column) : NULL));
    return location;
}

/* A single brace would start a placeholder. */
static json_t *message_of(const struct journal_record *finding)
{
    char *plain = text_format("%s%s%s", finding->texts[FINDING_SENTENCE],
                              *finding->texts[FINDING_DETAILS] ? "\n" : "", finding->texts[FINDING_DETAILS]);
    char *escaped = allocated(calloc(strlen(plain) + 1, 2)), *end = escaped;
    for (const char *at = plain; *at; *end++ = *at++)
        if (*at == '{' || *at == '}')
            *end++ = *at;
    json_t *text = json_of_text(escaped);
    free(escaped);
    free(plain);
    return text;
}

json_t *sarif_result(const struct journal_record *finding)
{
    return allocated(json_pack("{sosss{so}s[{so}]}", "ruleId", json_of_text(finding->name), "level",
                               finding->head.kind == RECORD_WARNING ? "warning" : "error", "message", "text",
                               message_of(finding), "locations", "physicalLocation", location_of(finding)));
}

/* One for each kind that occurs. */
static json_t *rules_of(json_t *results)
{
    json_t *rules = json_array(), *seen = json_object();
    for (size_t i = 0; i < json_array_size(results); i++) {
        const char *kind = json_string_value(json_object_get(json_array_get(results, i), "ruleId"));
        if (!json_object_get(seen, kind))
            json_array_append_new(rules, json_pack("{ss}", "id", kind));
        json_object_set_new(seen, kind, json_true());
    }
    json_decref(seen);
    return rules;
}

void sarif_write(FILE *file, json_t *results, int program_status)
{
    json_t *tool = json_pack("{s{ssssso}}", "driver", "name", "Weft", "version", WEFT_VERSION, "rules",
                             rules_of(results));
    json_t *invocation =
        json_pack("{sbsi}", "executionSuccessful", program_status == 0, "exitCode", program_status);
    json_t *log = allocated(json_pack("{sss[{sos[o]so}]}", "version", "2.1.0", "runs", "tool", tool,
                                      "invocations", invocation, "results", results));
    json_dumpf(log, file, JSON_INDENT(2));
    fputc('\n', file);
    json_decref(log);
}
