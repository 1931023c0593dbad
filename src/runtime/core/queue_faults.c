/* Passes faults along a queue's dependencies, and counts which of them have been reported. */
#include "runtime/core/queue_faults.h"

void faults_inherit(cl_event dependent, cl_event source)
{
    dependent->fault = fault_merge(&dependent->context->failures, dependent->fault, source->fault);
    if (source->schedule == dependent->schedule)
        dependent->covered = fault_numbers_merge(dependent->covered, source->covered);
}

void faults_keep_from_barrier(cl_event barrier)
{
    struct schedule *schedule = barrier->schedule;
    schedule->barrier_fault =
        fault_merge(&barrier->context->failures, barrier->fault, schedule->barrier_fault);
    schedule->barrier_covered = fault_numbers_merge(schedule->barrier_covered, barrier->covered);
}

void faults_inherit_from_barriers(cl_event event)
{
    struct schedule *schedule = event->schedule;
    struct failures *failures = &event->context->failures;
    schedule->barrier_fault = fault_merge(failures, schedule->barrier_fault, (struct fault){0});
    event->fault = fault_merge(failures, event->fault, schedule->barrier_fault);
    event->covered = fault_numbers_merge(event->covered, schedule->barrier_covered);
}

void faults_settle(cl_event event, cl_int status)
{
    struct schedule *schedule = event->schedule;
    bool was_clear = schedule->fault_count == schedule->faults_reported;
    if (status == CL_SUCCESS && !event->fault.status && was_clear)
        return;
    struct failures *failures = &event->context->failures;
    struct fault own = status != CL_SUCCESS ? fault_create(failures, status) : (struct fault){0};
    event->fault = fault_merge(failures, own, event->fault);
    event->fault.status = status ?: event->fault.status;

    struct fault known = fault_merge(failures, schedule->fault, (struct fault){0});
    if (status != CL_SUCCESS || event->fault.slots & ~known.slots) {
        schedule->fault = fault_merge(failures, event->fault, known);
        schedule->fault.status = event->fault.status;
        struct fault_numbers number = {.newest = ++schedule->fault_count, .recent = 1};
        event->covered = fault_numbers_merge(event->covered, number);
        schedule->last_faulty = max_u64(schedule->last_faulty, event->number);
    }
    if (event->reports_queue && schedule->fault_count != schedule->faults_reported) {
        event->fault = schedule->fault;
        event->covered.all_up_to = schedule->fault_count;
    }
}

struct fault faults_before(cl_event event)
{
    struct schedule *schedule = event->schedule;
    pthread_mutex_lock(&schedule->lock);
    bool follows_fault = event->reports_queue && schedule->fault_count != schedule->faults_reported;
    struct fault fault = fault_merge(&event->context->failures, event->fault,
                                     follows_fault ? schedule->fault : (struct fault){0});
    pthread_mutex_unlock(&schedule->lock);
    return fault;
}

static void note_reported(struct schedule *schedule, struct fault_numbers numbers)
{
    for (uint64_t rest = numbers.recent; rest; rest &= rest - 1) {
        uint64_t place = numbers.newest - __builtin_ctzll(rest) - schedule->faults_reported - 1;
        if (place < 64)
            schedule->reported_early |= UINT64_C(1) << place;
    }
    for (; schedule->faults_reported < numbers.all_up_to || schedule->reported_early & 1;
         schedule->reported_early >>= 1)
        schedule->faults_reported++;
}

cl_int faults_take(cl_event event)
{
    if (!event->fault.status)
        return CL_SUCCESS;
    struct schedule *schedule = event->schedule;
    pthread_mutex_lock(&schedule->lock);
    note_reported(schedule, event->covered);
    fault_mark_reported(&event->context->failures, event->fault);
    pthread_mutex_unlock(&schedule->lock);
    return event->fault.status;
}

void faults_take_all(struct schedule *schedule)
{
    note_reported(schedule, (struct fault_numbers){.all_up_to = schedule->fault_count});
    fault_mark_reported(&schedule->queue->context->failures, schedule->fault);
}
