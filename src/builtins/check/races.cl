/* The quick side of the race check: it keeps the stamps of abi/races.h, and calls the driver only for
 * accesses that no barrier orders. All the numbers but positions and values are constants once these are
 * inlined. */
#include "builtins/check/check.h"

typedef private struct race_clock *clock_ref;

/* Counts on in the field from `unit` up to `end`. */
INLINE ulong count_on(ulong stamp, ulong unit, ulong end)
{
    return (stamp & (end - unit)) == end - unit ? stamp : stamp + unit;
}

INLINE bool covers(uint flags, uint space)
{
    return flags & (space == RACE_LOCAL ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
}

INLINE void pass_barrier(clock_ref clock, uint flags, uint space, ulong end)
{
    struct stamp_layout layout = clock->layout;
    ulong next = count_on(clock->stamps[space], layout.epoch, end) & ~(layout.item - layout.meeting);
    clock->stamps[space] = covers(flags, space) ? next : clock->stamps[space];
}

void __weft_race_barrier(clock_ref clock, uint flags)
{
    pass_barrier(clock, flags, RACE_GLOBAL, clock->layout.group);
    pass_barrier(clock, flags, RACE_LOCAL, 0);
}

void __weft_race_start(clock_ref clock, uint traits)
{
    struct stamp_layout layout = clock->layout = checks()->layout;
    ulong group =
        (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
    ulong item = get_local_linear_id() << ctz(layout.item);
    clock->stamps[RACE_GLOBAL] = layout.first | group << ctz(layout.group) | item;
    clock->stamps[RACE_LOCAL] = layout.epoch | item;
    if (traits & RACES_WITH_COPIES) /* for note_copy */
        pass_barrier(clock, CLK_GLOBAL_MEM_FENCE, RACE_GLOBAL, layout.group);
}

INLINE void meet(clock_ref clock, uint flags, uint space)
{
    ulong next = count_on(clock->stamps[space], clock->layout.meeting, clock->layout.item);
    clock->stamps[space] = covers(flags, space) ? next : clock->stamps[space];
}

void __weft_race_meeting(clock_ref clock, uint flags)
{
    meet(clock, flags, RACE_GLOBAL);
    meet(clock, flags, RACE_LOCAL);
}

void __weft_race_release(clock_ref clock)
{
    __weft_service_check_release(__weft_worker(), clock->stamps[RACE_GLOBAL], clock->stamps[RACE_LOCAL]);
    ulong unit = 1 << STAMP_RELEASE_SHIFT, end = clock->layout.meeting;
    clock->stamps[RACE_GLOBAL] = count_on(clock->stamps[RACE_GLOBAL], unit, end);
    clock->stamps[RACE_LOCAL] = count_on(clock->stamps[RACE_LOCAL], unit, end);
}

void __weft_race_acquire(clock_ref clock)
{
    __weft_service_check_acquire(__weft_worker(), clock->stamps[RACE_GLOBAL], clock->stamps[RACE_LOCAL]);
}

/* The copies that one site starts all have one event. */
ulong __weft_race_copy(clock_ref, ulong event)
{
    return checks()->copy_event = event ? event : __weft_check_site() + 1;
}

/* Inlined in time for its reads to be checked. A count past the limit is a mistake that they have shown. */
void __weft_race_wait(int count, const ulong *events)
{
    enum { MAX_EVENTS = 4096 };
    for (int i = 0; i < count && i < MAX_EVENTS; i++) {
        ulong event = events[i];
        if (event && checks()->pending_count)
            __weft_service_check_wait(__weft_worker(), event);
    }
}

/* ---- Accesses ---- */

/* `position` counts from the start of the shadow's memory, and `offset` from that of the object. */
#define ACCESS_PARAMETERS                                                                                \
    clock_ref clock, uint traits, uint space, uint kind, uint shift, object_record object, ulong offset, \
        global ulong *stamps, ulong plane_length, ulong fold_shift, ulong position, ulong granules,      \
        ulong bytes, ulong address, uint value_form, ulong value

#define FOR_EACH_GRANULE(visit)                                                                           \
    ulong i = 0;                                                                                          \
    do {                                                                                                  \
        ulong index = (position >> shift) + i, stamp = clock->stamps[space] | site_and_kind(kind);        \
        if (space == RACE_GLOBAL && shift < WHOLE_GRANULE_SHIFT) {                                        \
            stamp |= index >> fold_shift << STAMP_FOLD_SHIFT;                                             \
            index &= (1UL << fold_shift) - 1;                                                             \
        }                                                                                                 \
        if (__builtin_expect(visit(clock, stamps + index, plane_length, stamp, traits, space, kind), 0))  \
            __weft_service_check_race(__weft_worker(), __weft_check_sites(), __weft_check_site(), object, \
                                      offset, bytes, stamps + index, plane_length, stamp, address,        \
                                      value_form, value);                                                 \
    } while (++i < granules)

INLINE ulong site_and_kind(uint kind)
{
    return min(__weft_check_site(), (uint)STAMP_LAST_SITE) << STAMP_SITE_SHIFT | kind;
}

INLINE bool is_concurrent(clock_ref clock, ulong other, ulong stamp, uint traits, uint space)
{
    return stamps_are_concurrent(clock->layout, other, stamp, space, traits);
}

/* The lanes of one vector may all have stored there. The compiler must not know that it is the same place. */
INLINE bool was_overwritten(clock_ref clock, global ulong *place, ulong stamp)
{
    return place[clock->layout.zero] != stamp;
}

INLINE bool may_race(clock_ref clock, global ulong *place, ulong plane_length, ulong stamp, uint traits,
                     uint space, uint kind)
{
    bool races = is_concurrent(clock, place[0], stamp, traits, space);
    if (kind != RACE_WRITE && (kind == RACE_ATOMIC_READ || !(traits & RACES_WITH_ATOMICS)))
        return races;
    ulong first = place[PLANE_READ * plane_length], second = place[PLANE_SECOND_READ * plane_length];
    return races | (race_kinds_conflict(kind, first) & is_concurrent(clock, first, stamp, traits, space)) |
           (race_kinds_conflict(kind, second) & is_concurrent(clock, second, stamp, traits, space));
}

/* Only other groups are to race with a copy's stamp, so it is dated one barrier back. */
INLINE void note_copy(clock_ref clock, global ulong *place, ulong stamp, uint space)
{
    if (space == RACE_GLOBAL && stamp & (clock->layout.group - clock->layout.epoch))
        *place = stamp - clock->layout.epoch;
}

INLINE bool note_read(clock_ref clock, global ulong *place, ulong plane_length, ulong stamp, uint traits,
                      uint space, uint kind)
{
    global ulong *first = place + PLANE_READ * plane_length;
    bool races = may_race(clock, place, plane_length, stamp, traits, space, kind);
    if (traits & RACES_BY_COPY) {
        if (!is_concurrent(clock, *first, stamp, traits, space))
            note_copy(clock, first, stamp, space);
        return races;
    }
    if (!is_concurrent(clock, *first, stamp, traits, space))
        *first = stamp;
    /* The driver is still to see what this access races with. Calling it rare has the store skipped: with no
     * lane active, it is very slow on a page that was never written. */
    if (__builtin_expect(was_overwritten(clock, first, stamp) & !races, 0))
        place[PLANE_SECOND_READ * plane_length] = stamp;
    return races;
}

INLINE bool note_write(clock_ref clock, global ulong *place, ulong, ulong stamp, uint traits, uint space,
                       uint)
{
    if (traits & RACES_BY_COPY) {
        note_copy(clock, place, stamp, space);
        return false;
    }
    *place = stamp;
    return was_overwritten(clock, place, stamp);
}

INLINE void meet_copies(uint traits, uint kind, object_record object, ulong offset, global ulong *stamps,
                        ulong position, ulong bytes)
{
    if (traits & RACES_BY_COPY)
        __weft_service_check_copy(__weft_worker(), __weft_check_site(), kind, stamps, position, bytes);
    else if (traits & RACES_WITH_COPIES && __builtin_expect(checks()->pending_count != 0, 0))
        __weft_service_check_beside_copies(__weft_worker(), __weft_check_sites(), __weft_check_site(),
                                           get_global_linear_id(), object, offset, kind, stamps, position,
                                           bytes);
}

/* Before a read or an atomic. */
void __weft_race_read(ACCESS_PARAMETERS)
{
    meet_copies(traits, kind, object, offset, stamps, position, bytes);
    FOR_EACH_GRANULE(note_read);
}

void __weft_race_before_write(ACCESS_PARAMETERS)
{
    meet_copies(traits, kind, object, offset, stamps, position, bytes);
    FOR_EACH_GRANULE(may_race);
}

/* Whoever sees the stamp then also sees the value, and can tell whether it writes the same. */
void __weft_race_after_write(ACCESS_PARAMETERS)
{
    FOR_EACH_GRANULE(note_write);
}
