/* What the library's checks are written with. The passes of compiler/check call them, and no program can. */
#pragma once
#include "abi/services.h"
#include "builtins/overloads.h"
#include "builtins/primitives.h"

typedef global const struct check_object *object_record;

/* compiler/check/finish.c resolves these. The site is that of the call which a pass wrote. */
uint __weft_check_site(void);
PRIMITIVE_CONST global const struct check_sites *__weft_check_sites(void);

/* `object` may be null. */
void __weft_check_report(uint problem, object_record object, ulong first, ulong second);

INLINE global struct worker_checks *checks(void)
{
    return __weft_worker()->checks;
}
