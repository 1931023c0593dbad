/* Reads the one-line files of /sys. */
#include "util/system_file.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t system_file_number(const char *folder, const char *name, int column)
{
    char path[PATH_MAX], line[64];
    FILE *file = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
    if (!file)
        return 0;
    const char *text = fgets(line, sizeof line, file);
    fclose(file);
    if (text && column)
        text = strchr(text, ' ');
    long long number = text ? strtoll(text, NULL, 10) : 0;
    return number > 0 ? (uint64_t)number : 0;
}
