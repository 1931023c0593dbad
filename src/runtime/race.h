/* Where the compiler's estimates leave doubt about which tiles run fastest, a tuned variant races a rival
 * that was compiled with other tiles. Both give the same bits, so each lap runs real work: two neighbouring
 * ranges of groups, one for each. */
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct race {
    atomic_int score; /* the rival's wins less its losses */
    atomic_uint laps;
    _Atomic int64_t lead; /* the nanoseconds that the rival has saved */
};

enum race_outcome { RACE_OPEN, RACE_WON, RACE_LOST };

/* Whether the rival starts the next lap. It follows no pattern that the work could share. */
bool race_rival_goes_first(const struct race *race);

/* Says how the race stands for the rival. */
enum race_outcome race_add_lap(struct race *race, uint64_t holder_time, uint64_t rival_time);
