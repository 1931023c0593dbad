/* The callbacks that an application wants when a context or a memory object goes away. */
#pragma once
#include "runtime/objects/callback_thread.h"
#include "runtime/objects/object.h"

/* The application's function, cast to this: its first parameter is the handle. */
typedef void destructor_function(void *handle, void *user_data);

/* All zero is empty. */
struct destructors {
    struct destructor *_Atomic newest;
    struct callback handover;
    struct object *owner;
};

/* Thread-safe. False if memory or a thread could not be had. */
bool destructors_add(struct destructors *list, destructor_function *function, void *user_data);

/* The first step of destroying their owner. In the application's own clRelease*, calls them, newest first.
 * Anywhere else this gives false, and the callback thread calls them and then destroys the owner anew. */
bool destructors_run(struct destructors *list, struct object *owner);
