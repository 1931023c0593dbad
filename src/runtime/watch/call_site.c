/* Walks the stack, so that an entry point pays nothing for being named. It must only keep its frame, which
 * CL_API_ENTRY sees to. */
#include "runtime/watch/call_site.h"
#include "runtime/objects/finding.h"
#include "util/callee.h"
#include "util/code_place.h"
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

const char *(*entry_point_name)(uintptr_t function);

struct walk {
    struct call_site site;
    unsigned count;
};

/* An entry point that another one called directly is not the application's call. */
static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *data)
{
    struct walk *walk = data;
    const char *name = walk->count ? NULL : entry_point_name(_Unwind_GetRegionStart(frame));
    if (name)
        walk->site.call = name;
    else if (walk->site.call && _Unwind_GetIP(frame))
        walk->site.callers[walk->count++] = _Unwind_GetIP(frame) - 1; /* within the call instruction */
    return walk->count < MAX_CALLERS ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct call_site call_site_here(void)
{
    struct walk walk = {.site.callback = current_callee};
    if (entry_point_name)
        _Unwind_Backtrace(visit_frame, &walk);
    return walk.site;
}

static bool is_in(const struct code_place *place, const char *library)
{
    return strncmp(place->position, library, strlen(library)) == 0;
}

/* Gives the innermost caller, or NULL. */
static const struct code_place *write_party(FILE *stream, const struct party *party)
{
    const struct call_site *site = party->site;
    const struct code_place *innermost = NULL;
    fprintf(stream, "    %s\n", party->line);
    for (unsigned i = 0; i < MAX_CALLERS && site->callers[i]; i++) {
        const struct code_place *place = code_place_of(site->callers[i]);
        if (place && is_in(place, "libweft.so"))
            place = !innermost && site->callback ? code_place_of(site->callback) : NULL;
        if (!place || is_in(place, "libOpenCL"))
            continue;
        innermost = innermost ?: place;
        fprintf(stream, "        called %s%s%sat %s\n", *place->function ? "by " : "", place->function,
                *place->function ? " " : "", place->position);
        if (strcmp(place->function, "main") == 0)
            break;
    }
    return innermost;
}

void api_report(bool is_warning, const struct party *first, const struct party *second, const char *format,
                ...)
{
    char sentence[1024], *details = NULL;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);

    const struct code_place *caller = NULL;
    size_t size;
    FILE *stream = open_memstream(&details, &size);
    if (stream) {
        caller = write_party(stream, first);
        if (second)
            write_party(stream, second);
        fclose(stream);
    }
    finding_report(&(struct finding){.is_warning = is_warning,
                                     .kind = "api",
                                     .file = caller ? caller->position : "weft",
                                     .sentence = sentence,
                                     .details = details,
                                     .binary = caller ? caller->path : NULL});
    free(details);
}
