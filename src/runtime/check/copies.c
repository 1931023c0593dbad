/* Races with async copies that have not been awaited. One work-item makes a copy at once, and its accesses
 * are compared with the stamps of earlier ones. But elsewhere it may go on until the wait for its event, past
 * any barrier, and that wait orders nothing else. So until then, later accesses are compared with its rows.
 */
#include "runtime/check/copies.h"
#include "runtime/check/report.h"
#include "util/common.h"
#include <inttypes.h>
#include <stdio.h>

static bool continues(const struct pending_rows *rows, const struct pending_rows *next)
{
    return rows->stamps == next->stamps && rows->event == next->event && rows->site == next->site &&
           rows->kind == next->kind && rows->bytes == next->bytes && rows->position < next->position &&
           (rows->rows == 1 || next->position == rows->position + rows->rows * rows->pitch);
}

void service_check_copy(struct worker *worker, uint32_t site, uint32_t kind, const uint64_t *stamps,
                        uint64_t position, uint64_t bytes)
{
    struct checked_worker *checked = checked_worker_of(worker);
    struct pending_rows next = {stamps, checked->shared.copy_event, position, bytes, bytes, 1, site, kind};
    for (uint32_t i = checked->shared.pending_count; i-- > 0;) {
        struct pending_rows *rows = &checked->pending[i];
        if (continues(rows, &next)) {
            rows->pitch = (position - rows->position) / rows->rows++;
            return;
        }
    }
    if (checked->shared.pending_count < MAX_PENDING_ROWS)
        checked->pending[checked->shared.pending_count++] = next;
}

void service_check_wait(struct worker *worker, uint64_t event)
{
    struct checked_worker *checked = checked_worker_of(worker);
    for (uint32_t i = checked->shared.pending_count; i-- > 0;)
        if (checked->pending[i].event == event)
            checked->pending[i] = checked->pending[--checked->shared.pending_count];
}

/* Of the rows that start before the bytes end, the last reaches furthest. */
static bool overlaps(const struct pending_rows *rows, uint64_t position, uint64_t bytes)
{
    if (position + bytes <= rows->position)
        return false;
    uint64_t last = min_u64((position + bytes - 1 - rows->position) / rows->pitch, rows->rows - 1);
    return position < rows->position + last * rows->pitch + rows->bytes;
}

static bool writes(uint32_t kind)
{
    return kind == RACE_WRITE || kind == RACE_ATOMIC_WRITE;
}

void service_check_beside_copies(struct worker *worker, const struct check_sites *sites, uint32_t site,
                                 uint64_t item, const struct check_object *object, uint64_t offset,
                                 uint32_t kind, const uint64_t *stamps, uint64_t position, uint64_t bytes)
{
    struct checked_worker *checked = checked_worker_of(worker);
    for (uint32_t i = 0; i < checked->shared.pending_count; i++) {
        const struct pending_rows *rows = &checked->pending[i];
        if (rows->stamps != stamps || !(writes(kind) || writes(rows->kind)) ||
            !overlaps(rows, position, bytes) || !report_is_first(checked->launch, site, PROBLEM_RACE))
            continue;
        char sentence[SENTENCE_BYTES];
        (void)snprintf(sentence, sizeof sentence,
                       "%s of %" PRIu64 " byte%s at offset %" PRIu64 " of %s races with an async copy",
                       writes(kind) ? "write" : "read", bytes, bytes == 1 ? "" : "s", offset, object->name);
        report_print(&(struct report){checked->launch,
                                      sites,
                                      PROBLEM_RACE,
                                      {site, item},
                                      sentence,
                                      .object = object,
                                      .other_sentence =
                                          "the copy, whose event has not been passed to wait_group_events",
                                      .other = {rows->site, item}});
    }
}
