/* How a process tells the reader of the journal that a record is lost. It is a segment of System V shared
 * memory, because that needs no descriptor, no room on a disk, and no particular user. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct alarm {
    uint64_t key; /* for WEFT_JOURNAL_ALARM. 0 if the system has no such memory */
    struct alarm_page *page;
};

/* It lasts as long as this process. */
struct alarm alarm_create(void);
bool alarm_is_raised(const struct alarm *alarm);

/* Does nothing if the key is no alarm's. */
void alarm_raise(uint64_t key);
