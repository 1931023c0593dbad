#include "util/library.h"
#include "util/clock.h"
#include "util/common.h"
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <string.h>

static pthread_rwlock_t opening = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static _Thread_local bool has_stopped_opening;

void *library_open(const char *name)
{
    pthread_rwlock_rdlock(&opening);
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    pthread_rwlock_unlock(&opening);
    return library;
}

/* An opening that takes longer has not begun: it waits for the loader's lock, which this thread may hold. */
static void before_fork(void)
{
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += 2;
    has_stopped_opening = pthread_rwlock_timedwrlock(&opening, &limit) == 0;
}

static void after_fork_in_parent(void)
{
    if (has_stopped_opening)
        pthread_rwlock_unlock(&opening);
}

/* The child's thread has a new id, so unlocking alone does not free the lock there. */
static void after_fork_in_child(void)
{
    after_fork_in_parent();
    opening = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

/* Last, so that a fork waits for this before it takes the runtime's locks. */
AT_LOAD_LAST static void watch_for_fork(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers. */
static const void *dynamic_table(const struct link_map *map, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return (const void *)entry->d_un.d_ptr;
    return NULL;
}

void *library_function(void *library, const char *name)
{
    const struct link_map *map;
    dlinfo(library, RTLD_DI_LINKMAP, (void *)&map);
    const ElfW(Sym) *symbols = dynamic_table(map, DT_SYMTAB);
    const char *names = dynamic_table(map, DT_STRTAB);
    const struct {
        uint32_t bucket_count, first_symbol, filter_words, filter_shift;
        ElfW(Addr) filter[];
    } *table = dynamic_table(map, DT_GNU_HASH);
    const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_words);
    const uint32_t *chains = buckets + table->bucket_count;
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    for (uint32_t i = buckets[hash % table->bucket_count]; i;
         i = chains[i - table->first_symbol] & 1 ? 0 : i + 1)
        if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC && strcmp(names + symbols[i].st_name, name) == 0)
            return (void *)(map->l_addr + symbols[i].st_value);
    return NULL;
}
/* NOLINTEND(performance-no-int-to-ptr) */
