/* Small blocks come from malloc. Large ones are mappings on huge pages, which a bounded cache keeps for
 * reuse, because faulting fresh pages in costs several times as much as filling them. No page is touched
 * here, so each lands on the NUMA node of the worker that first writes it. */
#include "devices/cpu/storage.h"
#include "abi/launch.h"
#include "util/common.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = STORAGE_MAX_ALIGNMENT,
    SMALLEST_MAPPING_LOG2 = 19,
    CACHE_LIMIT_LOG2 = 29,
    CLASS_BITS = 3, /* sizes are rounded up by an eighth at most */
    CLASS_COUNT = (CACHE_LIMIT_LOG2 - SMALLEST_MAPPING_LOG2) << CLASS_BITS,
    SLOTS_PER_CLASS = 32, /* OpenCV releases its temporaries in bursts */
    /* From this size on, the kernel may take a cached mapping's pages when memory is short. */
    RECLAIMABLE_SIZE = 2 * HUGE_PAGE,
    /* Arrays that start at one offset in their huge pages would compete for the same cache sets. A step
     * of a page and a bit moves them apart in every level of cache. */
    STAGGER_STEP = 4096 + 3 * STORAGE_ALIGNMENT,
    STAGGER_COUNT = 11,
    STAGGER_ROOM = STAGGER_STEP * STAGGER_COUNT,
};

static const size_t smallest_mapping = (size_t)1 << SMALLEST_MAPPING_LOG2;
static const size_t cache_limit = (size_t)1 << CACHE_LIMIT_LOG2;

/* The cache takes no lock, so a fork cannot leave it locked. */
static _Atomic(void *) cached_mappings[CLASS_COUNT][SLOTS_PER_CLASS];
static atomic_size_t cached_bytes;

static size_t size_of_class(unsigned size_class)
{
    size_t step = (smallest_mapping >> CLASS_BITS) << (size_class >> CLASS_BITS);
    return step * ((1 << CLASS_BITS) + size_class % (1 << CLASS_BITS));
}

/* The smallest class that holds `size`, or CLASS_COUNT if none does. */
static unsigned class_for_size(size_t size)
{
    unsigned size_class = 0;
    while (size_class < CLASS_COUNT && size_of_class(size_class) < size)
        size_class++;
    return size_class;
}

static void *take_cached(unsigned size_class)
{
    for (unsigned slot = 0; slot < SLOTS_PER_CLASS; slot++) {
        _Atomic(void *) *place = &cached_mappings[size_class][slot];
        void *mapping = *place ? atomic_exchange(place, NULL) : NULL;
        if (mapping) {
            cached_bytes -= size_of_class(size_class);
            return mapping;
        }
    }
    return NULL;
}

/* Unmaps the largest mappings until at most `limit` bytes are left. */
static void shrink_cache(size_t limit)
{
    for (unsigned size_class = CLASS_COUNT; size_class > 0 && cached_bytes > limit;) {
        void *mapping = take_cached(size_class - 1);
        if (mapping)
            munmap(mapping, size_of_class(size_class - 1));
        else
            size_class--;
    }
}

static bool keep_cached(void *mapping, size_t size)
{
    unsigned size_class = class_for_size(size);
    if (size_class == CLASS_COUNT)
        return false;
    shrink_cache(cache_limit - size);
    if (size >= RECLAIMABLE_SIZE)
        madvise(mapping, size, MADV_FREE);

    cached_bytes += size;
    for (unsigned slot = 0; slot < SLOTS_PER_CLASS; slot++) {
        void *empty = NULL;
        if (atomic_compare_exchange_strong(&cached_mappings[size_class][slot], &empty, mapping))
            return true;
    }
    cached_bytes -= size;
    return false;
}

static void *map_on_huge_pages(size_t size)
{
    char *padded = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (padded == MAP_FAILED)
        return NULL;
    size_t lead = -(uintptr_t)padded % HUGE_PAGE;
    if (lead)
        munmap(padded, lead);
    munmap(padded + lead + size, HUGE_PAGE - lead);
    madvise(padded + lead, size, MADV_HUGEPAGE);
    return padded + lead;
}

static struct storage allocate_mapping(size_t size, size_t alignment)
{
    static atomic_uint turn;
    unsigned size_class = class_for_size(size + STAGGER_ROOM);
    bool is_cacheable = size_class < CLASS_COUNT;
    size_t mapping_size = is_cacheable ? size_of_class(size_class) : round_up(size + STAGGER_ROOM, HUGE_PAGE);

    char *mapping = is_cacheable ? take_cached(size_class) : NULL;
    bool is_fresh = is_cacheable && !mapping;
    if (!mapping)
        mapping = map_on_huge_pages(mapping_size);
    if (!mapping)
        return (struct storage){0};
    size_t stagger = (size_t)(turn++ % STAGGER_COUNT) * STAGGER_STEP / alignment * alignment;
    return (struct storage){mapping + stagger, mapping, mapping_size, is_fresh};
}

static struct storage try_to_allocate(size_t size, size_t alignment)
{
    if (size >= smallest_mapping)
        return allocate_mapping(size, alignment);
    return (struct storage){.data = aligned_alloc(alignment, round_up(size, alignment))};
}

bool storage_allocate(struct storage *storage, size_t size, size_t alignment)
{
    if (alignment < STORAGE_ALIGNMENT)
        alignment = STORAGE_ALIGNMENT;
    size += READABLE_PADDING;
    *storage = try_to_allocate(size, alignment);
    if (!storage->data) {
        shrink_cache(0);
        *storage = try_to_allocate(size, alignment);
    }
    return storage->data;
}

void storage_inherit_pages(const struct storage *storage)
{
    size_t size = storage->mapping_size;
    void *freed = take_cached(class_for_size(size));
    if (!freed || mremap(freed, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, storage->mapping) != MAP_FAILED)
        return;
    /* A move that fails may already have unmapped its target. */
    munmap(freed, size);
    /* NOLINTNEXTLINE(bugprone-unused-return-value): it fails if the target is still there */
    mmap(storage->mapping, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE,
         -1, 0);
}

void storage_free(struct storage *storage)
{
    if (!storage->mapping)
        free(storage->data);
    else if (!keep_cached(storage->mapping, storage->mapping_size))
        munmap(storage->mapping, storage->mapping_size);
    *storage = (struct storage){0};
}
