/* A fork at a moment that only the driver's insides can bring about. */
#define range pool_range /* the test support has a struct of the same name */
#include "runtime/core/queue.h"
#include "util/thread.h"
#undef range
#undef COUNT_OF
#include "support/child.h"
#include <unistd.h>

static struct latch is_locked;

/* As a worker does that is preempted just after it has completed the queue's last command. */
static void *hold_lock(void *unused)
{
    pthread_mutex_lock(&queue->schedule.lock);
    latch_open(&is_locked);
    usleep(100000);
    pthread_mutex_unlock(&queue->schedule.lock);
    return unused;
}

static void use_queue(void)
{
    alarm(10);
    assert_ok(clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL) | clFinish(queue));
}

static void an_idle_queue_that_was_locked_works_in_the_child(void **state)
{
    (void)state;
    if (IS_SANITIZED)
        skip();
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, hold_lock, NULL), 0);
    latch_wait(&is_locked, 0, 0);
    assert_true(succeeds_in_child(use_queue));
    pthread_join(thread, NULL);
}

static struct latch is_context_locked;
static bool is_updated;

/* It takes another lock inside, while the fork is waiting. */
static void *update_slowly(void *unused)
{
    short_lock_take(&context->lock);
    latch_open(&is_context_locked);
    usleep(100000);
    struct short_lock inner = {0};
    short_lock_take(&inner);
    short_lock_release(&inner);
    is_updated = true;
    short_lock_release(&context->lock);
    return unused;
}

static void use_context(void)
{
    alarm(10);
    assert_true(is_updated);
    assert_ok(clSetUserEventStatus(clCreateUserEvent(context, NULL), CL_COMPLETE));
    assert_non_null(clCreateCommandQueueWithProperties(context, device, NULL, NULL));
}

static void a_context_that_was_locked_works_in_the_child(void **state)
{
    (void)state;
    if (IS_SANITIZED)
        skip();
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, update_slowly, NULL), 0);
    latch_wait(&is_context_locked, 0, 0);
    assert_true(succeeds_in_child(use_context));
    pthread_join(thread, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_idle_queue_that_was_locked_works_in_the_child),
        cmocka_unit_test(a_context_that_was_locked_works_in_the_child),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
