/* Reference counts, and the two words that the loader reads. */
#include "runtime/object.h"
#include "runtime/device.h"

void object_init(struct object *object, enum object_type type, void (*destroy)(struct object *))
{
    const struct object *platform = &platform_get()->object;
    object->dispatch = platform->dispatch;
    object->dispatch_data = platform->dispatch_data;
    object->type = type;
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
    if (counts == OBJECT_ONE_REFERENCE)
        object_destroy(object);
    return true;
}

void object_destroy(struct object *object)
{
    object->type = OBJECT_DESTROYED;
    object->destroy(object);
}
