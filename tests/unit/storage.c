/* The allocator behind memory objects. */
#include "devices/cpu/storage.h"
#include "support/support.h"
#include <sys/mman.h>

static const size_t mebibyte = 1 << 20;

static struct storage allocate(size_t size, size_t alignment)
{
    struct storage storage;
    assert_true(storage_allocate(&storage, size, alignment));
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
    assert_false(storage_allocate(&storage, (size_t)1 << 60, 0));
    assert_null(storage.data);
    assert_false(is_mapped(mapping));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_aligned_and_whole),
        cmocka_unit_test(large_blocks_start_in_different_cache_sets),
        cmocka_unit_test(a_freed_mapping_is_reused),
        cmocka_unit_test(the_cache_is_bounded),
        cmocka_unit_test(a_failure_empties_the_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
