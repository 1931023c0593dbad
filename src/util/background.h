/* Work that nobody is waiting for yet, such as compiling ahead of need. */
#pragma once
#include <stdbool.h>

enum background_priority {
    BACKGROUND_NEXT,  /* before all that waits: for work that speeds up what is running now */
    BACKGROUND_LATER, /* after it */
};

/* Embed this in the task's data. */
struct background_task {
    void (*run)(struct background_task *); /* may free the task */
    struct background_task *next;
};

/* Runs the task on a spare thread. False if no thread could start. Neither exit nor the
 * child of a fork finishes a task. */
bool background_submit(struct background_task *task, enum background_priority priority);
