/* A process fills one file after another. A record is its head, then its name and texts, each ending in a
 * NUL. */
#include "util/journal.h"
#include "util/alarm.h"
#include "util/clock.h"
#include "util/common.h"
#include "util/file_size_limit.h"
#include "util/mapped_file.h"
#include "util/printable.h"
#include "util/settings.h"
#include "util/short_lock.h"
#include "util/thread.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FIRST_FILE_SIZE = 16 << 10, MAX_DOUBLED_SIZE = 4 << 20 };

static struct {
    struct short_lock lock;
    unsigned generation; /* of the process that the file belongs to */
    int32_t process;
    bool has_failed, has_raised_alarm;
    char *bytes;
    size_t size, used;
} file;

/* The name starts with the time, by which the reader sorts. A file that gets no room stays empty, which tells
 * the reader that records are lost. */
static bool start_file(size_t needed)
{
    size_t size = max_u64(max_u64(min_u64(2 * file.size, MAX_DOUBLED_SIZE), FIRST_FILE_SIZE), needed);
    size = min_u64(size, file_size_limit());
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%020" PRIu64 "-XXXXXX", settings()->journal, clock_now());
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        return false;
    int error = size < needed ? EFBIG : posix_fallocate(descriptor, 0, (off_t)size);
    char *bytes = error ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    error = error ? error : errno;
    if (bytes == MAP_FAILED)
        (void)!ftruncate(descriptor, 0);
    close(descriptor);
    errno = error;
    if (bytes == MAP_FAILED)
        return false;
    if (file.bytes)
        munmap(file.bytes, file.size);
    file.bytes = bytes;
    file.size = size;
    file.used = 0;
    file.generation = process_generation;
    file.process = getpid();
    return true;
}

static bool make_room(size_t size)
{
    if (file.has_failed)
        return false;
    if ((file.generation == process_generation && size <= file.size - file.used) || start_file(size))
        return true;
    printable_say("cannot write to the journal in %s: %m", settings()->journal);
    file.has_failed = true;
    return false;
}

static const char *text_at(const struct journal_record *record, int index)
{
    return (index ? record->texts[index - 1] : record->name) ?: "";
}

void journal_write(const struct journal_record *record)
{
    if (!settings()->journal)
        return;
    size_t size = sizeof record->head;
    for (int i = 0; i <= RECORD_TEXTS; i++)
        size += strlen(text_at(record, i)) + 1;
    size = round_up(size, _Alignof(struct record_head));
    struct record_head head = record->head;
    head.size = 0;
    head.thread = head.thread ?: (pid_t)syscall(SYS_gettid);

    short_lock_take(&file.lock);
    if (size <= UINT32_MAX && make_room(size)) {
        struct record_head *written = (struct record_head *)(file.bytes + file.used);
        head.process = head.process ?: file.process;
        char *end = mempcpy(written, &head, sizeof head);
        for (int i = 0; i <= RECORD_TEXTS; i++)
            end = stpcpy(end, text_at(record, i)) + 1;
        __atomic_store_n(&written->size, (uint32_t)size, __ATOMIC_RELEASE);
        file.used += size;
    } else if (head.kind != RECORD_PROCESS && !file.has_raised_alarm) {
        alarm_raise(settings()->journal_alarm);
        file.has_raised_alarm = true;
    }
    short_lock_release(&file.lock);
}

uint64_t journal_stream_id(void)
{
    struct stat status;
    return fstat(STDERR_FILENO, &status) == 0 ? (uint64_t)status.st_dev << 40 ^ status.st_ino : 0;
}

/* ---- Reading ---- */

/* False at the first place that holds no whole record. */
static bool parse(const char *bytes, size_t room, struct journal_record *record)
{
    if (room < sizeof record->head)
        return false;
    memcpy(&record->head, bytes, sizeof record->head);
    if (record->head.size < sizeof record->head || record->head.size > room)
        return false;
    const char *text = bytes + sizeof record->head, *end = bytes + record->head.size;
    for (int i = 0; i <= RECORD_TEXTS; i++) {
        const char *terminator = memchr(text, '\0', end - text);
        if (!terminator)
            return false;
        *(i ? &record->texts[i - 1] : &record->name) = text;
        text = terminator + 1;
    }
    return true;
}

static bool read_file(const char *folder, const char *name, journal_visitor *visit, void *data)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    struct mapped_file mapped;
    if (!mapped_file_open(&mapped, path))
        return false;
    struct journal_record record;
    for (size_t at = 0; parse(mapped.bytes + at, mapped.size - at, &record); at += record.head.size)
        visit(&record, data);
    mapped_file_close(&mapped);
    return true;
}

static int is_journal_file(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

bool journal_read(const char *folder, journal_visitor *visit, void *data)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_journal_file, alphasort);
    if (count < 0)
        return false;
    bool is_whole = true;
    for (int i = 0; i < count; i++) {
        is_whole &= read_file(folder, entries[i]->d_name, visit, data);
        free(entries[i]);
    }
    free((void *)entries);
    return is_whole;
}
