/* The passes that carry a program's debug information to its machine code. Each does nothing without any.
 *
 * A *steppable* kernel, built with -g -cl-opt-disable, keeps its variables in memory. Each work-item has a
 * *directory*: its ids, then the address of each variable. OpenCL has no recursion, so a variable needs only
 * one place there, however often its function is inlined. At each line the work-item leaves the address of
 * its directory in one slot of the entry's frame, and DWARF finds every variable from that slot. So the
 * passes between need know nothing of variables, wherever they put a work-item's memory. */
#pragma once
#include "compiler/unit/unit.h"

struct region;

bool prepare_debug_info(struct unit *unit);
bool finish_directory(struct unit *unit);
bool give_own_scopes(struct unit *unit, struct region *region);
bool attach_subprograms(struct unit *unit);
bool declare_variables(struct unit *unit);
bool collect_sources(struct unit *unit);
