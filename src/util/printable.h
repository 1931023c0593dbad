/* Makes users' text safe to show. */
#pragma once
#include <stdio.h>

/* Writes `text` as valid UTF-8 with no control character but tabs and newlines. A byte that is not UTF-8 is
 * taken for Latin-1, a carriage return or a byte-order mark is left out, and any other control becomes a
 * space. */
void printable_write(FILE *stream, const char *text);

/* The same as a string to free, or NULL for lack of memory. */
char *printable_copy(const char *text);

/* A line on standard error that starts with "weft: ". */
__attribute__((format(printf, 1, 2))) void printable_say(const char *format, ...);
