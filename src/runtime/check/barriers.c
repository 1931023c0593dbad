#include "runtime/check/barriers.h"
#include "runtime/check/report.h"
#include <inttypes.h>
#include <stdio.h>

static struct deed deed_of(const struct checked_worker *worker, uint64_t arrival)
{
    uint32_t site = (uint32_t)arrival >> ARRIVAL_SITE_SHIFT;
    return (struct deed){site == ARRIVAL_AT_END ? NO_SITE : site,
                         item_in_group(worker->launch->launch, worker->group, arrival % MAX_GROUP_ITEMS)};
}

void service_check_divergence(struct worker *worker, const struct check_sites *sites, uint64_t first,
                              uint64_t second)
{
    struct checked_worker *checked = checked_worker_of(worker);
    struct deed a = deed_of(checked, first), b = deed_of(checked, second);
    if (a.site == NO_SITE) /* those still to come are to compare with a barrier */
        checked->shared.first_arrival = second;
    /* The earlier in the kernel is mostly the one that some have passed by. */
    struct deed waiting = a.site < b.site ? a : b, other = a.site < b.site ? b : a;
    checked->shared.has_diverged = true;
    checked->shared.is_abandoned |= other.site != NO_SITE;
    if (!report_is_first(checked->launch, waiting.site, PROBLEM_DIVERGENT_BARRIER))
        return;
    char sentence[SENTENCE_BYTES];
    uint64_t passed = (first >> ARRIVAL_ROUND_SHIFT) - 1;
    int length = snprintf(sentence, sizeof sentence, "only some work-items of the group get here");
    if (passed)
        (void)snprintf(sentence + length, sizeof sentence - length,
                       ", after %" PRIu64 " barrier%s that all passed", passed, passed == 1 ? "" : "s");
    const char *note = other.site == NO_SITE ? "another has reached the kernel's end"
                                             : "another waits here, so the group is stopped";
    report_print(&(struct report){checked->launch, sites, PROBLEM_DIVERGENT_BARRIER, waiting, sentence,
                                  .other_sentence = note, .other = other});
}
