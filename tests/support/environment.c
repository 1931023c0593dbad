/* Points each test program at the built driver and at a cache of its own, before main runs. */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char cache_folder[] = "/tmp/weft-test-XXXXXX";
static pid_t cache_owner; /* a forked child must not remove it */

__attribute__((constructor)) static void isolate(void)
{
    if (getenv("OCL_ICD_VENDORS"))
        return;
    if (!mkdtemp(cache_folder)) {
        perror(cache_folder);
        exit(EXIT_FAILURE);
    }
    cache_owner = getpid();
    setenv("XDG_CACHE_HOME", cache_folder, 1);
    setenv("OCL_ICD_VENDORS", BUILD_FOLDER "/vendors", 1);
    unsetenv("OCL_ICD_FILENAMES");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

__attribute__((destructor)) static void remove_cache(void)
{
    if (getpid() == cache_owner)
        nftw(cache_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
