/* How processes tell `weft check` and `weft profile` what happened in them: records in files of the folder
 * that WEFT_JOURNAL names. The files are mapped, so a record outlives a crash or an _exit that follows it. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* What the numbers and texts of a record are. */
enum record_kind {
    RECORD_PROCESS,      /* it has made a context. name: the program */
    RECORD_ERROR,        /* number: journal_stream_id. name: the kind. The texts are enum finding_text */
    RECORD_WARNING,      /* the same */
    RECORD_OMITTED,      /* numbers: how many findings were repeated, and how many suppressed */
    RECORD_KERNEL,       /* number: the variant that its next such launch would run */
    RECORD_KERNEL_START, /* as the RECORD_KERNEL of this thread and start, which follows if the kernel ends */
    RECORD_TRANSFER,     /* number: the bytes */
    RECORD_BUILD,        /* of a program. name: the step */
    RECORD_BASELINE,     /* a variant of the kernel `name` is compiled or loaded */
    RECORD_TUNING,       /* the same for a tuned one */
    RECORD_COMPILE_WAIT, /* a launch of the kernel `name` could not start before its code was there */
    RECORD_REMARKS,      /* number: the variant. texts: its description, and the remarks */
};

enum finding_number { FINDING_STREAM, FINDING_LINE, FINDING_COLUMN, RECORD_NUMBERS };
enum finding_text {
    FINDING_FILE,
    FINDING_SENTENCE,
    FINDING_DETAILS,
    FINDING_AS_PRINTED,
    FINDING_BINARY,
    RECORD_TEXTS
};

struct record_head {
    uint32_t size; /* in the file. Written last */
    uint32_t kind;
    int32_t process, thread;
    uint64_t start, end; /* of clock_now */
    uint64_t numbers[RECORD_NUMBERS];
};

struct journal_record {
    struct record_head head;
    const char *name, *texts[RECORD_TEXTS]; /* NULL is written as "" */
};

/* Fills in the size, and the process and thread unless the record has them. Does nothing if there is no
 * journal, and raises the journal's alarm if the record is lost. */
void journal_write(const struct journal_record *record);

/* Tells apart the files that standard error may be. */
uint64_t journal_stream_id(void);

typedef void journal_visitor(const struct journal_record *record, void *data);

/* Visits each process's records in their order. False if some could not be read or were never
 * written. */
bool journal_read(const char *folder, journal_visitor *visit, void *data);
