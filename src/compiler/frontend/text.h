/* Source as editors save it and loaders join it. */
#pragma once
#include <stddef.h>

/* Turns into spaces what is no part of the program: all from a NUL on, and each byte-order mark and Ctrl-Z
 * outside a string. */
void blank_stray_bytes(char *text, size_t size);
