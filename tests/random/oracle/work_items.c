/* Runs a random kernel that was compiled for the host: one group at a time, its work-items as coroutines.
 * usage: random_oracle [FILE 'LIBRARY.so SUB_GROUP_SIZE...']     with a size for each launch, if it matters
 */
#include "random/oracle/work_items.h"
#include "random/launch_file.h"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <ucontext.h>

enum { MAX_ITEMS = 256, STACK_BYTES = 1 << 20, MAX_LOCAL_BYTES = 1 << 16 };

struct meeting {
    unsigned first, size, present, arrived;
    enum combination how;
};

struct item {
    struct position position;
    ucontext_t context;
    void *stack;
    struct meeting *waits_at;
    bool has_returned;
};

const struct position *oracle_position;

static void *library;
static void (*enter_kernel)(uint64_t *arguments);
static char *sub_group_sizes;
static uint64_t arguments[MAX_ARGUMENTS];
static ucontext_t scheduler;
static struct item items[MAX_ITEMS], *running;
static struct meeting meetings[2][MAX_ITEMS];
static __int128 offered[MAX_ITEMS], scanned[2][MAX_ITEMS];

static struct meeting *meeting_of(enum team team)
{
    return &meetings[team][team == SUB_GROUP ? running->position.sub_group : 0];
}

static __int128 combine(enum combination how, __int128 a, __int128 b)
{
    return how == COMBINE_ADD ? a + b : how == COMBINE_MIN ? MIN(a, b) : how == COMBINE_MAX ? MAX(a, b) : b;
}

static void close_if_complete(enum team team)
{
    struct meeting *meeting = meeting_of(team);
    if (!meeting->arrived || meeting->arrived < meeting->present)
        return;
    for (unsigned i = meeting->first; i < meeting->first + meeting->size; i++) {
        scanned[team][i] =
            i > meeting->first ? combine(meeting->how, scanned[team][i - 1], offered[i]) : offered[i];
        items[i].waits_at = NULL;
    }
    meeting->arrived = 0;
}

void oracle_pause(void)
{
    swapcontext(&running->context, &scheduler);
}

const __int128 *oracle_meet(enum team team, enum combination how, __int128 value)
{
    struct meeting *meeting = meeting_of(team);
    offered[running - items] = value;
    running->waits_at = meeting;
    meeting->how = how;
    meeting->arrived++;
    close_if_complete(team);
    if (running->waits_at)
        oracle_pause();
    return &scanned[team][meeting->first];
}

/* A coroutine serves the same place in one group after another. */
static void run_items(void)
{
    for (;; oracle_pause()) {
        enter_kernel(arguments);
        running->has_returned = true;
        for (enum team team = WORK_GROUP; team <= SUB_GROUP; team++) {
            meeting_of(team)->present--;
            close_if_complete(team);
        }
    }
}

static void create_coroutine(struct item *item)
{
    getcontext(&item->context);
    item->stack = allocate_guarded(STACK_BYTES);
    item->context.uc_stack = (stack_t){.ss_sp = item->stack, .ss_size = STACK_BYTES};
    makecontext(&item->context, run_items, 0);
}

static void split_index(size_t index, const unsigned long sizes[3], unsigned long ids[3])
{
    for (int d = 0; d < 3; index /= sizes[d++])
        ids[d] = index % sizes[d];
}

/* Sub-groups are runs of linear local ids. */
static unsigned place_items(struct position at)
{
    unsigned count = 1, limit = at.sub_group_limit;
    for (int d = 0; d < 3; d++) {
        at.local_size[d] = MIN(at.enqueued_size[d], at.global_size[d] - at.group[d] * at.enqueued_size[d]);
        count *= at.local_size[d];
    }
    assert_true(count <= MAX_ITEMS);
    meetings[WORK_GROUP][0] = (struct meeting){.size = count, .present = count};
    at.size[WORK_GROUP] = count;
    at.sub_groups = howmany(count, limit);
    for (unsigned i = 0; i < count; i++) {
        unsigned first = i - i % limit, size = MIN(limit, count - first);
        split_index(i, at.local_size, at.local_id);
        at.rank[WORK_GROUP] = i;
        at.rank[SUB_GROUP] = i - first;
        at.size[SUB_GROUP] = size;
        at.sub_group = i / limit;
        meetings[SUB_GROUP][at.sub_group] = (struct meeting){.first = first, .size = size, .present = size};
        items[i].position = at;
        items[i].has_returned = false;
    }
    return count;
}

static void run_group(struct position at)
{
    unsigned count = place_items(at);
    while (meetings[WORK_GROUP][0].present) {
        bool anyone_ran = false;
        for (running = items; running < items + count; running++) {
            if (running->has_returned || running->waits_at)
                continue;
            oracle_position = &running->position;
            swapcontext(&scheduler, &running->context);
            anyone_ran = true;
        }
        assert_true(anyone_ran);
    }
}

static void set_arguments(const struct launch_file *file)
{
    static _Alignas(128) char local_memory[MAX_LOCAL_BYTES]; /* a kernel has one such argument at most */
    for (size_t i = 0; i < file->argument_count; i++) {
        const struct passed *passed = &file->arguments[i];
        assert_true(passed->kind != PASS_LOCAL || passed->bytes <= sizeof local_memory);
        arguments[i] = passed->kind == PASS_SCALAR    ? passed->bits
                       : passed->kind == PASS_LOCAL   ? (uintptr_t)local_memory
                       : passed->kind == PASS_ADDRESS ? (uintptr_t)passed->buffer->data
                                                      : (uintptr_t)passed->buffer->data + passed->bytes;
    }
}

static void launch(struct launch_file *file)
{
    struct position at = {.sub_group_limit = strtoul(sub_group_sizes, &sub_group_sizes, 10)};
    if (at.sub_group_limit)
        printf("sub-groups of %u\n", at.sub_group_limit);
    at.sub_group_limit = MAX(at.sub_group_limit, 1);
    size_t groups = 1;
    for (int d = 0; d < 3; d++) {
        at.global_size[d] = MAX(file->range.global[d], 1);
        at.enqueued_size[d] = MAX(file->range.local[d], 1);
        at.offset[d] = file->range.offset[d];
        groups *= at.groups[d] = howmany(at.global_size[d], at.enqueued_size[d]);
    }
    reset_buffers(file);
    set_arguments(file);
    if (find_buffer(file, "bell")) /* the host's answer may as well come first */
        ((unsigned *)find_buffer(file, "mail")->data)[1] = 1;
    for (size_t group = 0; group < groups; group++) {
        split_index(group, at.groups, at.group);
        run_group(at);
    }
}

static void open_library(struct launch_file *file, const char *request)
{
    (void)file;
    sub_group_sizes = strstr(request, ".so") + strlen(".so");
    char *path = strndup(request, sub_group_sizes - request);
    library = dlopen(path, RTLD_NOW);
    free(path);
    if (!library)
        fail_msg("%s", dlerror());
    enter_kernel = (void (*)(uint64_t *))dlsym(library, "enter_kernel");
}

static void close_library(void)
{
    dlclose(library);
}

int main(int argc, char **argv)
{
    for (struct item *item = items; item < items + MAX_ITEMS; item++)
        create_coroutine(item);
    serve_files(&(struct executor){open_library, launch, close_library}, argc, argv);
}
