/* Recycles small records. Each thread keeps up to two batches of each size, and trades whole batches with a
 * shared depot, so blocks that one thread makes and another frees take a lock once a batch. */
#include "util/blocks.h"
#include "util/common.h"
#include <pthread.h>
#include <stdlib.h>

enum {
    SIZE_CLASSES = 16, /* the multiples of BLOCK_ALIGNMENT up to 2 KiB */
    BATCH_BLOCKS = 64,
    DEPOT_BATCHES = 32, /* of each size; more go back to the system */
};

/* Recycling would hide a use after free from AddressSanitizer. */
#ifdef __SANITIZE_ADDRESS__
enum { LARGEST_RECYCLED = 0 };
#else
enum { LARGEST_RECYCLED = SIZE_CLASSES * BLOCK_ALIGNMENT };
#endif

struct shelf {
    void *loose; /* a chain of fewer than BATCH_BLOCKS */
    unsigned loose_count;
    void *batch; /* a full chain, or NULL */
};

static _Thread_local struct cache {
    struct shelf shelves[SIZE_CLASSES];
    bool is_registered; /* to be emptied when the thread ends */
} cache;

static struct {
    pthread_mutex_t lock;
    void *batches[SIZE_CLASSES][DEPOT_BATCHES];
    unsigned counts[SIZE_CLASSES];
    pthread_key_t thread_end;
} depot = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The link is a block's last word, so a released object still has a header that says so. */
static void **link_of(void *block, size_t size_class)
{
    return (void **)((char *)block + (size_class + 1) * BLOCK_ALIGNMENT) - 1;
}

static void free_chain(void *block, size_t size_class)
{
    for (void *next; block; block = next) {
        next = *link_of(block, size_class);
        free(block);
    }
}

static void lock_depot(void)
{
    pthread_mutex_lock(&depot.lock);
}

static void unlock_depot(void)
{
    pthread_mutex_unlock(&depot.lock);
}

static void deposit(void *batch, size_t size_class)
{
    lock_depot();
    bool fits = depot.counts[size_class] < DEPOT_BATCHES;
    if (fits)
        depot.batches[size_class][depot.counts[size_class]++] = batch;
    unlock_depot();
    if (!fits)
        free_chain(batch, size_class);
}

static void *withdraw(size_t size_class)
{
    lock_depot();
    void *batch = depot.counts[size_class] ? depot.batches[size_class][--depot.counts[size_class]] : NULL;
    unlock_depot();
    return batch;
}

static void empty_cache(void *data)
{
    struct cache *own = data;
    for (size_t size_class = 0; size_class < SIZE_CLASSES; size_class++) {
        free_chain(own->shelves[size_class].loose, size_class);
        free_chain(own->shelves[size_class].batch, size_class);
    }
    *own = (struct cache){0};
}

/* First, because blocks are freed under other locks. */
AT_LOAD_FIRST static void open_depot(void)
{
    pthread_key_create(&depot.thread_end, empty_cache);
    pthread_atfork(lock_depot, unlock_depot, unlock_depot);
}

static struct shelf *own_shelf(size_t size_class)
{
    struct cache *own = &cache;
    if (!own->is_registered)
        own->is_registered = pthread_setspecific(depot.thread_end, own) == 0;
    return &own->shelves[size_class];
}

void *block_allocate(size_t size)
{
    if (size - 1 >= LARGEST_RECYCLED)
        return aligned_alloc(BLOCK_ALIGNMENT, round_up(size, BLOCK_ALIGNMENT));
    size_t size_class = (size - 1) / BLOCK_ALIGNMENT;
    struct shelf *shelf = own_shelf(size_class);
    if (!shelf->loose) {
        void *batch = shelf->batch ? shelf->batch : withdraw(size_class);
        if (!batch)
            return aligned_alloc(BLOCK_ALIGNMENT, round_up(size, BLOCK_ALIGNMENT));
        *shelf = (struct shelf){.loose = batch, .loose_count = BATCH_BLOCKS};
    }
    void *block = shelf->loose;
    shelf->loose = *link_of(block, size_class);
    shelf->loose_count--;
    return block;
}

void block_free(void *block, size_t size)
{
    if (!block || size - 1 >= LARGEST_RECYCLED) {
        free(block);
        return;
    }
    size_t size_class = (size - 1) / BLOCK_ALIGNMENT;
    struct shelf *shelf = own_shelf(size_class);
    *link_of(block, size_class) = shelf->loose;
    shelf->loose = block;
    if (++shelf->loose_count < BATCH_BLOCKS)
        return;
    if (shelf->batch)
        deposit(shelf->batch, size_class);
    *shelf = (struct shelf){.batch = block};
}
