/* Tests that need a process of their own. */
#include "support/child.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

bool succeeds_in_child(void (*function)(void))
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        /* A failure must end the child, or it would go on to the next test. */
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        signal(SIGSEGV, SIG_DFL);
        signal(SIGILL, SIG_DFL);
        alarm(60);
        function();
        exit(EXIT_SUCCESS);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

void run_state_in_child(void **state)
{
    assert_true(succeeds_in_child((void (*)(void))*state));
}

/* ThreadSanitizer asks for this. By default it would sleep for a second at the exit of every child. */
__attribute__((visibility("default"))) const char *__tsan_default_options(void)
{
    return "atexit_sleep_ms=0";
}
