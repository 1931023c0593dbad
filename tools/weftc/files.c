/* Reads and writes whole files. */
#include "files.h"
#include "arguments.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>

struct blob read_file(const char *path)
{
    FILE *in = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!in || !out)
        quit("%s: %s", path, strerror(errno));
    for (int byte; (byte = getc_unlocked(in)) != EOF;)
        (void)putc_unlocked(byte, out);
    if (ferror(in) || fclose(out) || fclose(in))
        quit("%s: %s", path, strerror(errno));
    return (struct blob){text, size};
}

void write_file(const char *path, struct blob contents)
{
    FILE *out = fopen(path, "wb");
    if (!out || fwrite(contents.data, 1, contents.size, out) != contents.size || fclose(out))
        quit("%s: %s", path, strerror(errno));
}
