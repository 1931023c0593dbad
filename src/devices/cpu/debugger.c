/* gdb reads a list of ELF files in memory, as its manual's chapter "JIT Compilation Interface" lays down.
 * perf reads the file that code is mapped from, or else /tmp/perf-PID.map. */
#include "devices/cpu/debugger.h"
#include "devices/cpu/symbol_file.h"
#include "devices/cpu/tool_files.h"
#include "util/common.h"
#include "util/settings.h"
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum action { NO_ACTION, REGISTER, UNREGISTER };

struct debugger_entry {
    struct debugger_entry *next, *previous;
    char *file;
    uint64_t size;
};

/* gdb looks these two up by name, so they are exported, and survive `strip`. It stops in the second. */
#pragma GCC visibility push(default)
struct {
    uint32_t version, action;
    struct debugger_entry *relevant, *first;
} debugger_descriptor __asm__("__jit_debug_descriptor") = {.version = 1};

void debugger_notify(void) __asm__("__jit_debug_register_code");
#pragma GCC visibility pop

__attribute__((noinline)) void debugger_notify(void)
{
    __asm__ volatile("" ::: "memory");
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void write_sources(struct symbol_file *file, struct blob sources)
{
    char folder[PATH_MAX];
    if (!tool_folder_make(folder, sources))
        return;
    const char *end = (const char *)sources.data + sources.size;
    for (const char *name = sources.data; name < end;) {
        const char *text = name + strlen(name) + 1;
        int written = tool_file_write(folder, name, text, strlen(text));
        if (written >= 0)
            close(written);
        name = text + strlen(text) + 1;
    }
    symbol_file_set_folder(file, folder);
}

/* The same bytes take the image's place. Where files may not be run, the image stays. */
static void map_from_disk(const struct symbol_file *file, struct blob image)
{
    char folder[PATH_MAX];
    if (!tool_folder_make(folder, (struct blob){file->bytes, file->size}))
        return;
    int written = tool_file_write(folder, "kernel", file->bytes, file->size);
    if (written < 0)
        return;
    /* NOLINTNEXTLINE(bugprone-unused-return-value) */
    (void)mmap(image.data, image.size, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED | MAP_POPULATE, written,
               (off_t)file->image_offset);
    close(written);
}

static void add_to_perf_map(const char *name, struct blob image)
{
    char path[64];
    (void)snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    dprintf(file, "%zx %zx %.*s\n", (uintptr_t)image.data, image.size, (int)strcspn(name, "\n"), name);
    close(file);
}

static void lock_entries(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_entries(void)
{
    pthread_mutex_unlock(&lock);
}

AT_LOAD_FIRST static void watch_for_fork(void)
{
    pthread_atfork(lock_entries, unlock_entries, unlock_entries);
}

static void tell_gdb(enum action action, struct debugger_entry *entry)
{
    debugger_descriptor.action = action;
    debugger_descriptor.relevant = entry;
    debugger_notify();
}

struct debugger_entry *debugger_announce(const char *name, struct blob image, struct blob object,
                                         struct blob sources)
{
    struct symbol_file file = symbol_file_create(object, name, image);
    struct debugger_entry *entry = file.bytes ? malloc(sizeof *entry) : NULL;
    if (!entry) {
        free(file.bytes);
        return NULL;
    }
    if (sources.size)
        write_sources(&file, sources);
    if (settings()->symbols) {
        map_from_disk(&file, image);
        add_to_perf_map(name, image);
    }
    lock_entries();
    *entry =
        (struct debugger_entry){.next = debugger_descriptor.first, .file = file.bytes, .size = file.size};
    if (entry->next)
        entry->next->previous = entry;
    debugger_descriptor.first = entry;
    tell_gdb(REGISTER, entry);
    unlock_entries();
    return entry;
}

void debugger_withdraw(struct debugger_entry *entry)
{
    lock_entries();
    *(entry->previous ? &entry->previous->next : &debugger_descriptor.first) = entry->next;
    if (entry->next)
        entry->next->previous = entry->previous;
    tell_gdb(UNREGISTER, entry);
    unlock_entries();
    free(entry->file);
    free(entry);
}
