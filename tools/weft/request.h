/* What the command line asks for. */
#pragma once

/* The statuses of env and timeout, which programs seldom have themselves. */
enum { EXIT_OWN_FAILURE = 125, EXIT_NOT_RUNNABLE = 126, EXIT_NOT_FOUND = 127 };

/* An option that is not given is NULL. */
struct request {
    int (*act)(const struct request *); /* gives the exit status */
    char **program;                     /* with its arguments */
    const char *checks, *sarif, *is_strict;
    const char *timeline, *prints_all;
};

/* Options that stand for a setting are put in the environment. Ends the process after --help, --version or a
 * mistake. */
struct request request_parse(int count, char **words);

int act_run(const struct request *request);
int act_check(const struct request *request);
int act_profile(const struct request *request);
int act_info(const struct request *request);
