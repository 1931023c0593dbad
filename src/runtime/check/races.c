/* Vector clocks for millions of work-items would take too much room. So atomics are taken to order two
 * accesses if the first one's work-item has released since, and the second one's has acquired before, on
 * whatever object. Either may be done by another of its group, with a barrier between. That misses some races
 * and invents none. */
#include "runtime/check/races.h"
#include "runtime/check/report.h"
#include "runtime/objects/shadow.h"
#include "runtime/variants/executable.h"
#include "util/common.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    RELEASE_BITS = 6,
    MEETING_BITS = 10,
    EPOCH_BITS = 16,
    SPARE_LAUNCH_BITS = 2,
    HEAD_BYTES = 4096,   /* of a shadow, which holds its era */
    LEAST_PLACES = 1024, /* in a plane, so that small buffers are never folded */
};

struct launch_races {
    struct stamp_layout layout;
    uint64_t era;
    _Atomic uint32_t *partners; /* for each site, the one that it was reported with, plus 1 */
    /* If the kernel releases: the global stamp of the last release, of each work-item and of each group. */
    _Atomic uint64_t *by_item, *by_group;
};

/* Stamps are 0 for never. */
struct worker_races {
    struct race_shadow local;
    struct group_order {
        uint64_t first_acquire[RACE_SPACES], last_local_release;
    } group;
    struct item_order {
        uint64_t last_local_release;
        bool has_acquired;
    } items[];
};

static unsigned bits_for(uint64_t count)
{
    return count > 1 ? 64 - __builtin_clzll(count - 1) : 0;
}

static uint64_t group_size(const struct launch *launch)
{
    return (uint64_t)launch->local_size[0] * launch->local_size[1] * launch->local_size[2];
}

static uint64_t group_count(const struct launch *launch)
{
    return launch->group_count[0] * launch->group_count[1] * launch->group_count[2];
}

/* ---- Launches ---- */

/* The counts share the bits that the ids leave. */
static struct stamp_layout lay_out_stamps(const struct checked_launch *launch)
{
    unsigned traits = launch->needs.race_traits, item_bits = bits_for(group_size(launch->launch));
    unsigned room = STAMP_FOLD_SHIFT - SPARE_LAUNCH_BITS - STAMP_RELEASE_SHIFT - item_bits;
    unsigned group_bits = min_u64(bits_for(group_count(launch->launch)), room);
    room -= group_bits;
    unsigned release_bits = traits & RACES_WITH_RELEASES ? min_u64(RELEASE_BITS, room / 3) : 0;
    unsigned meeting_bits =
        traits & RACES_WITH_MEETINGS ? min_u64(MEETING_BITS, (room - release_bits) / 2) : 0;
    unsigned epoch_bits =
        traits & RACES_WITH_EPOCHS ? min_u64(EPOCH_BITS, room - release_bits - meeting_bits) : 0;
    struct stamp_layout layout = {.meeting = (uint64_t)1 << (STAMP_RELEASE_SHIFT + release_bits)};
    layout.item = layout.meeting << meeting_bits;
    layout.sub_group =
        layout.item * kernel_sub_group_size(launch->kernel->info, launch->kernel->executable->target);
    layout.epoch = layout.item << item_bits;
    layout.group = layout.epoch << epoch_bits;
    layout.launch = layout.group << group_bits;
    return layout;
}

/* When the numbers run out, a new era begins, and each shadow is cleared on its next use. */
static void number_launch(struct launch_races *races)
{
    static struct short_lock lock;
    static uint64_t next = 1, era;
    short_lock_take(&lock);
    races->layout.first = round_up(next, races->layout.launch);
    if (races->layout.first >> STAMP_FOLD_SHIFT) {
        races->layout.first = races->layout.launch;
        era++;
    }
    next = races->layout.first + races->layout.launch;
    races->era = era;
    short_lock_release(&lock);
}

bool races_begin_launch(struct checked_launch *launch)
{
    if (!(launch->needs.race_traits & (RACES_IN_GLOBAL | RACES_IN_LOCAL)))
        return true;
    struct launch_races *races = launch->races = malloc(sizeof *races);
    if (!races)
        return false;
    *races = (struct launch_races){lay_out_stamps(launch),
                                   .partners = calloc(launch->needs.site_count + 1, sizeof *races->partners)};
    number_launch(races);
    if (!(launch->needs.race_traits & RACES_WITH_RELEASES))
        return races->partners;
    races->by_item = calloc(group_count(launch->launch), group_size(launch->launch) * sizeof *races->by_item);
    races->by_group = calloc(group_count(launch->launch), sizeof *races->by_group);
    return races->partners && races->by_item && races->by_group;
}

void races_end_launch(struct checked_launch *launch)
{
    if (!launch->races)
        return;
    free((void *)launch->races->partners);
    free((void *)launch->races->by_item);
    free((void *)launch->races->by_group);
    free(launch->races);
}

bool races_attach(const struct checked_launch *launch, struct check_object *object, const void *owner,
                  uint64_t size)
{
    if (!(launch->needs.race_traits & RACES_IN_GLOBAL))
        return true;
    /* An odd number of cache lines keeps the planes in different sets. */
    uint64_t places = max_u64(LEAST_PLACES, divide_up(size, 1 << WHOLE_GRANULE_SHIFT) + 1);
    uint64_t length = round_up(places, 16) + 8, bytes = RACE_PLANES * length * sizeof(uint64_t);
    char *shadow = shadow_of(owner, SHADOW_RACES, HEAD_BYTES + bytes);
    if (!shadow)
        return false;
    _Atomic uint64_t *era = (_Atomic uint64_t *)shadow;
    if (*era < launch->races->era) {
        madvise(shadow, HEAD_BYTES + bytes, MADV_DONTNEED);
        *era = launch->races->era;
    }
    object->races =
        (struct race_shadow){(uint64_t *)(shadow + HEAD_BYTES), length, 63 - __builtin_clzll(places)};
    return true;
}

/* ---- Groups ---- */

static size_t order_bytes(const struct checked_launch *launch)
{
    bool has_releases = launch->needs.race_traits & RACES_WITH_RELEASES;
    return has_releases ? group_size(launch->launch) * sizeof(struct item_order) : 0;
}

bool races_begin_worker(struct checked_worker *worker)
{
    const struct checked_launch *launch = worker->launch;
    if (!launch->races)
        return true;
    worker->shared.layout = launch->races->layout;
    uint64_t length = 0;
    if (launch->needs.race_traits & RACES_IN_LOCAL)
        length = round_up((launch->local_bytes >> launch->needs.granule_shifts[RACE_LOCAL]) + 2, 16) + 8;
    struct worker_races *races = worker->races = malloc(sizeof *races + order_bytes(launch));
    if (!races)
        return false;
    races->local = (struct race_shadow){
        .stamps = length ? aligned_alloc(CACHE_LINE, RACE_PLANES * length * sizeof(uint64_t)) : NULL,
        .plane_length = length};
    worker->shared.local_races = &races->local;
    return !length || races->local.stamps;
}

void races_begin_group(struct checked_worker *worker)
{
    struct worker_races *races = worker->races;
    if (!races)
        return;
    races->group = (struct group_order){0};
    memset(races->items, 0, order_bytes(worker->launch));
    if (races->local.stamps)
        memset(races->local.stamps, 0, RACE_PLANES * races->local.plane_length * sizeof(uint64_t));
}

void races_end_worker(struct checked_worker *worker)
{
    if (worker->races)
        free(worker->races->local.stamps);
    free(worker->races);
}

/* ---- Order ---- */

/* The field from `unit` up to `end`, which is 0 for the top. */
static uint64_t field_of(uint64_t stamp, uint64_t unit, uint64_t end)
{
    return (stamp & (end - unit)) >> __builtin_ctzll(unit);
}

static bool is_full(uint64_t stamp, uint64_t unit, uint64_t end)
{
    return (stamp & (end - unit)) == end - unit;
}

static uint64_t local_id_of(const struct stamp_layout *layout, uint64_t stamp)
{
    return field_of(stamp, layout->item, layout->epoch);
}

static uint64_t group_of(const struct stamp_layout *layout, uint64_t stamp)
{
    return field_of(stamp, layout->group, layout->launch);
}

static uint64_t end_of_epoch(const struct stamp_layout *layout, enum race_space space)
{
    return space == RACE_GLOBAL ? layout->group : 0;
}

static _Atomic uint64_t *last_global_release(const struct checked_launch *launch, uint64_t stamp)
{
    const struct stamp_layout *layout = &launch->races->layout;
    return &launch->races
                ->by_item[group_of(layout, stamp) * group_size(launch->launch) + local_id_of(layout, stamp)];
}

void service_check_release(struct worker *worker, uint64_t global_stamp, uint64_t local_stamp)
{
    struct checked_worker *checked = checked_worker_of(worker);
    const struct stamp_layout *layout = &checked->shared.layout;
    atomic_store_explicit(last_global_release(checked->launch, global_stamp), global_stamp,
                          memory_order_release);
    atomic_store_explicit(&checked->launch->races->by_group[group_of(layout, global_stamp)], global_stamp,
                          memory_order_release);
    checked->races->items[local_id_of(layout, local_stamp)].last_local_release = local_stamp;
    checked->races->group.last_local_release = local_stamp;
}

void service_check_acquire(struct worker *worker, uint64_t global_stamp, uint64_t local_stamp)
{
    struct checked_worker *checked = checked_worker_of(worker);
    struct group_order *group = &checked->races->group;
    checked->races->items[local_id_of(&checked->shared.layout, local_stamp)].has_acquired = true;
    if (!group->first_acquire[RACE_LOCAL]) {
        group->first_acquire[RACE_GLOBAL] = global_stamp;
        group->first_acquire[RACE_LOCAL] = local_stamp;
    }
}

/* For two stamps of one group: whether some barrier may lie between them. */
static bool may_follow(const struct checked_worker *worker, enum race_space space, uint64_t earlier,
                       uint64_t later)
{
    const struct stamp_layout *layout = &worker->shared.layout;
    uint64_t end = end_of_epoch(layout, space);
    uint64_t before = field_of(earlier, layout->epoch, end), after = field_of(later, layout->epoch, end);
    unsigned traits = worker->launch->needs.race_traits;
    bool may_hide_barrier =
        traits & RACES_WITH_MEETINGS || (traits & RACES_WITH_EPOCHS && is_full(later, layout->epoch, end));
    return earlier && later && (before < after || (before == after && may_hide_barrier));
}

static bool atomics_may_order(const struct checked_worker *worker, enum race_space space, uint64_t other,
                              uint64_t stamp)
{
    const struct stamp_layout *layout = &worker->shared.layout;
    const struct worker_races *races = worker->races;
    if (!(worker->launch->needs.race_traits & RACES_WITH_RELEASES) ||
        (!races->items[local_id_of(layout, stamp)].has_acquired &&
         !may_follow(worker, space, races->group.first_acquire[space], stamp)))
        return false;
    uint64_t own = races->items[local_id_of(layout, other)].last_local_release;
    uint64_t group = races->group.last_local_release;
    if (space == RACE_GLOBAL) {
        own = *last_global_release(worker->launch, other);
        group = worker->launch->races->by_group[group_of(layout, other)];
        other &= ((uint64_t)1 << STAMP_FOLD_SHIFT) - 1;
    }
    return own >> STAMP_RELEASE_SHIFT >= other >> STAMP_RELEASE_SHIFT ||
           may_follow(worker, space, other, group);
}

/* Whether a count has stopped, which would have told the two apart. */
static bool has_lost_count(const struct checked_worker *worker, enum race_space space, uint64_t other,
                           uint64_t stamp)
{
    const struct stamp_layout *layout = &worker->shared.layout;
    unsigned traits = worker->launch->needs.race_traits;
    return (traits & RACES_WITH_EPOCHS && (other ^ stamp) < layout->epoch &&
            is_full(stamp, layout->epoch, end_of_epoch(layout, space))) ||
           (traits & RACES_WITH_MEETINGS && (other ^ stamp) < min_u64(layout->sub_group, layout->epoch) &&
            is_full(stamp, layout->meeting, layout->item));
}

static bool is_unordered(const struct checked_worker *worker, enum race_space space, uint64_t other,
                         uint64_t stamp)
{
    return stamps_are_concurrent(worker->shared.layout, other, stamp, space,
                                 worker->launch->needs.race_traits) &&
           !has_lost_count(worker, space, other, stamp) && !atomics_may_order(worker, space, other, stamp);
}

/* ---- Verdicts ---- */

static bool holds_value(const uint8_t *memory, uint64_t bytes, uint32_t form, uint64_t value)
{
    if (form == VALUE_UNKNOWN)
        return false;
    if (form == VALUE_AT_ADDRESS)
        return memcmp(memory, (const void *)value, bytes) == 0;
    if (form == VALUE_REPEATS_BYTE)
        return memory[0] == value && memcmp(memory, memory + 1, bytes - 1) == 0;
    uint64_t digest = 0;
    for (uint64_t at = 0, element = 0; at < bytes; at += form) {
        memcpy(&element, memory + at, form);
        digest = digest * DIGEST_FACTOR + element;
    }
    return digest == value;
}

static struct deed deed_of(const struct checked_worker *worker, enum race_space space, uint64_t stamp)
{
    const struct stamp_layout *layout = &worker->shared.layout;
    uint32_t site = stamp >> STAMP_SITE_SHIFT & STAMP_LAST_SITE;
    uint64_t group = space == RACE_LOCAL ? worker->group : group_of(layout, stamp);
    return (struct deed){site == STAMP_LAST_SITE ? NO_SITE : site,
                         item_in_group(worker->launch->launch, group, local_id_of(layout, stamp))};
}

static void report_race(const struct checked_worker *worker, struct report report, uint64_t offset,
                        uint64_t bytes, uint64_t other, uint64_t stamp)
{
    static const char *const kinds[] = {"read", "atomic or volatile read", "atomic update", "write"};
    struct checked_launch *launch = worker->launch;
    enum race_space space = report.object->space == IN_LOCAL ? RACE_LOCAL : RACE_GLOBAL;
    report.deed.item = deed_of(worker, space, stamp).item;
    report.other = deed_of(worker, space, other);
    if ((report.other.site != NO_SITE &&
         launch->races->partners[report.other.site] == report.deed.site + 1) ||
        !report_is_first(launch, report.deed.site, PROBLEM_RACE))
        return;
    launch->races->partners[report.deed.site] = report.other.site + 1;
    char sentence[SENTENCE_BYTES], note[SENTENCE_BYTES];
    const char *other_kind = kinds[other & STAMP_KIND_MASK];
    (void)snprintf(sentence, sizeof sentence,
                   "%s of %" PRIu64 " byte%s at offset %" PRIu64 " of %s races with another work-item's %s",
                   kinds[stamp & STAMP_KIND_MASK], bytes, bytes == 1 ? "" : "s", offset, report.object->name,
                   other_kind);
    (void)snprintf(note, sizeof note, "the other %s, %s", other_kind,
                   (other ^ stamp) >= worker->shared.layout.epoch
                       ? "by another group, which no barrier can order"
                   : space == RACE_LOCAL ? "with no barrier(CLK_LOCAL_MEM_FENCE) between"
                                         : "with no barrier(CLK_GLOBAL_MEM_FENCE) between");
    report.sentence = sentence;
    report.other_sentence = note;
    report_print(&report);
}

void service_check_race(struct worker *worker, const struct check_sites *sites, uint32_t site,
                        const struct check_object *object, uint64_t offset, uint64_t bytes,
                        const uint64_t *place, uint64_t plane_length, uint64_t stamp, uint64_t address,
                        uint32_t value_form, uint64_t value)
{
    const struct checked_worker *checked = checked_worker_of(worker);
    if (report_is_known(checked->launch, site, PROBLEM_RACE))
        return;
    enum race_space space = object->space == IN_LOCAL ? RACE_LOCAL : RACE_GLOBAL;
    for (unsigned plane = 0; plane < RACE_PLANES; plane++) {
        uint64_t other = __atomic_load_n(&place[plane * plane_length], __ATOMIC_ACQUIRE);
        if ((plane != PLANE_WRITE && !race_kinds_conflict(stamp & STAMP_KIND_MASK, other)) ||
            !is_unordered(checked, space, other, stamp) ||
            (plane == PLANE_WRITE && holds_value((const uint8_t *)address, bytes, value_form, value)))
            continue;
        report_race(checked,
                    (struct report){checked->launch, sites, PROBLEM_RACE, {site, 0}, .object = object},
                    offset, bytes, other, stamp);
        return;
    }
}
