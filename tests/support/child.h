/* Tests that need a process of their own, because they change it or end it. */
#pragma once
#include "support/support.h"

/* The sanitizers have threads, allocators and huge mappings of their own. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { IS_SANITIZED = true };
#else
enum { IS_SANITIZED = false };
#endif

/* qemu has a thread of its own, and ignores a limit on address space. */
bool is_emulated(void);

/* Whether a forked child runs the function and exits with success within a minute. */
bool succeeds_in_child(void (*function)(void));

/* What such a child writes to standard error, as a string to free. Fails the test unless the child succeeds.
 */
char *errors_of_child(void (*function)(void));

/* Ends a test_in_child, which is reported as skipped. */
_Noreturn void skip_in_child(void);

void run_state_in_child(void **state);

/* Like cmocka_unit_test, for a function without parameters. */
#define test_in_child(function) {#function, run_state_in_child, NULL, NULL, (void *)function}
