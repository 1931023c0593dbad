/* A list of pointers and a map between pointers. Both live in an arena, and start as {arena}. */
#pragma once
#include "compiler/bridge/arena.h"
#include <stdbool.h>

struct list {
    struct arena *arena;
    void **items;
    unsigned count, capacity;
};

void list_push(struct list *list, void *item);
void *list_pop(struct list *list); /* NULL when empty */
bool list_contains(const struct list *list, const void *item);

struct map {
    struct arena *arena;
    struct map_entry *entries;
    unsigned count, capacity;
};

void map_put(struct map *map, const void *key, void *value);
void *map_get(const struct map *map, const void *key); /* NULL when absent */

/* Uses the map as a set. True if `key` is new. */
bool map_add(struct map *map, void *key);
