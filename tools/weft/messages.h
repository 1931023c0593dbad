/* The command's own sentences. */
#pragma once

/* A line of `weft info`. */
__attribute__((format(printf, 2, 3))) void info_line(const char *label, const char *format, ...);

/* On standard error. */
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);

/* Says it, and ends the process with EXIT_OWN_FAILURE. */
__attribute__((format(printf, 1, 2))) _Noreturn void quit(const char *format, ...);

/* Gives back what was just allocated, or quits if that is NULL. */
void *allocated(void *memory);

/* A string to free. */
__attribute__((format(printf, 1, 2))) char *text_format(const char *format, ...);
