/* The passes that turn the code of one work-item into the code of whole groups, in their order. */
#pragma once
#include "compiler/unit/plan.h"

bool expand_short_copies(struct unit *unit);
bool specialize_launch(struct unit *unit);
bool keep_sub_groups_in_step(struct unit *unit);
bool expand_copies(struct unit *unit);
bool outline_retries(struct unit *unit);
bool drop_hints(struct unit *unit);
bool narrow_addresses(struct unit *unit);
bool choose_box(struct unit *unit);
bool place_items(struct unit *unit);
bool choose_vector(struct unit *unit);
bool place_private_arrays(struct unit *unit);
bool split_regions(struct unit *unit);
bool choose_tiles(struct unit *unit, struct region *region);
bool vectorize_region(struct unit *unit, struct region *region);
bool build_versions(struct unit *unit);
bool pass_context(struct unit *unit);
bool make_resumable(struct unit *unit, struct region *region);
bool build_entry(struct unit *unit);
bool outline_regions(struct unit *unit);
