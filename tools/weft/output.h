/* The JSON files that options name. Each function quits if it fails. */
#pragma once
#include <jansson.h>

/* For before the program runs, so that a wrong path costs no run. It changes nothing. */
void output_check(const char *path);

/* A plain file is replaced whole when it is closed, or not at all. A link, pipe or device is written through.
 */
struct output {
    FILE *file;
    const char *path;
    char *draft; /* or NULL */
};

struct output output_open(const char *path);
void output_close(const struct output *output);

/* Users' text, in any encoding. */
json_t *json_of_text(const char *text);
