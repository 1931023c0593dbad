/* Turns what a kernel reports into a finding. */
#pragma once
#include "runtime/check/checked_launch.h"

enum { SENTENCE_BYTES = 320 };

/* Something that one work-item did at one site. */
struct deed {
    uint32_t site;
    uint64_t item; /* its global linear id */
};

struct report {
    const struct checked_launch *launch;
    const struct check_sites *sites;
    enum problem problem;
    struct deed deed;
    const char *sentence;
    const struct check_object *object; /* or NULL */
    const char *other_sentence;        /* NULL if there is no other deed */
    struct deed other;
};

/* The global linear id of a work-item, from the linear ids of its group and in that. */
uint64_t item_in_group(const struct launch *launch, uint64_t group, uint64_t local_id);

static inline bool report_is_known(const struct checked_launch *launch, uint32_t site, enum problem problem)
{
    return atomic_load_explicit(&launch->reported[site], memory_order_relaxed) >> problem & 1;
}

/* True only once for each launch, site and problem. */
bool report_is_first(struct checked_launch *launch, uint32_t site, enum problem problem);

void report_print(const struct report *report);

/* A service of abi/services.h. */
void service_check_report(struct worker *worker, const struct check_sites *sites, uint32_t site,
                          uint32_t problem, uint64_t item, const struct check_object *object, uint64_t first,
                          uint64_t second);
