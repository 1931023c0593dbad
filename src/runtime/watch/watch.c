#include "runtime/watch/watch.h"
#include "abi/check.h"
#include "runtime/objects/shared_memory.h"
#include "runtime/watch/mapped.h"
#include "runtime/watch/order.h"
#include "util/journal.h"
#include "util/settings.h"
#include "util/thread.h"
#include <errno.h>
#include <pthread.h>

struct watchers watchers;

/* Anything may get its addresses next. */
static void forget_allocation(const struct allocation *allocation)
{
    const struct box bytes = box_of_bytes(allocation->storage.data, allocation->size);
    order_forget(&bytes, NULL);
    mapped_forget(bytes.data);
}

static void read_settings(void)
{
    watchers.checks_api = settings()->check & CHECK_API;
    watchers.profiles = settings()->profile && settings()->journal;
    watchers.any = watchers.checks_api || watchers.profiles;
    if (watchers.checks_api)
        before_allocation_ends = forget_allocation;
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
