#include "util/suppressions.h"
#include "util/common.h"
#include "util/printable.h"
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static char *trim(char *text)
{
    for (size_t length = strlen(text); length && isspace((unsigned char)text[length - 1]);)
        text[--length] = '\0';
    return text + strspn(text, " \t");
}

/* Only a star is special, so that source such as a[i] can be pasted. */
static void write_pattern(char *pattern, const char *text)
{
    for (*pattern++ = '*'; *text; *pattern++ = *text++)
        if (strchr("[?\\", *text))
            *pattern++ = '\\';
    memcpy(pattern, "*", sizeof "*");
}

static bool is_a_kind(const char *pattern)
{
    static const char *const kinds[] = {
        "api",          "data-race",     "divergent-barrier",       "division-by-zero",
        "misaligned",   "out-of-bounds", "out-of-range-conversion", "signed-overflow",
        "uninitialized"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (fnmatch(pattern, kinds[i], 0) == 0)
            return true;
    return false;
}

static bool add_line(char *line, struct suppression **list)
{
    line = trim(line);
    if (!*line || *line == '#')
        return true;
    const char *kind = trim(strsep(&line, ":"));
    if (!*kind || !line || !*(line = trim(line)))
        return false;
    size_t kind_size = strlen(kind) + 1, pattern_size = 2 * strlen(line) + sizeof "**";
    struct suppression *added = malloc(sizeof *added + kind_size + pattern_size);
    if (!added)
        return false;
    added->kind = memcpy(added + 1, kind, kind_size);
    added->pattern = added->kind + kind_size;
    write_pattern(added->pattern, line);
    added->next = *list;
    *list = added;
    return true;
}

bool suppressions_read(const char *path, struct suppression **list)
{
    FILE *file = fopen(path, "re");
    bool is_sound = true;
    char *line = NULL;
    size_t capacity = 0;
    for (unsigned number = 1; file && getline(&line, &capacity, file) >= 0; number++) {
        char *clean = printable_copy(line);
        const struct suppression *last = *list;
        if (!clean || !add_line(clean, list)) {
            printable_say("%s:%u: a suppression has the form KIND:PATTERN", path, number);
            is_sound = false;
        } else if (*list != last && !is_a_kind((*list)->kind)) {
            printable_say("%s:%u: no finding is of the kind '%s'", path, number, (*list)->kind);
            is_sound = false;
        }
        free(clean);
    }
    if (!file || ferror(file)) {
        printable_say("cannot read the suppressions in %s: %m", path);
        is_sound = false;
    }
    free(line);
    if (file)
        fclose(file);
    return is_sound;
}

static bool occurs_in_a_line(const char *pattern, const char *text)
{
    char *copy = strdup(text);
    bool occurs = false;
    for (char *rest = copy; rest && !occurs;)
        occurs = fnmatch(pattern, strsep(&rest, "\n"), 0) == 0;
    free(copy);
    return occurs;
}

bool suppressions_match(const struct suppression *list, const char *kind, const char *text)
{
    for (; list; list = list->next)
        if (fnmatch(list->kind, kind, 0) == 0 && occurs_in_a_line(list->pattern, text))
            return true;
    return false;
}
