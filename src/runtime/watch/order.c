/* The graph holds the operations that started last. Each follows only older ones, so one walk from the newest
 * to the oldest finds all that an operation comes after. The walk ends at what the host knew to have
 * finished. */
#include "runtime/watch/order.h"
#include "util/common.h"
#include "util/short_lock.h"
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 4096 }; /* which bounds the time for each command, and the memory */

static struct short_lock lock;
static struct operation *window[WINDOW];
static operation_id next_id = 1, oldest_unknown = 1;
static uint64_t host_time, walk;

static struct operation *find(operation_id id)
{
    return id && next_id - id <= WINDOW ? window[id % WINDOW] : NULL;
}

/* The oldest that is left of those from `id` on. */
static operation_id within_window(operation_id id)
{
    return next_id - id > WINDOW ? next_id - WINDOW : id;
}

struct operation *operation_create(void)
{
    struct operation *operation = calloc(1, sizeof *operation);
    if (!operation)
        return NULL;
    short_lock_take(&lock);
    operation->enqueued_at = operation->let_go_at = ++host_time;
    operation->horizon = oldest_unknown;
    short_lock_release(&lock);
    return operation;
}

void operation_destroy(struct operation *operation)
{
    if (!operation)
        return;
    accesses_free(&operation->accesses);
    free(operation->earlier);
    free(operation->spans);
    free(operation);
}

static void reach(operation_id id)
{
    if (find(id))
        find(id)->mark = walk;
}

static void reach_earlier(const struct operation *operation)
{
    for (size_t i = 0; i < operation->earlier_count; i++)
        reach(operation->earlier[i]);
}

static bool queue_orders(const struct operation *first, const struct operation *second)
{
    return first->queue == second->queue && first->number < second->number &&
           (second->follows_queue || first->is_barrier);
}

/* Marks all that the operation comes after, and notes those that it follows directly. */
static void link_to_earlier(struct operation *operation, const operation_id *awaited, size_t awaited_count)
{
    static operation_id direct[WINDOW];
    size_t count = 0;
    walk++;
    for (size_t i = 0; i < awaited_count; i++)
        if (find(awaited[i]) && find(awaited[i])->mark != walk)
            reach(direct[count++] = awaited[i]);
    for (operation_id id = next_id, last = within_window(operation->horizon); id-- > last;) {
        const struct operation *older = find(id);
        if (older->mark != walk && queue_orders(older, operation))
            reach(direct[count++] = id);
        if (older->mark == walk) {
            operation->let_go_at = max_u64(operation->let_go_at, older->let_go_at);
            reach_earlier(older);
        }
    }
    if (count && (operation->earlier = malloc(count * sizeof *direct))) {
        memcpy(operation->earlier, direct, count * sizeof *direct);
        operation->earlier_count = count;
    }
}

struct clash {
    enum conflict conflict;
    struct side {
        const struct operation *operation;
        const struct access *access;
    } sides[2];
};

static void index_accesses(struct operation *operation)
{
    size_t count = operation->accesses.count;
    operation->spans = count ? calloc(count, sizeof *operation->spans) : NULL;
    for (size_t i = 0; operation->spans && i < count; i++) {
        const struct access *access = &operation->accesses.items[i];
        struct span_set *set = &operation->by_writing[access_writes(access)];
        operation->spans[i] = access_span(access, i);
        spans_add(&set->tree, &operation->spans[i]);
        set->count++;
    }
}

/* Each access of one operation is looked up in a tree of the other's. */
struct comparison {
    struct clash pair, worst;
    struct span *tree;
};

static void choose_access(struct side *side, const struct span *span)
{
    side->access = &side->operation->accesses.items[span->number];
}

/* This and the next are true once nothing worse can be found. */
static bool compare_pair(struct span *span, void *data)
{
    struct comparison *comparison = data;
    struct clash *pair = &comparison->pair;
    choose_access(&pair->sides[1], span);
    pair->conflict = accesses_conflict(pair->sides[0].access, pair->sides[1].access);
    if (pair->conflict > comparison->worst.conflict)
        comparison->worst = *pair;
    return comparison->worst.conflict == CONFLICT_LIKELY;
}

static bool look_up(struct span *span, void *data)
{
    struct comparison *comparison = data;
    choose_access(&comparison->pair.sides[0], span);
    return spans_find(comparison->tree, span->start, span->end, compare_pair, comparison);
}

/* Goes through the smaller of the two sets, as far as it lies below the end of the other. */
static bool compare_sets(struct comparison *comparison, const struct operation *a, bool a_writes,
                         const struct operation *b, bool b_writes)
{
    if (a->by_writing[a_writes].count > b->by_writing[b_writes].count)
        return compare_sets(comparison, b, b_writes, a, a_writes);
    struct span *smaller = a->by_writing[a_writes].tree;
    comparison->pair.sides[0].operation = a;
    comparison->pair.sides[1].operation = b;
    comparison->tree = b->by_writing[b_writes].tree;
    return smaller && spans_find(smaller, 0, comparison->tree->reach, look_up, comparison);
}

/* At the one that was enqueued later, whichever started first. */
static void report(const struct clash *clash)
{
    bool is_swapped = clash->sides[0].operation->enqueued_at < clash->sides[1].operation->enqueued_at;
    const struct side *later = &clash->sides[is_swapped], *earlier = &clash->sides[!is_swapped];
    const struct party first = access_party("unordered", &later->operation->site, later->access);
    const struct party second = access_party("earlier", &earlier->operation->site, earlier->access);
    bool is_in_doubt = clash->conflict == CONFLICT_POSSIBLE;
    api_report(is_in_doubt, &first, &second, "%s %s %s that an earlier %s %s, and nothing orders them%s",
               call_site_name(first.site), access_verb(later->access),
               region_name(&later->access->region).text, call_site_name(second.site),
               access_verb(earlier->access), is_in_doubt ? UNLESS_LEFT_ALONE : "");
}

static void check_unordered(const struct operation *operation)
{
    struct comparison comparison = {.worst.conflict = CONFLICT_NONE};
    for (operation_id id = next_id, last = within_window(operation->horizon); id-- > last;) {
        const struct operation *other = find(id);
        if (other->mark == walk || (other->known_at && other->known_at < operation->let_go_at))
            continue;
        if (compare_sets(&comparison, operation, true, other, true) ||
            compare_sets(&comparison, operation, true, other, false) ||
            compare_sets(&comparison, operation, false, other, true))
            break;
    }
    if (comparison.worst.conflict != CONFLICT_NONE)
        report(&comparison.worst);
}

static operation_id add(struct operation *operation)
{
    operation_destroy(window[next_id % WINDOW]);
    window[next_id % WINDOW] = operation;
    return next_id++;
}

operation_id order_start(struct operation *operation, const operation_id *awaited, size_t awaited_count)
{
    index_accesses(operation);
    short_lock_take(&lock);
    link_to_earlier(operation, awaited, awaited_count);
    if (operation->accesses.count)
        check_unordered(operation);
    operation_id id = add(operation);
    short_lock_release(&lock);
    return id;
}

operation_id order_set_user_event(void)
{
    struct operation *operation = operation_create();
    if (!operation)
        return 0;
    operation->known_at = operation->enqueued_at;
    short_lock_take(&lock);
    operation_id id = add(operation);
    short_lock_release(&lock);
    return id;
}

/* Learns of the operation, of the queue's below `end`, and of all that these come after. */
static void learn(operation_id known, const void *queue, uint64_t end)
{
    short_lock_take(&lock);
    walk++;
    host_time++;
    reach(known);
    oldest_unknown = within_window(oldest_unknown);
    for (operation_id id = queue ? next_id : known + 1; id-- > oldest_unknown;) {
        struct operation *operation = find(id);
        bool is_reached = operation->mark == walk || (operation->queue == queue && operation->number < end);
        if (is_reached && !operation->known_at) {
            operation->known_at = host_time;
            reach_earlier(operation);
        }
    }
    while (oldest_unknown < next_id && find(oldest_unknown)->known_at)
        oldest_unknown++;
    short_lock_release(&lock);
}

void order_learn(operation_id id)
{
    learn(id, NULL, 0);
}

void order_learn_queue(const void *queue, uint64_t end)
{
    learn(0, queue, end);
}

struct forgetting {
    const struct box *bytes;
    const void *owner;
    struct operation *operation;
};

static bool forget_access(struct span *span, void *data)
{
    const struct forgetting *forgetting = data;
    struct access *access = &forgetting->operation->accesses.items[span->number];
    if ((!forgetting->owner || access->region.owner == forgetting->owner) &&
        boxes_overlap(&access->region.box, forgetting->bytes))
        access->uses = 0;
    return false;
}

/* A command that is yet to be enqueued comes after all that is known. */
void order_forget(const struct box *bytes, const void *owner)
{
    short_lock_take(&lock);
    for (operation_id id = within_window(oldest_unknown); id < next_id; id++) {
        struct forgetting forgetting = {bytes, owner, find(id)};
        for (int writes = 0; writes < 2; writes++)
            spans_find(forgetting.operation->by_writing[writes].tree, (uintptr_t)bytes->data,
                       (uintptr_t)box_end(bytes), forget_access, &forgetting);
    }
    short_lock_release(&lock);
}
