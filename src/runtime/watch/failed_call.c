#include "runtime/watch/failed_call.h"
#include "runtime/watch/call_site.h"
#include <string.h>

/* Correct programs learn what a driver offers by asking, and seeing whether that fails. */
static bool may_be_probe(const struct call_site *site, cl_int code)
{
    return strncmp(call_site_name(site), "clGet", strlen("clGet")) == 0 &&
           (code == CL_INVALID_VALUE || code == CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
}

void failed_call_report(cl_int code, const char *name, const char *message)
{
    if (code == CL_DEVICE_NOT_FOUND) /* which is the answer to a search for a GPU */
        return;
    const struct call_site site = call_site_here();
    struct party party = {.site = &site};
    snprintf(party.line, sizeof party.line, "failed: %s, with %s", call_site_name(&site), name);
    api_report(may_be_probe(&site, code), &party, NULL, "%s fails with %s", call_site_name(&site), message);
}
