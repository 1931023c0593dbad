/* Small blocks come from malloc. Large ones are mappings on huge pages, which a bounded cache keeps for
 * reuse, because faulting fresh pages in costs several times as much as filling them. No page is touched
 * here, so each lands on the NUMA node of the worker that first writes it. */
#include "devices/cpu/storage.h"
#include "abi/launch.h"
#include "devices/cpu/slabs.h"
#include "util/common.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = STORAGE_MAX_ALIGNMENT,
    SMALLEST_MAPPING_LOG2 = 19,
    CACHE_LIMIT_LOG2 = 29,
    CLASS_BITS = 3, /* sizes are rounded up by an eighth at most */
    CLASS_COUNT = (CACHE_LIMIT_LOG2 - SMALLEST_MAPPING_LOG2) << CLASS_BITS,
    SLOTS_PER_CLASS = 32, /* OpenCV releases its temporaries in bursts */
    MAX_MAPPINGS = 8192,  /* an eighth of Linux's usual limit. Further blocks share slabs */
    OWNER_BITS = 32,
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

/* The cache takes no lock, so a fork cannot leave it locked. An entry is the number of a mapping's first huge
 * page, and below that its owner. */
static _Atomic uint64_t cached_mappings[CLASS_COUNT][SLOTS_PER_CLASS];
static atomic_size_t cached_bytes;
static atomic_uint mapping_count, owner_count;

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

static void *mapping_of(uint64_t entry)
{
    return (void *)((entry >> OWNER_BITS) * HUGE_PAGE); /* NOLINT(performance-no-int-to-ptr) */
}

static void unmap(void *mapping, size_t size)
{
    munmap(mapping, size);
    mapping_count--;
}

/* A NULL owner stands for any. */
static void *take_cached(unsigned size_class, const storage_owner *owner)
{
    for (unsigned slot = 0; slot < SLOTS_PER_CLASS; slot++) {
        _Atomic uint64_t *place = &cached_mappings[size_class][slot];
        uint64_t entry = *place;
        if (entry && (!owner || (storage_owner)entry == *owner) &&
            atomic_compare_exchange_strong(place, &entry, 0)) {
            cached_bytes -= size_of_class(size_class);
            return mapping_of(entry);
        }
    }
    return NULL;
}

/* Unmaps the owner's largest mappings until at most `limit` bytes are left. */
static void shrink_cache(size_t limit, const storage_owner *owner)
{
    for (unsigned size_class = CLASS_COUNT; size_class > 0 && cached_bytes > limit;) {
        void *mapping = take_cached(size_class - 1, owner);
        if (mapping)
            unmap(mapping, size_of_class(size_class - 1));
        else
            size_class--;
    }
}

storage_owner storage_add_owner(bool reuses_pages)
{
    storage_owner owner = ++owner_count;
    return reuses_pages ? owner : STORAGE_NO_REUSE;
}

void storage_remove_owner(storage_owner owner)
{
    shrink_cache(0, &owner);
}

/* A full class gives up another owner's mapping, so that an idle context does not keep it for itself. */
static bool keep_cached(const struct storage *storage)
{
    size_t size = storage->mapping_size;
    unsigned size_class = class_for_size(size);
    if (size_class == CLASS_COUNT || storage->owner == STORAGE_NO_REUSE)
        return false;
    shrink_cache(cache_limit - size, NULL);
    if (size >= RECLAIMABLE_SIZE)
        madvise(storage->mapping, size, MADV_FREE);

    uint64_t entry = (uintptr_t)storage->mapping / HUGE_PAGE << OWNER_BITS | storage->owner;
    cached_bytes += size;
    for (unsigned turn = 0; turn < 2 * SLOTS_PER_CLASS; turn++) {
        _Atomic uint64_t *place = &cached_mappings[size_class][turn % SLOTS_PER_CLASS];
        uint64_t old = *place;
        bool is_wanted = !old || (turn >= SLOTS_PER_CLASS && (storage_owner)old != storage->owner);
        if (!is_wanted || !atomic_compare_exchange_strong(place, &old, entry))
            continue;
        if (old) {
            cached_bytes -= size;
            unmap(mapping_of(old), size);
        }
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
    mapping_count++;
    return padded + lead;
}

static struct storage allocate_in_slab(size_t size, size_t alignment)
{
    unsigned size_class = class_for_size(size + alignment);
    struct storage storage = {.mapping_size = size_of_class(size_class)};
    storage.mapping = size_class < CLASS_COUNT ? slab_allocate(storage.mapping_size, &storage.slab) : NULL;
    storage.data = storage.mapping ? (char *)storage.mapping + -(uintptr_t)storage.mapping % alignment : NULL;
    return storage;
}

static struct storage allocate_mapping(storage_owner owner, size_t size, size_t alignment)
{
    static atomic_uint turn;
    unsigned size_class = class_for_size(size + STAGGER_ROOM);
    bool is_cacheable = size_class < CLASS_COUNT;
    size_t mapping_size = is_cacheable ? size_of_class(size_class) : round_up(size + STAGGER_ROOM, HUGE_PAGE);

    char *mapping = is_cacheable ? take_cached(size_class, &owner) : NULL;
    bool is_fresh = is_cacheable && !mapping;
    if (is_fresh && mapping_count >= MAX_MAPPINGS) {
        struct storage shared = allocate_in_slab(size, alignment);
        if (shared.data)
            return shared;
    }
    if (!mapping)
        mapping = map_on_huge_pages(mapping_size);
    if (!mapping)
        return (struct storage){0};
    size_t stagger = (size_t)(turn++ % STAGGER_COUNT) * STAGGER_STEP / alignment * alignment;
    return (struct storage){mapping + stagger, mapping, mapping_size, NULL, owner, is_fresh};
}

/* The heap does not know whose a block was, so it is cleared once there has been more than one owner. */
static struct storage try_to_allocate(storage_owner owner, size_t size, size_t alignment)
{
    if (size >= smallest_mapping)
        return allocate_mapping(owner, size, alignment);
    void *data = aligned_alloc(alignment, round_up(size, alignment));
    return (struct storage){.data = data && owner_count > 1 ? memset(data, 0, size) : data};
}

bool storage_allocate(struct storage *storage, storage_owner owner, size_t size, size_t alignment)
{
    if (alignment < STORAGE_ALIGNMENT)
        alignment = STORAGE_ALIGNMENT;
    size += READABLE_PADDING;
    *storage = try_to_allocate(owner, size, alignment);
    if (!storage->data) {
        shrink_cache(0, NULL);
        *storage = try_to_allocate(owner, size, alignment);
    }
    return storage->data;
}

void storage_inherit_pages(const struct storage *storage)
{
    size_t size = storage->mapping_size;
    void *freed = take_cached(class_for_size(size), &storage->owner);
    mapping_count -= freed != NULL;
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
    else if (storage->slab)
        slab_free(storage->slab, storage->mapping);
    else if (!keep_cached(storage))
        unmap(storage->mapping, storage->mapping_size);
    *storage = (struct storage){0};
}
