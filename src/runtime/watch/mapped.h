/* Finds commands that use memory while the host has it mapped. A region is mapped from when its map command
 * runs until its unmap command does, and the two are paired as they are enqueued. */
#pragma once
#include "runtime/watch/access.h"

struct map;

/* These two give a hold on a map, or NULL. `handle` is the memory object that is mapped, or NULL. */
struct map *mapped_add(const void *handle, const struct call_site *site, const struct access *access);

/* Pairs an unmap with a map at `pointer`, and gives that one's access. */
struct map *mapped_pair(const void *handle, const void *owner, const void *pointer, struct access *access);

/* Each takes a hold, or NULL. */
void mapped_begin(struct map *map);
void mapped_end(struct map *map);

/* Ends the maps of an object, or of an allocation by its first byte, that is destroyed. */
void mapped_forget(const void *source);

/* For a command that is about to run. Returns whether it has reported it. */
bool mapped_check(const struct call_site *site, const struct access *access);
