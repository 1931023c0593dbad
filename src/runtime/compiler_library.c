/* Finds, identifies, opens and calls the compiler library. */
#include "runtime/compiler_library.h"
#include "devices/cpu/workspace.h"
#include "util/common.h"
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

static char driver_path[PATH_MAX], library_path[PATH_MAX + 32];
static bool is_linked_statically, is_installed;
static struct digest identity;
static pthread_rwlock_t fork_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static _Thread_local unsigned fork_holds;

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
    (void)snprintf(library_path, sizeof library_path, "%.*s/" LIBRARY_NAME, folder_length, driver_path);
}

/* A program that holds libweft.a may instead have the library on its run path, which only loading tells. */
static void search_run_path(void)
{
    is_installed = access(library_path, R_OK) == 0;
    void *library =
        !is_installed && is_linked_statically ? dlopen(LIBRARY_NAME, RTLD_LAZY | RTLD_LOCAL) : NULL;
    struct link_map *found;
    if (library && dlinfo(library, RTLD_DI_LINKMAP, (void *)&found) == 0)
        is_installed = realpath(found->l_name, library_path);
}

bool compiler_is_available(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, search_run_path);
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
    if (compiler_is_available())
        identify_file(library_path);
}

struct digest compiler_identity(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, identify);
    return identity;
}

static void before_fork(void)
{
    pthread_rwlock_wrlock(&fork_lock);
}

static void after_fork_in_parent(void)
{
    pthread_rwlock_unlock(&fork_lock);
}

/* The child's thread has a new id, so unlocking alone does not free the lock there. */
static void after_fork_in_child(void)
{
    pthread_rwlock_unlock(&fork_lock);
    fork_lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

/* Last, so that a fork waits for the compiler before it takes any lock that a compile may need. */
AT_LOAD_LAST static void watch_for_fork(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

void compiler_hold_off_fork(void)
{
    if (fork_holds++ == 0)
        pthread_rwlock_rdlock(&fork_lock);
}

void compiler_allow_fork(void)
{
    if (--fork_holds == 0)
        pthread_rwlock_unlock(&fork_lock);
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

/* A failure is not remembered, since a shortage may pass. */
static enum build_status open_library(const struct compiler_api **api, char **log)
{
    static const struct compiler_api *_Atomic opened;
    if ((*api = opened))
        return BUILD_OK;
    void *library = compiler_is_available() ? dlopen(library_path, RTLD_LAZY | RTLD_LOCAL) : NULL;
    const struct compiler_api *(*get_api)(void) = library ? dlsym(library, "weft_compiler_api") : NULL;
    if (get_api) {
        opened = *api = get_api();
        return BUILD_OK;
    }
    const char *why = is_installed ? dlerror() : "it is not beside the driver";
    if (asprintf(log, "error: cannot load the compiler: %s\n", why) < 0)
        *log = NULL;
    return has_room_for_library() ? BUILD_FAILED : BUILD_NO_MEMORY;
}

struct pending_call {
    compiler_call *call;
    const struct compiler_api *api;
    void *data;
    enum build_status status;
};

static void make_call(void *data, void *scratch)
{
    (void)scratch;
    struct pending_call *pending = data;
    pending->status = pending->call(pending->api, pending->data);
}

enum build_status compiler_run(compiler_call *call, void *data, char **log)
{
    struct pending_call pending = {.call = call, .data = data};
    compiler_hold_off_fork();
    pending.status = open_library(&pending.api, log);
    if (pending.status == BUILD_OK && !workspace_run(COMPILER_STACK_BYTES, 0, make_call, &pending))
        pending.status = BUILD_NO_MEMORY;
    compiler_allow_fork();
    return pending.status;
}
