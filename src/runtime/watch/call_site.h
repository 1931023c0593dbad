/* Which OpenCL call this thread is in, and what called it. Findings of the API name these in place of a line.
 */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { MAX_CALLERS = 8 };

struct call_site {
    const char *call;               /* such as "clFinish"; NULL on a thread that is in none */
    uintptr_t callers[MAX_CALLERS]; /* innermost first, and 0 after the last */
    uintptr_t callback;             /* the application's function that the driver was calling, or 0 */
};

/* The name of the entry point that starts at an address, or NULL. The API sets it at load. */
extern const char *(*entry_point_name)(uintptr_t function);

struct call_site call_site_here(void);

static inline const char *call_site_name(const struct call_site *site)
{
    return site->call ? site->call : "a call or command";
}

/* A call, and a line on its part in a finding. That has no size or address, since it tells places apart. */
struct party {
    const struct call_site *site;
    char line[512];
};

/* Reports a finding at the first party's caller. The second may be NULL. */
__attribute__((format(printf, 4, 5))) void api_report(bool is_warning, const struct party *first,
                                                      const struct party *second, const char *format, ...);
