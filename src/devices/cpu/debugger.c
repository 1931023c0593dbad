/* perf reads /tmp/perf-PID.map. gdb reads a list of ELF files in memory, as its manual's chapter
 * "JIT Compilation Interface" lays down; each of ours holds one symbol. */
#include "devices/cpu/debugger.h"
#include "util/common.h"
#include <elf.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __aarch64__
#define MACHINE EM_AARCH64
#else
#define MACHINE EM_X86_64
#endif

enum { TEXT = 1, SYMBOLS, NAMES, SECTION_COUNT };
enum action { NO_ACTION, REGISTER, UNREGISTER };
enum { TEXT_NAME = 1, KERNEL_NAME = sizeof "\0.text", MAX_NAME = 256 };

struct symbol_file {
    Elf64_Ehdr header;
    Elf64_Shdr sections[SECTION_COUNT];
    Elf64_Sym symbols[2];
    char names[KERNEL_NAME + MAX_NAME];
};

struct debugger_entry {
    struct debugger_entry *next, *previous;
    const struct symbol_file *address;
    uint64_t size;
    struct symbol_file file;
};

static struct {
    uint32_t version, action;
    struct debugger_entry *relevant, *first;
} descriptor __asm__("__jit_debug_descriptor") __attribute__((used)) = {.version = 1};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* gdb keeps a breakpoint here. */
static void notify(void) __asm__("__jit_debug_register_code") __attribute__((noinline, used));
static void notify(void)
{
    __asm__ volatile("" ::: "memory");
}

static void describe_code(struct symbol_file *file, const char *name, uintptr_t code, size_t size)
{
    *file = (struct symbol_file){
        .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                   .e_type = ET_EXEC,
                   .e_machine = MACHINE,
                   .e_version = EV_CURRENT,
                   .e_shoff = offsetof(struct symbol_file, sections),
                   .e_ehsize = sizeof(Elf64_Ehdr),
                   .e_shentsize = sizeof(Elf64_Shdr),
                   .e_shnum = SECTION_COUNT,
                   .e_shstrndx = NAMES},
        .sections[TEXT] = {.sh_name = TEXT_NAME,
                           .sh_type = SHT_NOBITS,
                           .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                           .sh_addr = code,
                           .sh_size = size},
        .sections[SYMBOLS] = {.sh_type = SHT_SYMTAB,
                              .sh_offset = offsetof(struct symbol_file, symbols),
                              .sh_size = sizeof file->symbols,
                              .sh_link = NAMES,
                              .sh_info = 1,
                              .sh_entsize = sizeof(Elf64_Sym)},
        .sections[NAMES] = {.sh_type = SHT_STRTAB,
                            .sh_offset = offsetof(struct symbol_file, names),
                            .sh_size = sizeof file->names},
        .symbols[1] = {KERNEL_NAME, ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), STV_DEFAULT, TEXT, code, size},
        .names = "\0.text",
    };
    (void)snprintf(file->names + KERNEL_NAME, MAX_NAME, "%s", name);
}

static void add_to_perf_map(const char *name, uintptr_t code, size_t size)
{
    char path[64];
    (void)snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    dprintf(file, "%zx %zx %.*s\n", code, size, (int)strcspn(name, "\n"), name);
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
    descriptor.action = action;
    descriptor.relevant = entry;
    notify();
}

struct debugger_entry *debugger_announce(const char *name, const void *code, size_t size)
{
    add_to_perf_map(name, (uintptr_t)code, size);
    struct debugger_entry *entry = malloc(sizeof *entry);
    if (!entry)
        return NULL;
    lock_entries();
    *entry = (struct debugger_entry){
        .next = descriptor.first, .address = &entry->file, .size = sizeof entry->file};
    describe_code(&entry->file, name, (uintptr_t)code, size);
    if (entry->next)
        entry->next->previous = entry;
    descriptor.first = entry;
    tell_gdb(REGISTER, entry);
    unlock_entries();
    return entry;
}

void debugger_withdraw(struct debugger_entry *entry)
{
    lock_entries();
    *(entry->previous ? &entry->previous->next : &descriptor.first) = entry->next;
    if (entry->next)
        entry->next->previous = entry->previous;
    tell_gdb(UNREGISTER, entry);
    unlock_entries();
    free(entry);
}
