/* A file of findings to pass over. Each line is KIND:PATTERN, as docs/command.md describes. */
#pragma once
#include <stdbool.h>

struct suppression {
    struct suppression *next;
    char *kind, *pattern; /* for fnmatch */
};

/* Adds the file's lines to *list. False, after a sentence on standard error, if it or one of them cannot be
 * read. */
bool suppressions_read(const char *path, struct suppression **list);

/* Whether a suppression is for this kind and occurs within one line of `text`. */
bool suppressions_match(const struct suppression *list, const char *kind, const char *text);
