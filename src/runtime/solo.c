#include "runtime/solo.h"
#include "util/clock.h"
#include "util/common.h"

enum {
    STINT_TIME = 200 * MICROSECOND, /* enough for short launches to bring their data into the caches */
    DECIDING_WINS = 4,
    LEAST_PATIENCE = 8, /* a trial waits this many times as long as it may lose */
    MAX_DOUBLINGS = 6,
    MARGIN = 8, /* one CPU wins by being faster by this fraction, as 1 / MARGIN */
};

static bool is_solo_faster(const struct stint *solo, const struct stint *shared)
{
    uint64_t handicapped = solo->elapsed + solo->elapsed / MARGIN;
    return (double)handicapped / solo->items < (double)shared->elapsed / shared->items;
}

static bool has_settled_on_solo(const struct solo *solo)
{
    return solo->wins == DECIDING_WINS;
}

/* Each verdict that changes nothing makes trials rarer. */
static void end_trial(struct solo *solo)
{
    bool was_on = has_settled_on_solo(solo);
    bool has_won = was_on ? is_solo_faster(&solo->previous, &solo->current)
                          : is_solo_faster(&solo->current, &solo->previous);
    solo->wins = has_won ? min_u64(solo->wins + 1, DECIDING_WINS) : 0;
    solo->is_on = has_settled_on_solo(solo);
    if (solo->is_on != was_on)
        solo->doublings = 0;
    else if (has_won == was_on)
        solo->doublings = min_u64(solo->doublings + 1, MAX_DOUBLINGS);
    solo->waited = 0;
    solo->heaviest -= solo->heaviest / 4;
}

/* A win is followed up soon. The clock's last digits keep trials out of step with any pattern in the work. */
static bool is_trial_due(const struct solo *solo)
{
    bool is_undecided = solo->wins && !solo->is_on;
    return __builtin_parityll(solo->current.elapsed) &&
           (is_undecided || solo->waited >= solo->heaviest * LEAST_PATIENCE << solo->doublings);
}

static void end_stint(struct solo *solo)
{
    solo->waited += solo->current.elapsed;
    solo->heaviest = max_u64(solo->heaviest, max_u64(solo->current.busy, solo->current.elapsed));
    bool was_trial = solo->is_on != has_settled_on_solo(solo);
    if (was_trial)
        end_trial(solo);
    else if (is_trial_due(solo))
        solo->is_on = !solo->is_on;
    solo->previous = solo->current;
    solo->current = (struct stint){0};
}

void solo_add_launch(struct solo *solo, bool was_solo, struct stint launch)
{
    if (atomic_exchange(&solo->is_locked, true))
        return;
    if (was_solo == solo->is_on) {
        solo->current.elapsed += launch.elapsed;
        solo->current.busy += launch.busy;
        solo->current.items += launch.items;
    }
    if (solo->current.elapsed >= STINT_TIME)
        end_stint(solo);
    solo->is_locked = false;
}
