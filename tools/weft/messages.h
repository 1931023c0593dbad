/* The command's own sentences. */
#pragma once
#include "util/printable.h"

/* A line of `weft info`. */
__attribute__((format(printf, 2, 3))) void info_line(const char *label, const char *format, ...);

/* As printable_say, and ends the process with EXIT_OWN_FAILURE. */
__attribute__((format(printf, 1, 2))) _Noreturn void quit(const char *format, ...);

/* Gives back what was just allocated, or quits if that is NULL. */
void *allocated(void *memory);

/* A string to free. */
__attribute__((format(printf, 1, 2))) char *text_format(const char *format, ...);
