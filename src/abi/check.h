/* What WEFT_CHECK can ask for. A set of checks is these bits together. */
#pragma once

enum check {
    CHECK_BOUNDS = 1 << 0,
    CHECK_RACES = 1 << 1,
    CHECK_UNINITIALIZED = 1 << 2,
    CHECK_BARRIERS = 1 << 3,
    CHECK_ARITHMETIC = 1 << 4,
    CHECK_API = 1 << 5,
};

enum {
    CHECKS_IN_KERNELS = CHECK_BOUNDS | CHECK_RACES | CHECK_UNINITIALIZED | CHECK_BARRIERS | CHECK_ARITHMETIC,
    CHECKS_ALL = CHECKS_IN_KERNELS | CHECK_API,
};

/* What a command does with some memory. */
enum use {
    USE_READS = 1 << 0,
    USE_WRITES = 1 << 1,
    USE_NOT_ATOMIC = 1 << 2, /* at least one of those accesses */
};

/* Two sets of those, for one argument of a kernel. */
struct argument_uses {
    unsigned char all;
    unsigned char optional; /* those that another argument may switch off, as in `if (beta != 0)` */
};
