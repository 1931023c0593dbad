/* The pointers that map calls have given out for one memory object. One may be out several times. */
#pragma once
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

struct mappings {
    atomic_uint count;
    _Atomic(const void *) first; /* most objects are mapped once at a time, which needs no lock */
    pthread_mutex_t lock;
    void *others; /* a tsearch tree */
};

#define MAPPINGS_EMPTY {.lock = PTHREAD_MUTEX_INITIALIZER}

/* False if memory is short. */
bool mappings_add(struct mappings *mappings, const void *pointer);

/* False if the pointer is not out. */
bool mappings_remove(struct mappings *mappings, const void *pointer);

void mappings_destroy(struct mappings *mappings);
