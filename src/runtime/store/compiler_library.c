/* Finds, identifies, opens and calls the compiler library. */
#include "runtime/store/compiler_library.h"
#include "devices/cpu/code.h"
#include "devices/cpu/workspace.h"
#include "util/common.h"
#include "util/library.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIBRARY_NAME "libweft-compiler.so"

static char driver_path[PATH_MAX], path_beside[PATH_MAX + 32], library_path[PATH_MAX];
static bool is_linked_statically, is_installed;
static struct digest identity;
static const struct compiler_api *_Atomic api;

/* At load time, because the path may be relative to a working directory that will change. */
AT_LOAD static void find_library(void)
{
    Dl_info unused;
    struct link_map *self;
    if (!dladdr1(driver_path, &unused, (void **)&self, RTLD_DL_LINKMAP))
        return;
    is_linked_statically = !*self->l_name;
    if (!realpath(is_linked_statically ? "/proc/self/exe" : self->l_name, driver_path))
        return;
    int folder_length = (int)(strrchr(driver_path, '/') - driver_path);
    (void)snprintf(path_beside, sizeof path_beside, "%.*s/" LIBRARY_NAME, folder_length, driver_path);
}

static struct link_map *_Atomic on_run_path;

static void settle_path(void)
{
    is_installed = realpath(on_run_path ? on_run_path->l_name : path_beside, library_path) &&
                   access(library_path, R_OK) == 0;
}

/* A program that holds libweft.a may instead have the library on its run path, which only loading tells. That
 * comes first, since `once` is a lock. */
bool compiler_is_available(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool is_settled;
    if (is_settled)
        return is_installed;
    void *library =
        is_linked_statically && access(path_beside, R_OK) != 0 ? library_open(LIBRARY_NAME) : NULL;
    struct link_map *found;
    if (library && dlinfo(library, RTLD_DI_LINKMAP, (void *)&found) == 0)
        on_run_path = found;
    pthread_once(&once, settle_path);
    is_settled = true;
    return is_installed;
}

/* The first page of an ELF file holds its build id. */
static void identify_file(const char *path)
{
    char head[4096];
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    ssize_t length = read(file, head, sizeof head);
    if (length > 0 && fstat(file, &status) == 0) {
        digest_add(&identity, head, length);
        digest_add(&identity, &status.st_size, sizeof status.st_size);
    }
    close(file);
}

static void identify(void)
{
    identify_file(driver_path);
    if (is_installed)
        identify_file(library_path);
}

struct digest compiler_identity(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    compiler_is_available();
    pthread_once(&once, identify);
    return identity;
}

/* dlopen does not say whether it was memory that it lacked. */
static bool has_room_for_library(void)
{
    struct stat status;
    if (stat(library_path, &status) != 0)
        return true;
    size_t size = 2 * (size_t)status.st_size; /* it needs some libraries of its own */
    void *room = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, size) == 0;
}

bool compiler_is_open(void)
{
    return api;
}

/* A failure is not remembered, since a shortage may pass. */
enum build_status compiler_open(char **log)
{
    if (api)
        return BUILD_OK;
    void *library = compiler_is_available() ? library_open(library_path) : NULL;
    const struct compiler_api *(*get_api)(void) = library ? dlsym(library, "weft_compiler_api") : NULL;
    if (get_api) {
        code_open_sleef();
        api = get_api();
        return BUILD_OK;
    }
    const char *why = is_installed ? dlerror() : LIBRARY_NAME " is not beside the driver";
    if (log && asprintf(log, "error: cannot load the compiler: %s\n", why) < 0)
        *log = NULL;
    return has_room_for_library() ? BUILD_FAILED : BUILD_NO_MEMORY;
}

struct pending_call {
    compiler_call *call;
    void *data;
    enum build_status status;
};

static void make_call(void *data, void *scratch)
{
    (void)scratch;
    struct pending_call *pending = data;
    pending->status = pending->call(api, pending->data);
}

enum build_status compiler_run(compiler_call *call, void *data, char **log)
{
    struct pending_call pending = {call, data, compiler_open(log)};
    if (pending.status == BUILD_OK && !workspace_run(COMPILER_STACK_BYTES, 0, make_call, &pending))
        return BUILD_NO_MEMORY;
    return pending.status;
}
