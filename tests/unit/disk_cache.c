/* The disk cache under damage, pressure and company. */
#include "runtime/store/disk_cache.h"
#include "support/support.h"
#include "util/settings.h"
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ENTRY_BYTES = 20000, LIMIT_MEGABYTES = 1, PROCESSES = 4 };

static char contents[ENTRY_BYTES];

static struct digest key_of(int number)
{
    struct digest key = cache_key("test");
    digest_add(&key, &number, sizeof number);
    return key;
}

static const char *path_of(int number)
{
    static char path[PATH_MAX];
    struct digest key = key_of(number);
    (void)sprintf(path, "%s/weft/%016" PRIx64 "%016" PRIx64, getenv("XDG_CACHE_HOME"), key.high, key.low);
    return path;
}

static void store(int number)
{
    memset(contents, number, sizeof contents);
    cache_store(key_of(number), (struct container){.sections[SECTION_IR] = {contents, sizeof contents}});
}

/* A hit must be the right one. */
static bool hits(int number)
{
    struct cache_entry entry;
    if (!cache_load(key_of(number), &entry))
        return false;
    memset(contents, number, sizeof contents);
    assert_int_equal(entry.container.sections[SECTION_IR].size, sizeof contents);
    assert_memory_equal(entry.container.sections[SECTION_IR].data, contents, sizeof contents);
    free(entry.bytes);
    return true;
}

static void entries_are_private_to_their_user(void **state)
{
    (void)state;
    struct stat status;
    assert_false(hits(1));
    store(1);
    assert_true(hits(1));
    assert_int_equal(stat(path_of(1), &status), 0);
    assert_int_equal(status.st_mode & (S_IRWXG | S_IRWXO), 0);
    assert_int_equal(chmod(path_of(1), 0666), 0);
    assert_false(hits(1));
}

static void damage_is_a_miss_that_the_next_store_mends(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 100; trial++) {
        store(2);
        assert_true(hits(2));
        off_t offset = trial < 64 ? trial : (off_t)(next_random(&seed) % ENTRY_BYTES);
        int file = open(path_of(2), O_RDWR);
        char byte;
        assert_int_equal(pread(file, &byte, 1, offset), 1);
        byte ^= 1;
        assert_true(trial % 2 ? pwrite(file, &byte, 1, offset) == 1 : ftruncate(file, offset) == 0);
        close(file);
        assert_false(hits(2));
    }
}

static void an_entry_under_another_name_is_a_miss(void **state)
{
    (void)state;
    store(3);
    char *from = strdup(path_of(3));
    assert_int_equal(rename(from, path_of(4)), 0);
    free(from);
    assert_false(hits(4));
}

static void it_keeps_to_its_limit_and_to_its_own_files(void **state)
{
    (void)state;
    char pattern[PATH_MAX], foreign[PATH_MAX];
    (void)sprintf(pattern, "%s/weft/*", getenv("XDG_CACHE_HOME"));
    (void)sprintf(foreign, "%s/weft/notes", getenv("XDG_CACHE_HOME"));
    close(creat(foreign, S_IRUSR));
    for (int number = 100; number < 300; number++) {
        store(number);
        assert_true(hits(number));
        glob_t found;
        assert_int_equal(glob(pattern, 0, NULL, &found), 0);
        assert_in_range(found.gl_pathc * ENTRY_BYTES, 0, (LIMIT_MEGABYTES << 20) + ENTRY_BYTES);
        globfree(&found);
    }
    assert_false(hits(100));
    assert_int_equal(access(foreign, F_OK), 0);
}

static void await_children(void)
{
    for (int status; wait(&status) > 0;)
        assert_int_equal(status, 0);
}

static void processes_share_it(void **state)
{
    (void)state;
    store(5);
    for (int process = 0; process < PROCESSES; process++) {
        if (fork())
            continue;
        bool always_hit = true;
        for (int trial = 0; trial < 8; trial++) {
            store(5);
            always_hit &= hits(5);
        }
        _exit(!always_hit);
    }
    await_children();
}

static void a_limit_on_file_size_raises_no_signal(void **state)
{
    (void)state;
    if (fork() == 0) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
        store(6);
        _exit(hits(6));
    }
    await_children();
}

int main(void)
{
    ((struct settings *)settings())->cache_megabytes = LIMIT_MEGABYTES;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_are_private_to_their_user),
        cmocka_unit_test(processes_share_it),
        cmocka_unit_test(damage_is_a_miss_that_the_next_store_mends),
        cmocka_unit_test(an_entry_under_another_name_is_a_miss),
        cmocka_unit_test(it_keeps_to_its_limit_and_to_its_own_files),
        cmocka_unit_test(a_limit_on_file_size_raises_no_signal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
