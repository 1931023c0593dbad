/* A stack of destructor callbacks. */
#include "runtime/destructors.h"
#include <stdatomic.h>
#include <stdlib.h>

struct destructor {
    destructor_function *function;
    void *user_data;
    struct destructor *older;
};

bool destructors_add(struct destructors *list, destructor_function *function, void *user_data)
{
    struct destructor *added = malloc(sizeof *added);
    if (!added)
        return false;
    *added = (struct destructor){function, user_data, list->newest};
    while (!atomic_compare_exchange_weak(&list->newest, &added->older, added))
        continue;
    return true;
}

void destructors_run(struct destructors *list, void *handle)
{
    while (list->newest) {
        struct destructor *newest = list->newest;
        list->newest = newest->older;
        newest->function(handle, newest->user_data);
        free(newest);
    }
}
