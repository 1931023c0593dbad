/* Spare threads, for work that may block or that cannot stay on its own thread. There are as many as have
 * work, so none waits for another, and one that has had none for a moment ends. They are not pinned. */
#pragma once
#include <stdbool.h>

typedef void spare_function(void *data);

/* Calls the function on a spare thread. False if none could start. The child of a fork does not finish it. */
bool spare_start(spare_function *function, void *data);

/* The same, and waits until it has returned. */
bool spare_call(spare_function *function, void *data);
