#include "devices/cpu/slabs.h"
#include "util/list.h"
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { SLAB_BLOCKS = 64 };

struct slab {
    struct list link; /* while it has a free block */
    char *mapping;
    size_t block_size;
    uint64_t used; /* a bit for each block */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct list with_room = {&with_room, &with_room};

static void lock_slabs(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_slabs(void)
{
    pthread_mutex_unlock(&lock);
}

AT_LOAD_FIRST static void watch_for_fork(void)
{
    pthread_atfork(lock_slabs, unlock_slabs, unlock_slabs);
}

static struct slab *find_or_add(size_t block_size)
{
    for (struct list *link = with_room.next; link != &with_room; link = link->next)
        if (CONTAINER_OF(link, struct slab, link)->block_size == block_size)
            return CONTAINER_OF(link, struct slab, link);
    struct slab *slab = malloc(sizeof *slab);
    char *mapping = slab ? mmap(NULL, SLAB_BLOCKS * block_size, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                         : MAP_FAILED;
    if (mapping == MAP_FAILED) {
        free(slab);
        return NULL;
    }
    *slab = (struct slab){.mapping = mapping, .block_size = block_size};
    list_append(&with_room, &slab->link);
    return slab;
}

void *slab_allocate(size_t size, struct slab **found)
{
    char *block = NULL;
    lock_slabs();
    struct slab *slab = *found = find_or_add(size);
    if (slab) {
        unsigned index = __builtin_ctzll(~slab->used);
        block = slab->mapping + index * size;
        slab->used |= UINT64_C(1) << index;
        if (slab->used == UINT64_MAX)
            list_remove(&slab->link);
    }
    unlock_slabs();
    return block;
}

void slab_free(struct slab *slab, void *block)
{
    madvise(block, slab->block_size, MADV_DONTNEED);
    lock_slabs();
    if (slab->used == UINT64_MAX)
        list_append(&with_room, &slab->link);
    slab->used &= ~(UINT64_C(1) << ((char *)block - slab->mapping) / slab->block_size);
    bool is_empty = !slab->used;
    if (is_empty)
        list_remove(&slab->link);
    unlock_slabs();
    if (is_empty) {
        munmap(slab->mapping, SLAB_BLOCKS * slab->block_size);
        free(slab);
    }
}
