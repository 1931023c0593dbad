#include "output.h"
#include "messages.h"
#include "util/printable.h"
#include <stdbool.h>
#include <stdlib.h>

FILE *output_open(const char *path)
{
    FILE *file = fopen(path, "we");
    if (!file)
        quit("cannot write %s: %m", path);
    return file;
}

void output_close(FILE *file, const char *path)
{
    bool has_failed = ferror(file);
    if (fclose(file) != 0 || has_failed)
        quit("cannot write %s: %m", path);
}

json_t *json_of_text(const char *text)
{
    char *clean = allocated(printable_copy(text));
    json_t *string = allocated(json_string(clean));
    free(clean);
    return string;
}
