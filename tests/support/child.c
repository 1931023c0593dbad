/* Tests that need a process of their own. */
#include "support/child.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77 };

/* Gives its wait status, or -1. */
static int run_in_child(void (*function)(void))
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        /* A failure must end the child, or it would go on to the next test. */
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        signal(SIGSEGV, SIG_DFL);
        signal(SIGILL, SIG_DFL);
        alarm(CHILD_SECONDS);
        function();
        exit(EXIT_SUCCESS);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child ? status : -1;
}

/* See tests/support/emulate. */
bool is_emulated(void)
{
    return getenv("QEMU_CPU");
}

bool succeeds_in_child(void (*function)(void))
{
    return run_in_child(function) == 0;
}

char *errors_of_child(void (*function)(void))
{
    FILE *sink = tmpfile();
    int original = dup(STDERR_FILENO);
    assert_true(sink && dup2(fileno(sink), STDERR_FILENO) >= 0);
    bool succeeds = succeeds_in_child(function);
    dup2(original, STDERR_FILENO);
    close(original);
    size_t size = lseek(fileno(sink), 0, SEEK_END);
    char *text = calloc(size + 1, 1);
    assert_int_equal(pread(fileno(sink), text, size, 0), size);
    fclose(sink);
    if (!succeeds)
        fail_msg("the child failed, saying:\n%s", text);
    return text;
}

void skip_in_child(void)
{
    _exit(EXIT_SKIPPED);
}

void run_state_in_child(void **state)
{
    int status = run_in_child((void (*)(void))*state);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIPPED)
        skip();
    assert_int_equal(status, 0);
}

/* ThreadSanitizer asks for this. By default it would sleep for a second at the exit of every child. */
__attribute__((visibility("default"))) const char *__tsan_default_options(void)
{
    return "atexit_sleep_ms=0";
}
