/* Reporting, and the objects of pointers that pass through memory. */
#include "builtins/check/check.h"

void __weft_check_report(uint problem, object_record object, ulong first, ulong second)
{
    __weft_service_check_report(__weft_worker(), __weft_check_sites(), __weft_check_site(), problem,
                                get_global_linear_id(), object, first, second);
}

/* Its address alone tells the object of a pointer that lies inside a buffer. */
void __weft_check_store_pointer(ulong address, object_record object, ulong offset)
{
    if (object->is_variable || object->space == IN_LOCAL || offset >= object->size)
        __weft_service_check_note_pointer(__weft_worker(), address, object, offset);
}

object_record __weft_check_find_object(ulong address, uint is_computed)
{
    return (object_record)__weft_service_check_find_object(__weft_worker(), address, is_computed);
}

/* The object of an address that was computed from one in `object`. The driver knows few private variables. */
object_record __weft_check_rebase(ulong address, object_record object, ulong offset)
{
    if (offset < object->size)
        return object;
    object_record found = __weft_check_find_object(address, true);
    if (!found->size || (found->size == UNKNOWN_OBJECT_SIZE && object->space != IN_PRIVATE))
        return object;
    if (offset != object->size || found->start != address)
        return found;
    __weft_service_check_note_pointer(__weft_worker(), address, object, offset); /* it is the end too */
    return __weft_check_find_object(address, true);
}

void __weft_check_initial_pointers(global const struct initial_pointer *pointers, uint count)
{
    if (!checks()->knows_initial_pointers)
        __weft_service_check_note_initial_pointers(__weft_worker(), pointers, count);
}
