/* The events that kernels make. They belong to a launch tree and end with it, released or not. Calls that
 * take a kernel's handle ignore one that is not valid. */
#pragma once
#include "runtime/launch/launch_tree.h"

/* CLK_NULL_EVENT */
#define NULL_DEVICE_EVENT ((struct device_event *)UINTPTR_MAX) /* NOLINT(performance-no-int-to-ptr) */

/* With one reference. `scope` is that of its child. NULL if DEVICE_MAX_EVENTS are in use. */
struct device_event *device_event_create(struct launch_tree *tree, struct device_event *scope, bool is_user);

bool device_event_is_valid(const struct device_event *event);
void device_event_retain(struct device_event *event);
void device_event_release(struct launch_tree *tree, struct device_event *event);
void device_event_set_status(struct pending_children *pending, struct device_event *event, cl_int status);
void device_event_capture_times(struct launch_tree *tree, struct device_event *event, void *times);

/* Counts one more child that the event must outlast. */
void device_event_enter(struct device_event *scope);

/* Called as the event's child starts. If nothing can observe the event any more, frees it and gives false. */
bool device_event_start(struct launch_tree *tree, struct device_event *event);

/* A child in the scope of `pending` has run; `is_own` if the scope is that child's event. Children that this
 * makes ready become pending. */
void device_event_leave(struct pending_children *pending, cl_int status, bool is_own);

/* True if all that the child waits for is complete. If not, the child waits with the first that is not. */
bool device_events_admit(struct launch_tree *tree, struct child *child);

/* Frees all events, and the children that still wait for them. True if there were such children. */
bool device_events_destroy(struct launch_tree *tree);
