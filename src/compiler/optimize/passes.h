/* The optional passes. Each changes speed alone, and any may be skipped. */
#pragma once
#include "compiler/unit/plan.h"

bool restore_sign_extensions(struct unit *unit);
bool inline_more(struct unit *unit);
bool split_long_function(struct unit *unit);
bool share_arguments(struct unit *unit);
bool trace_pointers(struct unit *unit);
bool describe_calls(struct unit *unit);
bool separate_objects(struct unit *unit);
bool unroll_loops(struct unit *unit);
bool shorten_detours(struct unit *unit);
bool bound_item_work(struct unit *unit);
bool unroll_row_walks(struct unit *unit);
bool mark_deferred_atomics(struct unit *unit);
bool stream_outputs(struct unit *unit);
bool prefetch_ahead(struct unit *unit);
bool sink_into_branches(struct unit *unit, struct region *region);
bool vectorize_within_item(struct unit *unit, struct region *region);
bool vectorize_within_callees(struct unit *unit);
bool assume_regular_tiles(struct unit *unit, struct region *region);
bool keep_packs_in_rows(struct unit *unit, struct region *region);
bool unlock_local_atomics(struct unit *unit);
bool defer_atomics(struct unit *unit);
