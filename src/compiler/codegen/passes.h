/* The passes between the finished entry function and machine code. */
#pragma once
#include "compiler/unit/unit.h"

bool lower_lanewise(struct unit *unit);
bool compute_in_words(struct unit *unit);
bool widen_masks(struct unit *unit);
bool reduce_strength(struct unit *unit);
bool tame_large_code(struct unit *unit);
bool fence_masked_accesses(struct unit *unit);
bool lower_flushes(struct unit *unit);
