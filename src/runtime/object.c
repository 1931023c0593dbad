/* Reference counts. */
#include "runtime/object.h"

bool object_release(struct object *object)
{
    /* The reference becomes a hold first, so that dropping is the only way to be destroyed. */
    uint64_t counts = atomic_load_explicit(&object->counts, memory_order_relaxed);
    do {
        if (counts < OBJECT_ONE_REFERENCE)
            return false;
    } while (!atomic_compare_exchange_weak(&object->counts, &counts, counts - OBJECT_ONE_REFERENCE + 1));
    object_drop(object);
    return true;
}
