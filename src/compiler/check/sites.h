/* The table of sites, as abi/checking.h has it. */
#pragma once
#include "compiler/unit/unit.h"

/* Resolves CALL_CHECK_SITE and CALL_CHECK_SITES, and counts the sites in `unit->code`. */
void number_sites(struct unit *unit);
