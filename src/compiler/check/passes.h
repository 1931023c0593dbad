/* The checking mode's passes. A row runs only if the request asks for one of the checks that it names.
 *
 * They work at two stages, both before variants fork, so that checks are optimized and vectorized like the
 * kernel's own code:
 *
 *   as written   Before the library is linked, every instruction is the program's, with its flags.
 *   in one piece Once all is inlined and bound, `check-accesses` lists each access with the object that its
 *                pointer came from (checker.h), and `check-bounds` skips those that lie outside it. Code that
 *                a later row puts beside an access runs only when the access does.
 *
 * `check-finish` then links and inlines the functions of builtins/check that the rows have called, and makes
 * the table of sites from the debug locations of those calls.
 *
 * To add a kind of finding:
 *   1. Add a problem to abi/checking.h, and its sentence to runtime/check/report.c.
 *   2. Add a row before `check-finish`, which calls `check_report_if` (report.h), or a function of its own in
 *      builtins/check, which calls __weft_check_report.
 *   3. What it keeps for a buffer is a shadow (runtime/objects/shadow.h), which runtime/check/objects.c puts
 * in the object's record. What it keeps for a thread goes in `struct worker_checks`, which
 *      runtime/check/checked_launch.c sets up, and resets for each group.
 *   4. Plant bugs in a kernel file of tests/checks: see tests/support/planted.h. */
#pragma once
#include "compiler/unit/unit.h"

/* As written. */
bool number_lines(struct unit *unit);
bool check_strings(struct unit *unit);
bool mark_objects(struct unit *unit);
bool check_arithmetic(struct unit *unit);
bool mark_collectives(struct unit *unit);
bool mark_decisions(struct unit *unit);
bool mark_builtin_calls(struct unit *unit);

/* With the library. */
bool check_pixels(struct unit *unit);
bool open_group_copies(struct unit *unit);
bool mark_group_copies(struct unit *unit);
bool mark_variables(struct unit *unit);

/* In one piece. */
bool promote_safe_variables(struct unit *unit);
bool list_accesses(struct unit *unit);
bool prepare_shadows(struct unit *unit);
bool check_bounds(struct unit *unit);
bool check_unset_values(struct unit *unit);
bool check_races(struct unit *unit);
bool check_barriers(struct unit *unit);
bool remove_unset_marks(struct unit *unit);
bool finish_checks(struct unit *unit);

/* In the code that was not vectorized. */
bool resolve_all_inside(struct unit *unit);
