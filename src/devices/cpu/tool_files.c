#include "devices/cpu/tool_files.h"
#include "util/file_size_limit.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* Another user may have got to the name first. */
static bool make_private_folder(const char *path)
{
    struct stat found;
    return (mkdir(path, S_IRWXU) == 0 || errno == EEXIST) && lstat(path, &found) == 0 &&
           S_ISDIR(found.st_mode) && found.st_uid == geteuid() && !(found.st_mode & (S_IWGRP | S_IWOTH));
}

bool tool_folder_make(char path[PATH_MAX], struct blob contents)
{
    const char *root = secure_getenv("TMPDIR");
    int length = snprintf(path, PATH_MAX, "%s/weft-%u", root && *root == '/' ? root : "/tmp", geteuid());
    if (length >= PATH_MAX - NAME_MAX || !make_private_folder(path))
        return false;
    (void)sprintf(path + length, "/%016" PRIx64, XXH3_64bits(contents.data, contents.size));
    return make_private_folder(path);
}

int tool_file_write(const char *folder, const char *name, const void *data, size_t size)
{
    char path[PATH_MAX], draft[PATH_MAX];
    if (snprintf(draft, sizeof draft, "%s/%s.XXXXXX", folder, name) >= PATH_MAX || size > file_size_limit())
        return -1;
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    char *slash = strrchr(path, '/');
    *slash = '\0';
    int file = make_private_folder(path) ? mkostemp(draft, O_CLOEXEC) : -1;
    *slash = '/';
    if (file < 0 || (write(file, data, size) == (ssize_t)size && rename(draft, path) == 0))
        return file;
    unlink(draft);
    close(file);
    return -1;
}
