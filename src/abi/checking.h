/* What a kernel that was compiled with checks shares with the driver. compiler/check/passes.h has the design.
 */
#pragma once
#include "abi/races.h"

/* What a kernel reports, with two numbers. runtime/check/report.c has the sentence for each. */
enum problem {
    PROBLEM_DIVISION_BY_ZERO,
    PROBLEM_SIGNED_OVERFLOW, /* the operands */
    PROBLEM_CONVERSION,      /* the bits of a double; the integer's width, negative if it is signed */
    PROBLEM_READ_OUTSIDE,    /* the offset and the bytes */
    PROBLEM_WRITE_OUTSIDE,
    PROBLEM_MISALIGNED,        /* the offset and the alignment */
    PROBLEM_PART_OF_SUB_GROUP, /* how many of how many */
    PROBLEM_DIVERGENT_BARRIER, /* this and the next have services of their own */
    PROBLEM_RACE,
    PROBLEM_UNSET_BRANCH, /* these name the object that the value came from */
    PROBLEM_UNSET_ADDRESS,
    PROBLEM_UNSET_STORED,
    PROBLEM_UNSET_UPDATED,
    PROBLEM_UNSET_PASSED,
    PROBLEM_OTHER_TRIPS,
    PROBLEM_OTHER_ARGUMENTS,
    PROBLEM_COUNT,
};

/* A place in the source, once for each chain of calls that leads to it. */
struct check_site {
    uint32_t file, function, text; /* offsets of strings from the table's start; `text` is the source line */
    uint32_t line, column;         /* where a program has no lines, 0 and the instruction's number */
    uint32_t caller;               /* the site of the call, or NO_SITE in the kernel itself */
};
#define NO_SITE 0xffffffffu

/* A constant in the kernel's image, numbered alike in every variant. The sites and the strings follow it. */
struct check_sites {
    uint32_t count;
};

/* Memory that a check keeps beside a buffer for as long as that lives: see runtime/objects/shadow.h. */
enum shadow_kind { SHADOW_UNSET, SHADOW_RACES, SHADOW_KINDS };

enum check_space { IN_PRIVATE, IN_GLOBAL, IN_CONSTANT, IN_LOCAL, IN_UNKNOWN };
enum { CHECK_NAME_BYTES = 96 };
#define UNKNOWN_OBJECT_SIZE 0x7fffffffffffffff

/* What a pointer came from. A variable's record is a constant in the image, with no start and no shadow. */
struct check_object {
    uint64_t size, start;
    /* Where it starts in the memory that its shadows describe: the whole buffer of a sub-buffer, or for a
     * variable in global memory, `program_data` below. */
    uint64_t origin;
    ABI_GLOBAL void *shadows[SHADOW_KINDS]; /* NULL where nothing is kept */
    struct race_shadow races;               /* in place of shadows[SHADOW_RACES] */
    uint32_t space;                         /* an enum check_space */
    uint32_t is_variable;
    char name[CHECK_NAME_BYTES]; /* such as "local variable 'tile'" */
};

/* One that the initializer of a program's variable holds. */
struct initial_pointer {
    uint64_t offset;
    struct check_object object;
};

/* Where an unset value came from. The kernel's variables follow its arguments. */
enum { CAUSE_UNKNOWN = 1, CAUSE_FIRST_ARGUMENT };

/* An arrival is a round, counted from 1, a barrier's site and a local linear id. */
enum { ARRIVAL_ROUND_SHIFT = 32, ARRIVAL_SITE_SHIFT = 12, ARRIVAL_AT_END = (1 << 20) - 1 };

/* What `worker.checks` points to. */
struct worker_checks {
    ABI_GLOBAL const struct check_object *arguments; /* one for each; only those of pointers are filled in */
    ABI_GLOBAL const struct check_object *program_data;
    uint32_t knows_initial_pointers;

    struct stamp_layout layout;
    ABI_GLOBAL const struct race_shadow *local_races;

    ABI_GLOBAL uint8_t *local_set; /* a 1 for each bit of local memory that is set */
    uint64_t local_set_bytes;
    uint32_t private_unset; /* all ones, or 0 if the context asks for private memory to be cleared */

    uint64_t first_arrival; /* in the group's latest round of barriers; 0 before any */
    uint32_t is_abandoned;  /* the group waits at two barriers */
    uint32_t has_diverged;  /* that, or some have returned while others wait */
    uint64_t agreed_place,
        agreed_digest; /* a round and a site, and the trips and arguments of the first there */

    uint64_t copy_event;    /* of the async copy that is being started */
    uint32_t pending_count; /* of what those that are not yet awaited read and write */
};

/* What a kernel's checks ask of the driver. It is part of `code_info`, and the same in every variant. */
struct check_needs {
    uint32_t site_count;
    uint16_t race_traits;                /* see abi/races.h */
    uint8_t granule_shifts[RACE_SPACES]; /* the logarithms of their bytes */
};
