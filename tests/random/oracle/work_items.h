/* What a kernel that was compiled for the host asks of the oracle's runtime. */
#pragma once

enum team { WORK_GROUP, SUB_GROUP };
enum combination { COMBINE_NOT, COMBINE_ADD, COMBINE_MIN, COMBINE_MAX };

struct position {
    unsigned long global_size[3], offset[3], groups[3], group[3], enqueued_size[3], local_size[3],
        local_id[3];
    unsigned sub_group_limit, sub_groups, sub_group;
    unsigned size[2], rank[2]; /* of and in each team */
};

/* That of the running work-item. */
extern __attribute__((visibility("default"))) const struct position *oracle_position;

/* Waits for all of the team that have not returned. Gives the inclusive scan of their values, by rank. */
__attribute__((visibility("default"))) const __int128 *oracle_meet(enum team team, enum combination how,
                                                                   __int128 value);

/* Lets the group's other work-items run. Nothing else interrupts one, so every operation is atomic. */
__attribute__((visibility("default"))) void oracle_pause(void);
