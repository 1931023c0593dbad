/* A stack of destructor callbacks. */
#include "runtime/objects/destructors.h"
#include "util/callee.h"
#include <stdatomic.h>
#include <stdlib.h>

struct destructor {
    destructor_function *function;
    void *user_data;
    struct destructor *older;
};

bool destructors_add(struct destructors *list, destructor_function *function, void *user_data)
{
    struct destructor *added = callback_thread_start() ? malloc(sizeof *added) : NULL;
    if (!added)
        return false;
    *added = (struct destructor){function, user_data, list->newest};
    while (!atomic_compare_exchange_weak(&list->newest, &added->older, added))
        continue;
    return true;
}

static void call_all(struct destructors *list)
{
    while (list->newest) {
        struct destructor *newest = list->newest;
        list->newest = newest->older;
        CALL_APPLICATION(newest->function, list->owner, newest->user_data);
        free(newest);
    }
}

static void take_over(struct callback *handover)
{
    struct destructors *list = CONTAINER_OF(handover, struct destructors, handover);
    call_all(list);
    list->owner->destroy(list->owner);
}

bool destructors_run(struct destructors *list, struct object *owner)
{
    if (!list->newest)
        return true;
    list->owner = owner;
    if (object_is_being_released) {
        object_is_being_released = false; /* they may wait for commands */
        call_all(list);
        object_is_being_released = true;
        return true;
    }
    list->handover.call = take_over;
    callback_post(&list->handover);
    callbacks_hand_over();
    return false;
}
