/* Runs the user's program on the driver. */
#pragma once
#include "util/journal.h"

struct outcome {
    int status;          /* as a shell gives it */
    uint64_t start, end; /* of clock_now */
    bool has_losses;     /* of records */
};

/* Runs the program with a journal, and waits for it and all that it starts. Ends this process if it cannot
 * start.
 */
struct outcome program_run(char **words);

/* Visits the records. If some are lost, it says so, and a success becomes EXIT_OWN_FAILURE. */
void program_read(struct outcome *outcome, journal_visitor *visit, void *data);
