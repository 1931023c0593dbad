/* The callbacks that an application wants when a context or a memory object goes away. */
#pragma once
#include <stdbool.h>

/* The application's function, cast to this: its first parameter is the handle. */
typedef void destructor_function(void *handle, void *user_data);

/* All zero is empty. */
struct destructors {
    struct destructor *_Atomic newest;
};

/* Thread-safe. False if memory is short. */
bool destructors_add(struct destructors *list, destructor_function *function, void *user_data);

/* Calls them, newest first, and empties the list. */
void destructors_run(struct destructors *list, void *handle);
