#include "compiler/support/containers.h"
#include <stdint.h>
#include <string.h>

void list_push(struct list *list, void *item)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 8;
        void **items = ARENA_NEW(list->arena, void *, list->capacity);
        if (list->count)
            memcpy(items, list->items, list->count * sizeof *items);
        list->items = items;
    }
    list->items[list->count++] = item;
}

void *list_pop(struct list *list)
{
    return list->count ? list->items[--list->count] : NULL;
}

bool list_contains(const struct list *list, const void *item)
{
    for (unsigned i = 0; i < list->count; i++)
        if (list->items[i] == item)
            return true;
    return false;
}

struct map_entry {
    const void *key;
    void *value;
};

static struct map_entry *find_entry(const struct map *map, const void *key)
{
    unsigned index = ((uintptr_t)key * 0x9e3779b97f4a7c15U) >> 32;
    for (;; index++) {
        struct map_entry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->key || entry->key == key)
            return entry;
    }
}

static void grow(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : 32;
    map->entries = ARENA_NEW(map->arena, struct map_entry, map->capacity);
    for (unsigned i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find_entry(map, old.entries[i].key) = old.entries[i];
}

void map_put(struct map *map, const void *key, void *value)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    struct map_entry *entry = find_entry(map, key);
    map->count += !entry->key;
    *entry = (struct map_entry){key, value};
}

void *map_get(const struct map *map, const void *key)
{
    return map->count ? find_entry(map, key)->value : NULL;
}

bool map_add(struct map *map, void *key)
{
    if (map_get(map, key))
        return false;
    map_put(map, key, key);
    return true;
}
