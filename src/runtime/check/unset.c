#include "runtime/check/unset.h"
#include "runtime/objects/unset.h"
#include "util/common.h"
#include <stdlib.h>
#include <string.h>

enum { ALL_SET = 0xff };

bool unset_begin_worker(struct checked_worker *checked)
{
    cl_context context = checked->launch->context;
    checked->shared.private_unset = context && context->clears_private_memory ? 0 : UINT32_MAX;
    if (!checks_unset_values() || !checked->launch->local_bytes)
        return true;
    checked->shared.local_set =
        aligned_alloc(LOCAL_MEMORY_ALIGNMENT,
                      round_up(checked->launch->local_bytes + READABLE_PADDING, LOCAL_MEMORY_ALIGNMENT));
    checked->shared.local_set_bytes = checked->launch->local_bytes;
    return checked->shared.local_set;
}

void unset_begin_group(struct checked_worker *checked)
{
    cl_context context = checked->launch->context;
    if (checked->shared.local_set)
        memset(checked->shared.local_set, context && context->clears_local_memory ? ALL_SET : 0,
               checked->shared.local_set_bytes);
}

void unset_end_worker(struct checked_worker *checked)
{
    free(checked->shared.local_set);
}

void unset_note_service_write(const struct worker *worker, void *data, size_t size)
{
    if (!worker->checks || !data)
        return;
    uint64_t offset = (uintptr_t)data - (uintptr_t)worker->local_memory;
    if (offset < worker->checks->local_set_bytes)
        memset(worker->checks->local_set + offset, ALL_SET, size);
    const struct box bytes = box_of_bytes(data, size);
    unset_note_write(&bytes);
}

void unset_write_sentence(FILE *stream, enum problem problem, const struct check_object *object)
{
    static const char *const uses[PROBLEM_COUNT] = {
        [PROBLEM_UNSET_BRANCH] = "decides a branch",
        [PROBLEM_UNSET_ADDRESS] = "decides an address",
        [PROBLEM_UNSET_STORED] = "is stored to global memory",
        [PROBLEM_UNSET_UPDATED] = "is used in an atomic update of global memory",
        [PROBLEM_UNSET_PASSED] = "is passed to a builtin",
    };
    fprintf(stream, "an unset value %s%s%s%s", object ? "from " : "", object ? object->name : "",
            object ? " " : "", uses[problem]);
}
