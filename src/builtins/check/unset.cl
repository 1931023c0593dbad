/* The check for unset values: see compiler/check/unset.h. */
#include "builtins/check/check.h"

/* What a group computes after it has diverged means nothing, and a collective's cause may then be any number.
 */
void __weft_check_report_unset(uint problem, uint cause, uint argument_count, object_record variables,
                               uint variable_count)
{
    if (checks()->has_diverged)
        return;
    uint index = cause - CAUSE_FIRST_ARGUMENT;
    object_record object =
        index < argument_count ? checks()->arguments + index : variables + (index - argument_count);
    __weft_check_report(problem, index < argument_count + variable_count ? object : 0, 0, 0);
}

/* An async copy may be of structs, so a short run of unset bytes is taken for their padding. */
__attribute__((noinline)) uint __weft_check_copied(global const uchar *set, ulong bytes, uint cause)
{
    enum { LONG_RUN = 16 };
    ulong run = 0;
    for (ulong i = 0; i < bytes && run < LONG_RUN; i++)
        run = set[i] ? 0 : run + 1;
    return run && (run == LONG_RUN || run == bytes) ? cause : 0;
}
