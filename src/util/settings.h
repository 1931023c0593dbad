/* The one table of WEFT_* environment variables. docs/settings.md describes each. */
#pragma once
#include "abi/check.h"
#include <stdbool.h>
#include <stdint.h>

/* X(kind, field, variable, default). A kind is flag, number, text or checks. */
#define SETTINGS(X)                                       \
    X(flag, log, "WEFT_LOG", false)                       \
    X(checks, check, "WEFT_CHECK", 0)                     \
    X(text, suppressions, "WEFT_SUPPRESSIONS", NULL)      \
    X(text, journal, "WEFT_JOURNAL", NULL)                \
    X(number, journal_alarm, "WEFT_JOURNAL_ALARM", 0)     \
    X(flag, profile, "WEFT_PROFILE", false)               \
    X(text, isa, "WEFT_ISA", NULL)                        \
    X(number, lanes, "WEFT_LANES", 0)                     \
    X(number, threads, "WEFT_THREADS", 0)                 \
    X(flag, pin, "WEFT_PIN", true)                        \
    X(text, specialize, "WEFT_SPECIALIZE", "auto")        \
    X(text, tiling, "WEFT_TILING", "auto")                \
    X(text, skip, "WEFT_SKIP", "")                        \
    X(flag, report, "WEFT_REPORT", false)                 \
    X(flag, symbols, "WEFT_SYMBOLS", false)               \
    X(text, cache_folder, "WEFT_CACHE_DIR", NULL)         \
    X(number, cache_megabytes, "WEFT_CACHE_MB", 512)      \
    X(text, device_type, "WEFT_DEVICE_TYPE", "cpu")       \
    X(text, device_name, "WEFT_DEVICE_NAME", NULL)        \
    X(text, device_vendor, "WEFT_DEVICE_VENDOR", "Weft")  \
    X(number, sub_group_size, "WEFT_SUB_GROUP_SIZE", 0)   \
    X(number, max_group_size, "WEFT_MAX_GROUP_SIZE", 0)   \
    X(number, local_kilobytes, "WEFT_LOCAL_MEMORY_KB", 0) \
    X(flag, command_buffer_pending, "WEFT_COMMAND_BUFFER_PENDING", false)

typedef bool setting_flag;
typedef uint64_t setting_number;
typedef const char *setting_text;
typedef unsigned setting_checks; /* a set of `enum check`, of abi/check.h */

struct settings {
#define X(kind, field, variable, fallback) setting_##kind field;
    SETTINGS(X)
#undef X
};

extern const struct settings *_Atomic settings_if_read;
const struct settings *settings_read(void);

/* Read once, on first use. A variable that is empty or malformed keeps its default. Each command asks. */
static inline const struct settings *settings(void)
{
    return settings_if_read ?: settings_read();
}

/* The checks that kernels are compiled with. */
static inline setting_checks kernel_checks(void)
{
    return settings()->check & CHECKS_IN_KERNELS;
}

/* False unless the text is decimal digits alone, which fit. */
bool settings_parse_number(const char *text, setting_number *number);

#define CHECK_NAMES "all, bounds, races, uninitialized, barriers, arithmetic and api"

/* The checks that a list such as "bounds,races" names. False if a word in it names none. */
bool settings_parse_checks(const char *list, setting_checks *checks);
