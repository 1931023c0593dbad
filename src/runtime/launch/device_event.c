/* Device events, in slabs that last as long as their launch tree, so that a stale handle is harmless. */
#include "runtime/launch/device_event.h"
#include "util/clock.h"
#include <stdlib.h>
#include <string.h>

enum { SLAB_EVENTS = 64 };

struct device_event {
    atomic_uint references;    /* of kernels, and of children that wait for it */
    _Atomic size_t unfinished; /* its own child, and the descendants in its scope. 0 once complete */
    cl_int status;
    bool is_user;
    struct device_event *scope; /* in a free event, the next free one */
    struct child *waiting;
    uint64_t start, times[2]; /* from the start to the end, and to completion */
    void *capture;            /* where the times are wanted */
};

struct event_slab {
    struct event_slab *next;
    struct device_event events[SLAB_EVENTS];
};

static void recycle(struct launch_tree *tree, struct device_event *event)
{
    event->scope = tree->free_events;
    tree->free_events = event;
}

static void add_slab(struct launch_tree *tree)
{
    struct event_slab *slab = tree->event_capacity < DEVICE_MAX_EVENTS ? calloc(1, sizeof *slab) : NULL;
    if (!slab)
        return;
    slab->next = tree->slabs;
    tree->slabs = slab;
    tree->event_capacity += SLAB_EVENTS;
    for (unsigned i = 0; i < SLAB_EVENTS; i++)
        recycle(tree, &slab->events[i]);
}

struct device_event *device_event_create(struct launch_tree *tree, struct device_event *scope, bool is_user)
{
    pthread_mutex_lock(&tree->event_lock);
    if (!tree->free_events)
        add_slab(tree);
    struct device_event *event = tree->free_events;
    if (event) {
        tree->free_events = event->scope;
        *event = (struct device_event){.references = 1, .unfinished = 1, .is_user = is_user, .scope = scope};
    }
    pthread_mutex_unlock(&tree->event_lock);
    return event;
}

bool device_event_is_valid(const struct device_event *event)
{
    return event && event != NULL_DEVICE_EVENT && event->references;
}

void device_event_retain(struct device_event *event)
{
    if (device_event_is_valid(event))
        event->references++;
}

/* A user event that nobody refers to can never be set. */
static void release_locked(struct launch_tree *tree, struct device_event *event)
{
    if (device_event_is_valid(event) && --event->references == 0 && (!event->unfinished || event->is_user))
        recycle(tree, event);
}

void device_event_release(struct launch_tree *tree, struct device_event *event)
{
    pthread_mutex_lock(&tree->event_lock);
    release_locked(tree, event);
    pthread_mutex_unlock(&tree->event_lock);
}

static void complete(struct pending_children *pending, struct device_event *event)
{
    event->times[1] = event->is_user ? 0 : clock_now() - event->start;
    if (event->capture)
        memcpy(event->capture, event->times, sizeof event->times);
    for (struct child *child; (child = event->waiting);) {
        event->waiting = child->next;
        pending_children_add(pending, child);
    }
    if (!event->references)
        recycle(pending->tree, event);
}

void device_event_set_status(struct pending_children *pending, struct device_event *event, cl_int status)
{
    pthread_mutex_lock(&pending->tree->event_lock);
    if (device_event_is_valid(event) && event->is_user && event->unfinished && status <= CL_COMPLETE) {
        event->status = status;
        event->unfinished = 0;
        complete(pending, event);
    }
    pthread_mutex_unlock(&pending->tree->event_lock);
}

void device_event_capture_times(struct launch_tree *tree, struct device_event *event, void *times)
{
    pthread_mutex_lock(&tree->event_lock);
    if (device_event_is_valid(event) && times) {
        event->capture = times;
        if (!event->unfinished)
            memcpy(times, event->times, sizeof event->times);
    }
    pthread_mutex_unlock(&tree->event_lock);
}

void device_event_enter(struct device_event *scope)
{
    scope->unfinished++;
}

bool device_event_start(struct launch_tree *tree, struct device_event *event)
{
    pthread_mutex_lock(&tree->event_lock);
    bool is_observable = event->references || event->capture;
    if (is_observable)
        event->start = clock_now();
    else
        recycle(tree, event);
    pthread_mutex_unlock(&tree->event_lock);
    return is_observable;
}

void device_event_leave(struct pending_children *pending, cl_int status, bool is_own)
{
    pthread_mutex_lock(&pending->tree->event_lock);
    if (is_own)
        pending->scope->times[0] = clock_now() - pending->scope->start;
    for (struct device_event *event = pending->scope, *outer; event; event = outer) {
        if (status != CL_SUCCESS)
            event->status = status;
        if (--event->unfinished)
            break;
        status = event->status;
        outer = event->scope;
        complete(pending, event);
    }
    pthread_mutex_unlock(&pending->tree->event_lock);
}

bool device_events_admit(struct launch_tree *tree, struct child *child)
{
    pthread_mutex_lock(&tree->event_lock);
    for (; child->wait_count && !child->waits[0]->unfinished; child->waits++, child->wait_count--) {
        if (child->waits[0]->status != CL_SUCCESS)
            child->status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        release_locked(tree, child->waits[0]);
    }
    bool is_ready = !child->wait_count;
    if (!is_ready) {
        child->next = child->waits[0]->waiting;
        child->waits[0]->waiting = child;
    }
    pthread_mutex_unlock(&tree->event_lock);
    return is_ready;
}

bool device_events_destroy(struct launch_tree *tree)
{
    bool had_waiting = false;
    for (struct event_slab *slab; (slab = tree->slabs);) {
        tree->slabs = slab->next;
        for (struct device_event *event = slab->events; event < slab->events + SLAB_EVENTS; event++)
            for (struct child *child; (child = event->waiting); had_waiting = true) {
                event->waiting = child->next;
                child_destroy(child);
            }
        free(slab);
    }
    return had_waiting;
}
