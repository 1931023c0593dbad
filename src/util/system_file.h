/* The one-line files of /sys. */
#pragma once
#include <stdint.h>

/* The positive number in column 0 or 1 of the file, or 0: "max" and -1 both mean no limit. */
uint64_t system_file_number(const char *folder, const char *name, int column);
