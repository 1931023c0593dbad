/* Counting laps ignores the few that the system interrupts. Summing times notices a few that hold most of the
 * work. A rival must lead in both. */
#include "runtime/race.h"

enum {
    MARGIN = 16,     /* a lap is won by being faster by this fraction, as 1 / MARGIN */
    ROUT_POINTS = 4, /* for a lap that took less than half as long */
    DECIDING_SCORE = 24,
    MAX_LAPS = 256,
};

bool race_rival_goes_first(const struct race *race)
{
    return __builtin_parity(race->laps * 0x9e3779b9U);
}

static int points(uint64_t holder_time, uint64_t rival_time)
{
    if (2 * rival_time < holder_time)
        return ROUT_POINTS;
    if (2 * holder_time < rival_time)
        return -ROUT_POINTS;
    return rival_time + rival_time / MARGIN < holder_time ? 1 : -1;
}

enum race_outcome race_add_lap(struct race *race, uint64_t holder_time, uint64_t rival_time)
{
    int score = race->score += points(holder_time, rival_time);
    int64_t lead = race->lead += (int64_t)(holder_time - rival_time);
    bool is_over = ++race->laps >= MAX_LAPS;
    if (lead > 0 && (score >= DECIDING_SCORE || (is_over && score > 0)))
        return RACE_WON;
    return is_over || (score <= -DECIDING_SCORE && lead < 0) ? RACE_LOST : RACE_OPEN;
}
