/* The allocator behind memory objects. */
#include "devices/cpu/storage.h"
#include "support/child.h"
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static const size_t mebibyte = 1 << 20;
static storage_owner owner;

static struct storage allocate(size_t size, size_t alignment)
{
    struct storage storage;
    assert_true(storage_allocate(&storage, owner, size, alignment));
    return storage;
}

static void blocks_are_aligned_and_whole(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        size_t size = 1 + next_random(&seed) % (64U << (i % 18)),
               alignment = (size_t)1 << next_random(&seed) % 22;
        struct storage storage = allocate(size, alignment);
        char *data = storage.data;
        assert_int_equal((uintptr_t)data % alignment, 0);
        assert_int_equal((uintptr_t)data % STORAGE_ALIGNMENT, 0);
        assert_true(!storage.mapping || data + size <= (char *)storage.mapping + storage.mapping_size);
        data[0] = data[size - 1] = 1;
        storage_free(&storage);
    }
}

static void large_blocks_start_in_different_cache_sets(void **state)
{
    (void)state;
    struct storage blocks[8];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = allocate(4 * mebibyte, 0);
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal((uintptr_t)blocks[i].data % 4096, (uintptr_t)blocks[j].data % 4096);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        storage_free(&blocks[i]);
}

static bool is_mapped(void *address)
{
    return msync(address, 1, MS_ASYNC) == 0;
}

static void a_freed_mapping_is_reused(void **state)
{
    (void)state;
    struct storage first = allocate(20 * mebibyte, 0);
    void *mapping = first.mapping;
    storage_free(&first);
    assert_true(is_mapped(mapping));
    struct storage second = allocate(20 * mebibyte + 1, 0);
    assert_ptr_equal(second.mapping, mapping);
    storage_free(&second);
}

static void the_cache_is_bounded(void **state)
{
    (void)state;
    struct storage blocks[12], freed[12];
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        freed[i] = blocks[i] = allocate((100 + 20 * i) * mebibyte, 0);
    size_t kept = 0;
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        storage_free(&blocks[i]);
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        kept += is_mapped(freed[i].mapping) ? freed[i].mapping_size : 0;
    assert_in_range(kept, 1, 512 * mebibyte);
}

static void a_failure_empties_the_cache(void **state)
{
    (void)state;
    struct storage storage = allocate(8 * mebibyte, 0);
    void *mapping = storage.mapping;
    storage_free(&storage);
    assert_false(storage_allocate(&storage, owner, (size_t)1 << 60, 0));
    assert_null(storage.data);
    assert_false(is_mapped(mapping));
}

static void no_owner_sees_what_another_has_freed(void **state)
{
    (void)state;
    storage_owner other = storage_add_owner(true);
    for (size_t size = 1000; size < 64 * mebibyte; size *= 3) {
        struct storage first = allocate(size, 0), second;
        memset(first.data, 'x', size);
        assert_true(storage_allocate(&second, other, size, 0));
        storage_free(&first);
        if (second.is_fresh)
            storage_inherit_pages(&second);
        assert_true(storage_allocate(&first, other, size, 0));
        assert_true(!memchr(first.data, 'x', size) && !memchr(second.data, 'x', size));
        void *mapping = first.mapping;
        storage_free(&first);
        storage_free(&second);
        storage_remove_owner(other);
        assert_false(mapping && is_mapped(mapping));
    }
}

static int count_mappings(void)
{
    int count = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int letter; (letter = getc_unlocked(maps)) != EOF;)
        count += letter == '\n';
    fclose(maps);
    return count;
}

/* Freeing every other one leaves the most holes. */
static void there_can_be_more_blocks_than_mappings(void **state)
{
    (void)state;
    enum { BLOCKS = 80000, CHECKED = 200 };
    static struct storage blocks[BLOCKS];
    int before = count_mappings();
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = allocate(mebibyte / 2 + i % 3 * mebibyte / 4, i % 5 ? 0 : STORAGE_MAX_ALIGNMENT);
    for (size_t i = BLOCKS - CHECKED; i < BLOCKS; i++) {
        assert_int_equal((uintptr_t)blocks[i].data % (i % 5 ? STORAGE_ALIGNMENT : STORAGE_MAX_ALIGNMENT), 0);
        memset(blocks[i].data, (int)i, mebibyte / 2);
    }
    for (size_t i = 0; i < BLOCKS; i += 2)
        storage_free(&blocks[i]);
    assert_in_range(count_mappings(), 0, before + 10000);
    for (size_t i = BLOCKS - CHECKED + 1; i < BLOCKS; i += 2)
        assert_true(*(char *)blocks[i].data == (char)i &&
                    ((char *)blocks[i].data)[mebibyte / 2 - 1] == (char)i);
    for (size_t i = 1; i < BLOCKS; i += 2)
        storage_free(&blocks[i]);
    storage_remove_owner(owner);
    assert_in_range(count_mappings(), 0, before + (IS_SANITIZED ? 10000 : 10));
}

int main(void)
{
    owner = storage_add_owner(true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_aligned_and_whole),
        cmocka_unit_test(large_blocks_start_in_different_cache_sets),
        cmocka_unit_test(a_freed_mapping_is_reused),
        cmocka_unit_test(the_cache_is_bounded),
        cmocka_unit_test(a_failure_empties_the_cache),
        cmocka_unit_test(no_owner_sees_what_another_has_freed),
        cmocka_unit_test(there_can_be_more_blocks_than_mappings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
