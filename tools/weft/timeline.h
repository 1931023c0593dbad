/* A profile's records in the Trace Event Format, which Perfetto opens. They are written as they come, since
 * there may be millions. */
#pragma once
#include "util/journal.h"
#include <stdio.h>

struct timeline {
    FILE *file;
    uint64_t origin; /* of clock_now */
    bool has_events;
};

struct timeline timeline_begin(FILE *file, uint64_t origin);
void timeline_add_process(struct timeline *timeline, const struct journal_record *record);
void timeline_add_span(struct timeline *timeline, const struct journal_record *record, const char *category,
                       const char *name);
void timeline_end(const struct timeline *timeline);
