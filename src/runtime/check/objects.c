/* A pointer that comes from memory is judged by the object that its address lies in. That would be wrong for
 * one that was outside its object when it was stored, and the driver knows no variable's address. So kernels
 * tell of both kinds as they store them. An address that two objects could claim may reach both. */
#include "runtime/check/objects.h"
#include "runtime/check/races.h"
#include "runtime/memory/memory.h"
#include "runtime/objects/shadow.h"
#include "runtime/objects/unset.h"
#include "runtime/variants/binding.h"
#include "runtime/variants/executable.h"
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

enum { NULL_PAGE_BYTES = 1 << 16 };

/* Kernels may use any address of the process. */
static const struct check_object unknown = {.size = UNKNOWN_OBJECT_SIZE, .space = IN_UNKNOWN};
static const struct check_object null = {.space = IN_UNKNOWN, .name = "a null pointer"};

/* The memory that an object lies in, whose shadows all objects in it share. */
struct home {
    const void *owner; /* as for shadow_of */
    uintptr_t start;
    uint64_t size;
};

/* Each check that keeps a shadow puts it in `object->shadows` here. False if memory is short. */
static bool attach_shadows(struct checked_launch *launch, struct check_object *object, struct home home)
{
    object->origin = object->start - home.start;
    object->shadows[SHADOW_UNSET] = unset_shadow_at(home.start, home.size);
    return races_attach(launch, object, home.owner, home.size);
}

static bool find_allocation(const struct checked_launch *launch, uintptr_t address, struct home *home)
{
    struct allocation allocation;
    if (!launch->context ||
        !shared_memory_find(&launch->context->shared_memory, (const void *)address, &allocation))
        return false;
    *home = (struct home){allocation.storage.data, (uintptr_t)allocation.storage.data, allocation.size};
    return true;
}

static struct home home_of_buffer(const struct checked_launch *launch, const struct _cl_mem *buffer)
{
    buffer = memory_root(buffer);
    struct home home = {buffer, (uintptr_t)buffer->data, buffer->size};
    if (buffer->uses_svm)
        find_allocation(launch, home.start, &home);
    return home;
}

static bool describe_argument(struct checked_launch *launch, struct bound_kernel bound, uint32_t index,
                              struct check_object *object)
{
    const struct program_info *program = bound.kernel->executable->info;
    const struct argument_info *info =
        (const struct argument_info *)info_at(program, bound.kernel->info->arguments) + index;
    const struct binding *binding = &bindings_after(bound.launch, bound.kernel->info)[index];
    cl_mem buffer = (cl_mem)binding->object;
    struct home home = {0};
    const char *what = "null pointer";
    *object = null;
    if (info->kind == ARGUMENT_IMAGE) {
        what = "image";
    } else if (info->kind == ARGUMENT_LOCAL) {
        *object = (struct check_object){.size = binding->size, .space = IN_LOCAL};
        what = "local memory";
    } else if (info->kind == ARGUMENT_GLOBAL || info->kind == ARGUMENT_CONSTANT) {
        uintptr_t address;
        memcpy(&address, (const char *)bound.launch + info->offset, sizeof address);
        if (buffer) {
            *object = (struct check_object){buffer->size, (uintptr_t)buffer->data, .space = IN_GLOBAL};
            home = home_of_buffer(launch, buffer);
            what = buffer->parent ? "sub-buffer" : "buffer";
        } else if (find_allocation(launch, address, &home) || find_allocation(launch, address - 1, &home)) {
            *object = (struct check_object){home.size, home.start, .space = IN_GLOBAL};
            what = "shared allocation";
        } else if (address) {
            *object = unknown;
            what = "host memory";
        }
    }
    const char *name = info_at(program, info->name);
    if (*name)
        (void)snprintf(object->name, sizeof object->name, "%s '%.56s' (argument %u)", what, name, index);
    else
        (void)snprintf(object->name, sizeof object->name, "%s (argument %u)", what, index);
    return !home.owner || attach_shadows(launch, object, home);
}

bool objects_describe(struct checked_launch *launch, struct bound_kernel root)
{
    const struct bound_kernel own = {launch->kernel, launch->launch};
    uint32_t own_count = own.kernel->info->argument_count;
    launch->argument_count = own_count + (root.launch == own.launch ? 0 : root.kernel->info->argument_count);
    launch->arguments = calloc(launch->argument_count + 1, sizeof *launch->arguments);
    if (!launch->arguments)
        return false;
    for (uint32_t i = 0; i < launch->argument_count; i++)
        if (!describe_argument(launch, i < own_count ? own : root, i < own_count ? i : i - own_count,
                               &launch->arguments[i]))
            return false;
    const struct executable *executable = own.kernel->executable;
    struct home data = {executable, (uintptr_t)executable->data.data, executable->info->data_size};
    launch->program_data =
        (struct check_object){data.size, data.start, .space = IN_GLOBAL, .name = "the program's variables"};
    return !data.size || attach_shadows(launch, &launch->program_data, data);
}

void objects_free(struct checked_launch *launch)
{
    tdestroy(launch->allocations, free);
    free(launch->arguments);
}

/* ---- By address ---- */

static bool lies_in(uintptr_t address, const struct check_object *object)
{
    return object && object->space == IN_GLOBAL && address - object->start < object->size;
}

static int compare_words(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* An entry of a tree. Kernels hold on to its object, so one that is replaced stays behind its successor. */
struct known_address {
    uint64_t address;
    struct check_object object;
    struct known_address *replaced;
    bool is_disputed;
};

static void free_entry(void *data)
{
    for (struct known_address *entry = data, *next; entry; entry = next) {
        next = entry->replaced;
        free(entry);
    }
}

static const struct known_address *find_entry(void *const *tree, uint64_t address)
{
    struct known_address **node = (struct known_address **)tfind(&address, tree, compare_words);
    return node ? *node : NULL;
}

static const struct check_object *add_entry(void **tree, uint64_t address, const struct check_object *object,
                                            bool is_disputed)
{
    struct known_address *entry = malloc(sizeof *entry);
    if (!entry)
        return &unknown;
    *entry = (struct known_address){address, *object, NULL, is_disputed};
    struct known_address **node = (struct known_address **)tsearch(entry, tree, compare_words);
    if (!node) {
        free(entry);
        return &unknown;
    }
    entry->replaced = *node == entry ? NULL : *node;
    *node = entry;
    return &entry->object;
}

static const struct check_object *describe_allocation(struct checked_launch *launch, struct home home)
{
    struct check_object object = {home.size, home.start, .space = IN_GLOBAL, .name = "a shared allocation"};
    short_lock_take(&launch->lock);
    const struct known_address *known = find_entry(&launch->allocations, home.start);
    const struct check_object *found = known ? &known->object : NULL;
    if (!found)
        found = attach_shadows(launch, &object, home)
                    ? add_entry(&launch->allocations, home.start, &object, false)
                    : &unknown;
    short_lock_release(&launch->lock);
    return found;
}

/* Of two arguments that overlap, either could be meant, so the larger is taken. */
static const struct check_object *find_in_global_memory(struct checked_worker *worker, uintptr_t address)
{
    struct checked_launch *launch = worker->launch;
    const struct check_object *found = NULL;
    struct home home;
    for (uint32_t i = 0; i < launch->argument_count; i++)
        if (lies_in(address, &launch->arguments[i]) && (!found || launch->arguments[i].size > found->size))
            found = &launch->arguments[i];
    if (found)
        return found;
    if (lies_in(address, &launch->program_data))
        return &launch->program_data;
    if (lies_in(address, worker->last_found))
        return worker->last_found;
    if (find_allocation(launch, address, &home))
        return worker->last_found = describe_allocation(launch, home);
    return NULL;
}

static bool covers(const struct check_object *outer, const struct check_object *inner)
{
    return outer->start <= inner->start && inner->start + inner->size <= outer->start + outer->size;
}

/* The least range that holds both. It has shadows only if they share theirs. */
static struct check_object join(const struct check_object *a, const struct check_object *b)
{
    struct check_object both = a->start <= b->start ? *a : *b;
    both.size = max_u64(a->start + a->size, b->start + b->size) - both.start;
    if (a->space != b->space || (a->space == IN_GLOBAL && a->start - a->origin != b->start - b->origin))
        both = (struct check_object){both.size, both.start, .space = IN_UNKNOWN};
    (void)snprintf(both.name, sizeof both.name, "%.44s with %.44s", a->name, b->name);
    return both;
}

/* A local argument's record has no start, as each thread has its own memory. */
void service_check_note_pointer(struct worker *worker, uint64_t address, const struct check_object *object,
                                uint64_t offset)
{
    struct checked_worker *checked = checked_worker_of(worker);
    const struct known_address *old = find_entry(&checked->pointers, address);
    struct check_object placed = *object;
    placed.start = address - offset;
    if (!object->size || object->size == UNKNOWN_OBJECT_SIZE ||
        (old && covers(&old->object, &placed) && (old->is_disputed || old->object.size == placed.size)))
        return;
    /* Of two variables that both hold the address, the older is gone. */
    const struct check_object *rival = NULL;
    if (old &&
        (old->is_disputed || offset >= object->size || address - old->object.start >= old->object.size))
        rival = &old->object;
    else if (offset >= object->size)
        rival = find_in_global_memory(checked, address);
    if (rival)
        placed = covers(rival, &placed) ? *rival : join(rival, &placed);
    add_entry(&checked->pointers, address, &placed, rival);
}

void service_check_note_initial_pointers(struct worker *worker, const struct initial_pointer *pointers,
                                         uint32_t count)
{
    struct checked_worker *checked = checked_worker_of(worker);
    if (checked->shared.knows_initial_pointers) /* each lane of a tile may call */
        return;
    checked->shared.knows_initial_pointers = true;
    for (const struct initial_pointer *pointer = pointers; pointer < pointers + count; pointer++) {
        uint64_t start = checked->launch->program_data.start + pointer->object.origin;
        service_check_note_pointer(worker, start + pointer->offset, &pointer->object, pointer->offset);
    }
}

static const struct check_object *find_in_local_memory(struct worker *worker, uintptr_t address)
{
    struct checked_worker *checked = checked_worker_of(worker);
    uint64_t start = (uintptr_t)worker->local_memory, size = checked->launch->local_bytes;
    if (!size || address - start > size)
        return NULL;
    checked->local_memory = (struct check_object){size, start, .space = IN_LOCAL, .name = "local memory"};
    return &checked->local_memory;
}

/* A block may have captured the end of a buffer, of which only its parent has told. */
static const struct check_object *find_by_end(const struct checked_launch *launch, uintptr_t address)
{
    for (uint32_t i = launch->kernel->info->argument_count; i < launch->argument_count; i++)
        if (lies_in(address - 1, &launch->arguments[i]))
            return &launch->arguments[i];
    return NULL;
}

const struct check_object *service_check_find_object(struct worker *worker, uint64_t address)
{
    struct checked_worker *checked = checked_worker_of(worker);
    if (address < NULL_PAGE_BYTES)
        return &null;
    const struct known_address *known = find_entry(&checked->pointers, address);
    if (known)
        return &known->object;
    const struct check_object *found =
        find_in_local_memory(worker, address) ?: find_in_global_memory(checked, address);
    return found ?: find_by_end(checked->launch, address) ?: &unknown;
}

void objects_forget_pointers(struct checked_worker *worker)
{
    tdestroy(worker->pointers, free_entry);
}
