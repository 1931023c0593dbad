/* Code on short vectors often does the same to every element. It then needs no transposes: the elements of
 * all lanes can stay in the order in which memory has them. A pack is one such operation, split into an
 * instruction for each element.
 *
 *     a0..a3 = load           a0..a3 = load;  r0..r3 = rows(a0..a3)
 *     bi = ai * 2      ->     si = ri * 2;    b0..b3 = columns(s0..s3)
 *     store b0..b3            store b0..b3
 *
 * Vectorized, `rows` undoes the load's transpose and the store's undoes `columns`, so both pairs vanish. */
#pragma once
#include "compiler/unit/tile.h"
#include "compiler/unit/unit.h"

/* Rewrites the packs that save more transposes than they add. Leaves dead code behind. */
void packs_keep_in_rows(struct unit *unit, LLVMValueRef function, const struct tile *tile);
