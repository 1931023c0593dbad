/* The disk cache: one file for each entry, named after its key and published by rename. No lock is ever
 * taken, so a process that is stopped or killed cannot hold up another. */
#include "runtime/store/disk_cache.h"
#include "runtime/store/compiler_library.h"
#include "util/clock.h"
#include "util/common.h"
#include "util/file_size_limit.h"
#include "util/settings.h"
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { KEY_DIGITS = 32, NAME_SIZE = 48, DISK_BLOCK = 4096, TOUCH_SECONDS = 3600 };

static char folder[PATH_MAX - NAME_SIZE]; /* empty if there is no cache */

static void find_folder(void)
{
    const char *base = secure_getenv("XDG_CACHE_HOME"), *rest = "/weft";
    if (settings()->cache_folder) {
        base = settings()->cache_folder;
        rest = "";
    } else if (!base || *base != '/') {
        base = secure_getenv("HOME");
        rest = "/.cache/weft";
    }
    if (!base || !*base || !settings()->cache_megabytes ||
        (size_t)snprintf(folder, sizeof folder, "%s%s", base, rest) >= sizeof folder)
        *folder = '\0';
}

const char *cache_folder(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_folder);
    return folder;
}

static bool path_of(struct digest key, char path[PATH_MAX])
{
    return *cache_folder() &&
           snprintf(path, PATH_MAX, "%s/%016" PRIx64 "%016" PRIx64, folder, key.high, key.low) > 0;
}

static uint64_t limit_in_blocks(void)
{
    return min_u64(settings()->cache_megabytes, UINT32_MAX) * ((1 << 20) / DISK_BLOCK);
}

/* Entries hold machine code, so only what nobody else could have written is trusted. */
static bool is_private(const struct stat *status)
{
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

struct digest cache_key(const char *kind)
{
    struct digest key = compiler_identity();
    digest_add_text(&key, kind);
    return key;
}

static struct blob read_entry(int file)
{
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || !is_private(&status) ||
        (uint64_t)status.st_size / DISK_BLOCK > limit_in_blocks())
        return (struct blob){0};
    if (time(NULL) - status.st_mtime > TOUCH_SECONDS)
        futimens(file, NULL);
    void *bytes = malloc(status.st_size);
    ssize_t size = bytes ? read(file, bytes, status.st_size) : 0;
    return (struct blob){bytes, size > 0 ? size : 0};
}

bool cache_load(struct digest key, struct cache_entry *entry)
{
    char path[PATH_MAX];
    int file = path_of(key, path) ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
    if (file < 0)
        return false;
    struct blob contents = read_entry(file);
    close(file);
    const struct blob *stored_key = &entry->container.sections[SECTION_KEY];
    if (!container_read(&entry->container, contents.data, contents.size) && stored_key->size == sizeof key &&
        memcmp(stored_key->data, &key, sizeof key) == 0) {
        entry->bytes = contents.data;
        return true;
    }
    free(contents.data);
    return false;
}

/* ---- Keeping to the limit ---- */

struct stored_file {
    uint64_t last_used, blocks;
    const char *name;
};

static int is_ours(const struct dirent *entry)
{
    size_t digits = strspn(entry->d_name, "0123456789abcdef");
    const char *rest = entry->d_name + digits;
    return digits == KEY_DIGITS && (!*rest || strncmp(rest, ".new-", strlen(".new-")) == 0);
}

static int newest_first(const void *left, const void *right)
{
    const struct stored_file *a = left, *b = right;
    return (a->last_used < b->last_used) - (a->last_used > b->last_used);
}

/* Keeps the newest files that fit in `budget` blocks, and returns how many blocks that is. */
static uint64_t keep_newest(int directory, struct stored_file *files, int count, uint64_t budget)
{
    for (struct stored_file *file = files; file < files + count; file++) {
        struct stat status;
        if (fstatat(directory, file->name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            *file = (struct stored_file){nanoseconds_of(status.st_mtim),
                                         divide_up(status.st_size, DISK_BLOCK), file->name};
    }
    qsort(files, count, sizeof *files, newest_first);
    uint64_t kept = 0;
    for (struct stored_file *file = files; file < files + count; file++) {
        if (kept + file->blocks <= budget)
            kept += file->blocks;
        else
            unlinkat(directory, file->name, 0);
    }
    return kept;
}

static uint64_t trim(int directory)
{
    struct dirent **entries;
    int count = scandirat(directory, ".", &entries, is_ours, NULL);
    if (count < 0)
        return 0;
    struct stored_file *files = calloc(count + 1, sizeof *files);
    for (int i = 0; files && i < count; i++)
        files[i].name = entries[i]->d_name;
    uint64_t kept = files ? keep_newest(directory, files, count, limit_in_blocks() * 3 / 4) : 0;
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free((void *)entries);
    free(files);
    return kept;
}

/* The length of the file `.usage` counts the blocks stored, since appending needs no lock. */
static bool make_room(int directory, struct blob contents)
{
    int usage =
        openat(directory, ".usage", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
               S_IRUSR | S_IWUSR);
    if (usage < 0)
        return false;
    uint64_t blocks = divide_up(contents.size, DISK_BLOCK);
    bool has_room = lseek(usage, 0, SEEK_END) + blocks <= limit_in_blocks() ||
                    ftruncate(usage, (off_t)trim(directory)) == 0;
    has_room = has_room && write(usage, contents.data, blocks) == (ssize_t)blocks;
    close(usage);
    return has_room;
}

/* ---- Storing ---- */

static int open_folder(void)
{
    int directory = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0)
        return directory;
    char parent[sizeof folder];
    memcpy(parent, folder, sizeof folder);
    for (char *slash = parent; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(parent, S_IRWXU);
    }
    mkdir(folder, S_IRWXU);
    return open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static void publish(const char *path, struct blob contents)
{
    char temporary[PATH_MAX + NAME_SIZE];
    (void)snprintf(temporary, sizeof temporary, "%s.new-XXXXXX", path);
    int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return;
    bool is_whole = write(file, contents.data, contents.size) == (ssize_t)contents.size;
    if (close(file) != 0 || !is_whole || rename(temporary, path) != 0)
        unlink(temporary);
}

static bool may_store(size_t size)
{
    return divide_up(size, DISK_BLOCK) <= limit_in_blocks() / 4 &&
           max_u64(size, 2 * limit_in_blocks()) <= file_size_limit();
}

void cache_store(struct digest key, struct container container)
{
    char path[PATH_MAX];
    container.sections[SECTION_KEY] = (struct blob){&key, sizeof key};
    int directory = path_of(key, path) && may_store(container_size(&container)) ? open_folder() : -1;
    if (directory < 0)
        return;
    struct stat status;
    struct blob contents = container_pack(&container);
    if (contents.data && fstat(directory, &status) == 0 && status.st_uid == geteuid() &&
        make_room(directory, contents))
        publish(path, contents);
    free(contents.data);
    close(directory);
}
