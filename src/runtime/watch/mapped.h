/* Finds commands that use memory while the host has it mapped. A region is mapped from when its map command
 * runs until its unmap command does, and the two are paired as they are enqueued. */
#pragma once
#include "runtime/watch/access.h"

/* A map and its unmap have the same. All zero stands for none. */
struct map_ticket {
    const void *owner;
    uint64_t id;
};

/* `handle` is the memory object that is mapped, or NULL. */
struct map_ticket mapped_add(const void *handle, const struct call_site *site, const struct access *access);

/* Pairs an unmap with a map at `pointer`, and gives that one's access. */
struct map_ticket mapped_pair(const void *handle, const void *owner, const void *pointer,
                              struct access *access);

void mapped_begin(struct map_ticket ticket);
void mapped_end(struct map_ticket ticket);

/* Ends the maps of an object that is destroyed, or with no handle those of an allocation. */
void mapped_forget(const void *handle, const void *owner);

/* For a command that is about to run. Returns whether it has reported it. */
bool mapped_check(const struct call_site *site, const struct access *access);
