/* What the checking mode has found, on its way to the user. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Its text may be the user's, in any encoding: it is made printable here. */
struct finding {
    bool is_warning;
    const char *kind; /* such as "out-of-bounds" */
    const char *file;
    unsigned line, column; /* each is left out if it is 0 */
    const char *sentence;
    /* Further lines, or NULL: source line, kernel, work-item, calls, object, the other access. They are
     * printed as they are, so they bring their own indentation. */
    const char *details;
    const char *binary; /* the path of the program or library that `file` is an offset in, or NULL */
};

/* Prints FILE:LINE:COLUMN: error: KIND: SENTENCE and the details, unless a suppression matches. Each place is
 * printed once, and the count at exit. A place is a kind, a position and the first line of the details, which
 * tells apart programs whose files have one name. For a call of the API it is all the callers, and the
 * sentence but for its numbers, since one helper may make the calls of many bugs. Any thread may call this.
 */
void finding_report(const struct finding *finding);

/* A string to free that is the same for the findings of one place, or NULL. The details are not NULL. */
char *finding_place(const struct finding *finding);

struct finding_counts {
    uint64_t errors, warnings, repeats, suppressed;
};

/* The last line of a checked run. */
void finding_counts_print(const struct finding_counts *total);
