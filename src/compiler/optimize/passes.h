/* The optional passes. Each changes speed alone, and any may be skipped. */
#pragma once
#include "compiler/unit/unit.h"

bool restore_sign_extensions(struct unit *unit);
bool separate_objects(struct unit *unit);
bool unroll_loops(struct unit *unit);
bool shorten_detours(struct unit *unit);
bool bound_item_work(struct unit *unit);
bool keep_best_elements(struct unit *unit);
bool split_crowded_loops(struct unit *unit);
bool unroll_row_walks(struct unit *unit);
bool hint_memory_use(struct unit *unit);
bool unlock_local_atomics(struct unit *unit);
bool defer_atomics(struct unit *unit);
