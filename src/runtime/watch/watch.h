/* Whether anything watches what the application does. With nothing watching, each hook is one test of these.
 */
#pragma once
#include <stdbool.h>

extern struct watchers {
    bool checks_api; /* WEFT_CHECK has `api` */
    bool profiles;   /* for `weft profile` */
    bool any;
} watchers;

#define IS_WATCHED(watcher) __builtin_expect(watchers.watcher, false)

/* Sets them from the settings. For the calls that can make an application's first object. */
void watch_begin(void);
