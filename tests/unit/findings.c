/* The form of a finding, its count, and suppressions. With an argument, it only reports, for
 * tests/command/weft. */
#include "abi/check.h"
#include "runtime/objects/finding.h"
#include "support/child.h"
#include "util/settings.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const struct finding overrun = {false,
                                       "out-of-bounds",
                                       "my k\xe9rnel.cl",
                                       3,
                                       5,
                                       "a write past \"a\"\x1b[0m",
                                       "    { a[i] = 1; }\r\n    kernel first",
                                       NULL};

#define OVERRUN                                                                                             \
    "my k\xc3\xa9rnel.cl:3:5: error: out-of-bounds: a write past \"a\" [0m\n    { a[i] = 1; }\n    kernel " \
    "first\n"

static void report_overrun(void)
{
    finding_report(&overrun);
}

static void assert_prints(void (*function)(void), const char *expected)
{
    char *printed = errors_of_child(function);
    assert_string_equal(printed, expected);
    free(printed);
}

static void is_printable_and_counted(void **state)
{
    (void)state;
    assert_prints(report_overrun, OVERRUN "weft: 1 error and 0 warnings (0 repeated, 0 suppressed)\n");
}

static void report_at_three_places(void)
{
    for (int round = 0; round < 2; round++) {
        finding_report(&(struct finding){true, "k", "f", 1, 0, round ? "again" : "first", NULL, NULL});
        finding_report(&(struct finding){true, "k", "f", 0, 0, "no line", "  a\n", NULL});
        finding_report(&(struct finding){true, "k", "f", 0, 0, "other source", "  b\n", NULL});
    }
}

static void each_place_is_printed_once(void **state)
{
    (void)state;
    assert_prints(report_at_three_places,
                  "f:1: warning: k: first\nf: warning: k: no line\n  a\nf: warning: k: other source\n  b\n"
                  "weft: 0 errors and 3 warnings (3 repeated, 0 suppressed)\n");
}

static void report_and_fork(void)
{
    report_overrun();
    assert_true(succeeds_in_child(report_overrun));
}

static void a_child_counts_its_own(void **state)
{
    (void)state;
#define COUNT "weft: 1 error and 0 warnings (0 repeated, 0 suppressed)\n"
    assert_prints(report_and_fork, OVERRUN OVERRUN COUNT COUNT);
}

static void assert_suppresses(const char *lines, bool suppresses)
{
    char path[] = "/tmp/weft-suppressions-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, lines, strlen(lines)), strlen(lines));
    close(file);
    setenv("WEFT_SUPPRESSIONS", path, true);
    assert_prints(report_overrun,
                  suppresses ? "weft: 0 errors and 0 warnings (0 repeated, 1 suppressed)\n" : OVERRUN COUNT);
    unsetenv("WEFT_SUPPRESSIONS");
    unlink(path);
}

static void suppressions_match_within_a_line(void **state)
{
    (void)state;
    assert_suppresses("out-of-bounds:kernel first", true);
    assert_suppresses("\xef\xbb\xbf# a comment\r\n\r\n  * : k\xe9rnel.cl:3: \r\n", true);
    assert_suppresses("api:*\nout-*:k\xc3\xa9rnel*write\n", true);
    assert_suppresses("*:a[i] = 1", true);
    assert_suppresses("data-race:kernel first", false);
    assert_suppresses("out-of-range*:kernel first", false);
    assert_suppresses("*:kernel second", false);
    assert_suppresses("*:kernel f?rst", false);
    assert_suppresses("*:a[i]*kernel first", false);
    assert_suppresses("", false);
}

static void lists_of_checks_are_parsed(void **state)
{
    (void)state;
    setting_checks checks;
    assert_true(settings_parse_checks("bounds, api,", &checks));
    assert_int_equal(checks, CHECK_BOUNDS | CHECK_API);
    assert_true(settings_parse_checks("all", &checks));
    assert_int_equal(checks, CHECKS_ALL);
    assert_false(settings_parse_checks("races,bound", &checks));
    assert_int_equal(checks, CHECK_RACES);
}

static void report_misspelt_check(void)
{
    setenv("WEFT_CHECK", "bonds", true);
    assert_int_equal(settings()->check, 0);
}

static void a_misspelt_check_is_told(void **state)
{
    (void)state;
    assert_prints(report_misspelt_check, "weft: WEFT_CHECK has a word that is none of " CHECK_NAMES "\n");
}

int main(int count, char **words)
{
    if (count > 1) {
        struct rlimit before;
        getrlimit(RLIMIT_NOFILE, &before);
        if (strcmp(words[1], "no-descriptors") == 0)
            setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, before.rlim_max});
        report_overrun();
        setrlimit(RLIMIT_NOFILE, &before);
        if (strcmp(words[1], "crash") == 0)
            raise(SIGKILL);
        return EXIT_SUCCESS;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_printable_and_counted),   cmocka_unit_test(each_place_is_printed_once),
        cmocka_unit_test(a_child_counts_its_own),     cmocka_unit_test(suppressions_match_within_a_line),
        cmocka_unit_test(lists_of_checks_are_parsed), cmocka_unit_test(a_misspelt_check_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
