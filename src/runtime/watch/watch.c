#include "runtime/watch/watch.h"
#include "abi/check.h"
#include "util/journal.h"
#include "util/settings.h"
#include "util/thread.h"
#include <errno.h>
#include <pthread.h>

struct watchers watchers;

static void read_settings(void)
{
    watchers.checks_api = settings()->check & CHECK_API;
    watchers.profiles = settings()->profile && settings()->journal;
    watchers.any = watchers.checks_api || watchers.profiles;
}

void watch_begin(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_uint introduced; /* the generation of the process that the journal knows */
    pthread_once(&once, read_settings);
    if (settings()->journal && atomic_exchange(&introduced, process_generation) != process_generation)
        journal_write(
            &(struct journal_record){.head.kind = RECORD_PROCESS, .name = program_invocation_short_name});
}
