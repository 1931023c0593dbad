/* The JSON files that options name. Each function quits if it fails. */
#pragma once
#include <jansson.h>

/* For before the program runs, so that a wrong path costs no run. */
FILE *output_open(const char *path);
void output_close(FILE *file, const char *path);

/* Users' text, in any encoding. */
json_t *json_of_text(const char *text);
