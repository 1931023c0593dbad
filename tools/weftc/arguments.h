/* weftc's command line. */
#pragma once
#include "compiler/compiler.h"

enum { MAX_FIXED_ARGUMENTS = 64 };

/* What is known of the launches that a variant is for. */
struct launch_facts {
    uint64_t local_size[3], global_size[3]; /* 0 if not known */
    unsigned dimensions, box_groups;
    bool narrow, even, distinct, padded, streaming;
    struct fixed_argument {
        unsigned index;
        uint64_t value;
    } arguments[MAX_FIXED_ARGUMENTS];
    unsigned argument_count;
};

struct arguments {
    const char *path, *options, *kernel, *output;
    struct generate_request request; /* without the program */
    struct launch_facts facts;
};

/* Ends the process on --help, or with a message on a mistake. */
struct arguments parse_arguments(int count, char **words);

__attribute__((format(printf, 1, 2))) _Noreturn void quit(const char *format, ...);
