/* Reference counts, and the two words that the loader reads. */
#include "runtime/objects/object.h"
#include "runtime/objects/device.h"
#include <stdlib.h>

_Thread_local bool object_is_being_released;

void object_init(struct object *object, enum object_type type, void (*destroy)(struct object *))
{
    const struct object *platform = &platform_get()->object;
    object->dispatch = platform->dispatch;
    object->dispatch_data = platform->dispatch_data;
    object->type = type;
    atomic_init(&object->weak_holds, 1);
    atomic_init(&object->counts, OBJECT_ONE_REFERENCE);
    object->destroy = destroy;
}

bool object_release(struct object *object)
{
    uint64_t counts = atomic_load_explicit(&object->counts, memory_order_relaxed);
    do {
        if (counts < OBJECT_ONE_REFERENCE)
            return false;
    } while (!atomic_compare_exchange_weak(&object->counts, &counts, counts - OBJECT_ONE_REFERENCE));
    if (counts == OBJECT_ONE_REFERENCE) {
        bool was_released = object_is_being_released;
        object_is_being_released = true;
        object_destroy(object);
        object_is_being_released = was_released;
    }
    return true;
}

void object_destroy(struct object *object)
{
    object->type = OBJECT_DESTROYED;
    object->destroy(object);
}

void object_drop_weakly(struct object *object)
{
    if (object && atomic_fetch_sub_explicit(&object->weak_holds, 1, memory_order_acq_rel) == 1)
        free(object);
}
