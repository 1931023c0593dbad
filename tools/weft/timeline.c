#include "timeline.h"
#include "messages.h"
#include "output.h"
#include "util/clock.h"

struct timeline timeline_begin(FILE *file, uint64_t origin)
{
    fputs("{\"traceEvents\":[\n", file);
    return (struct timeline){.file = file, .origin = origin};
}

static void add_event(struct timeline *timeline, json_t *event)
{
    if (timeline->has_events)
        fputs(",\n", timeline->file);
    timeline->has_events = true;
    json_dumpf(allocated(event), timeline->file, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(event);
}

void timeline_add_process(struct timeline *timeline, const struct journal_record *record)
{
    add_event(timeline, json_pack("{sssssis{so}}", "ph", "M", "name", "process_name", "pid",
                                  record->head.process, "args", "name", json_of_text(record->name)));
}

void timeline_add_span(struct timeline *timeline, const struct journal_record *record, const char *category,
                       const char *name)
{
    const struct record_head *head = &record->head;
    json_t *bytes =
        head->kind == RECORD_TRANSFER ? json_pack("{sI}", "bytes", (json_int_t)head->numbers[0]) : NULL;
    add_event(timeline, json_pack("{sssssosisisfsfso*}", "ph", "X", "cat", category, "name",
                                  json_of_text(name), "pid", head->process, "tid", head->thread, "ts",
                                  (double)(head->start - timeline->origin) / MICROSECOND, "dur",
                                  (double)(head->end - head->start) / MICROSECOND, "args", bytes));
}

void timeline_end(const struct timeline *timeline)
{
    fputs("\n]}\n", timeline->file);
}
