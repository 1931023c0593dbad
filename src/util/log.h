/* The opt-in log. */
#pragma once

/* Writes one line to standard error, if WEFT_LOG is set. */
__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);
