/* The passes that turn the code of one work-item into the code of whole groups, in their order. */
#pragma once
#include "compiler/unit/unit.h"

bool expand_short_copies(struct unit *unit);
bool specialize_launch(struct unit *unit);
bool expand_copies(struct unit *unit);
bool outline_retries(struct unit *unit);
bool narrow_addresses(struct unit *unit);
bool place_items(struct unit *unit);
bool choose_vector(struct unit *unit);
bool interleave_private_arrays(struct unit *unit);
bool split_regions(struct unit *unit);
bool vectorize_regions(struct unit *unit);
bool build_entry(struct unit *unit);
bool outline_regions(struct unit *unit);
