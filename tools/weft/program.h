/* Runs the user's program on the driver. */
#pragma once
#include "util/journal.h"

struct outcome {
    int status;    /* as a shell gives it; EXIT_OWN_FAILURE in place of a success if records were lost */
    uint64_t time; /* in nanoseconds */
};

/* Runs the program with a journal, waits for it and all that it starts, and visits the records. */
struct outcome program_follow(char **words, journal_visitor *visit, void *data);
