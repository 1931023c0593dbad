/* A bounded store of compiler results that the processes of one user share. Any fault is a miss. */
#pragma once
#include "runtime/store/container.h"
#include "runtime/store/digest.h"

struct cache_entry {
    struct container container;
    void *bytes; /* from malloc: what the sections point into */
};

/* "" if there is no cache. It may not exist yet. */
const char *cache_folder(void);

/* The start of a key, which covers this build of the driver. `kind` keeps different results apart. */
struct digest cache_key(const char *kind);

bool cache_load(struct digest key, struct cache_entry *entry);

/* SECTION_KEY is the cache's own. */
void cache_store(struct digest key, struct container container);
