/* Warns at exit of what the application has made and not released. These are for when the API is checked. */
#pragma once
#include "runtime/objects/object.h"
#include "runtime/watch/watch.h"

/* `noun` is a constant, such as "a kernel". */
void leaks_add_object(struct object *object, const char *noun);

void leaks_add_allocation(const void *pointer);
void leaks_remove_allocation(const void *pointer);

/* For a new object whose reference goes to the application. */
static inline void leaks_watch(struct object *object, const char *noun)
{
    if (IS_WATCHED(checks_api))
        leaks_add_object(object, noun);
}
