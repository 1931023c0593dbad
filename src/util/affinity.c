/* Finds the process's CPUs, whichever of its threads have been bound to fewer. */
#include "util/affinity.h"
#include "util/common.h"
#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cpu_set_t given, at_fork;
static _Atomic enum { UNREAD, INHERITED, KNOWN } state;

static void add_thread(cpu_set_t *cpus, pid_t thread)
{
    cpu_set_t own;
    if (sched_getaffinity(thread, sizeof own, &own) == 0)
        CPU_OR(cpus, cpus, &own);
}

static void add_other_threads(cpu_set_t *cpus)
{
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return;
    for (const struct dirent *entry; (entry = readdir(threads));)
        add_thread(cpus, (pid_t)strtol(entry->d_name, NULL, 10));
    closedir(threads);
}

/* GNU OpenMP binds the main thread before main runs. Its places are cut from the mask that it found. */
static void add_openmp_places(cpu_set_t *cpus)
{
    void *openmp = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
    void *scope = openmp ?: RTLD_DEFAULT;
    int (*binds)(void) = dlsym(scope, "omp_get_proc_bind");
    int (*count_places)(void) = dlsym(scope, "omp_get_num_places");
    int (*count_cpus)(int) = dlsym(scope, "omp_get_place_num_procs");
    void (*list_cpus)(int, int *) = dlsym(scope, "omp_get_place_proc_ids");
    int places = binds && count_places && count_cpus && list_cpus && binds() ? count_places() : 0;
    for (int place = 0; place < places; place++) {
        int list[CPU_SETSIZE], count = count_cpus(place);
        if (count > CPU_SETSIZE)
            continue;
        list_cpus(place, list);
        for (int i = 0; i < count; i++)
            CPU_SET(list[i], cpus);
    }
    if (openmp)
        dlclose(openmp);
}

const cpu_set_t *process_cpus(void)
{
    if (state == KNOWN)
        return &given;
    cpu_set_t found = {0};
    add_thread(&found, 0);
    add_other_threads(&found);
    if (state == UNREAD && (getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY")))
        add_openmp_places(&found);

    pthread_mutex_lock(&lock);
    if (state == UNREAD || (state == INHERITED && !CPU_EQUAL(&found, &at_fork)))
        given = found;
    state = KNOWN;
    pthread_mutex_unlock(&lock);
    return &given;
}

static void inherit_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    sched_getaffinity(0, sizeof at_fork, &at_fork);
    if (state == KNOWN)
        state = INHERITED;
}

AT_LOAD static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, inherit_after_fork);
}
