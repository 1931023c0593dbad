#include "output.h"
#include "messages.h"
#include "util/printable.h"
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static _Noreturn void fail(const struct output *output)
{
    int error = errno;
    if (output->draft)
        unlink(output->draft);
    quit("cannot write %s: %s", output->path, strerror(error));
}

/* If so, gives the permissions that it is to have. */
static bool is_replaced(const char *path, mode_t *mode)
{
    struct stat status;
    if (lstat(path, &status) == 0) {
        *mode = status.st_mode & ACCESSPERMS;
        return S_ISREG(status.st_mode);
    }
    mode_t mask = umask(0);
    umask(mask);
    *mode = DEFFILEMODE & ~mask;
    return true;
}

/* A string to free. */
static char *beside(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    return text_format("%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
}

void output_check(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        quit("cannot write %s: %s", path, strerror(EISDIR));
    char *folder = beside(path, ".");
    if ((access(path, W_OK) != 0 && errno != ENOENT) ||
        (is_replaced(path, &(mode_t){0}) && access(folder, W_OK) != 0))
        fail(&(struct output){.path = path});
    free(folder);
}

struct output output_open(const char *path)
{
    struct output output = {.path = path};
    mode_t mode;
    if (is_replaced(path, &mode)) {
        output.draft = beside(path, ".weft-XXXXXX");
        int descriptor = mkstemp(output.draft);
        if (descriptor >= 0) {
            fchmod(descriptor, mode);
            output.file = fdopen(descriptor, "w");
        }
    } else {
        output.file = fopen(path, "w");
    }
    if (!output.file)
        fail(&output);
    return output;
}

void output_close(const struct output *output)
{
    bool has_failed = ferror(output->file);
    if (fclose(output->file) != 0 || has_failed ||
        (output->draft && rename(output->draft, output->path) != 0))
        fail(output);
    free(output->draft);
}

json_t *json_of_text(const char *text)
{
    char *clean = allocated(printable_copy(text));
    json_t *string = allocated(json_string(clean));
    free(clean);
    return string;
}
