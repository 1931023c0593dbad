/* Whole-function vectorization: from a function that runs one work-item to one that runs a tile.
 * Karrenberg and Hack, "Whole-Function Vectorization", 2011.
 *
 * Needs: a function `void ()` from `flow_prepare`, whose short vectors are split and whose addresses are
 *        in the form of addresses.h. Its allocas have room for one item.
 * Gives: a new function `i1 ()`, which is false if an assumption failed and nothing was done. */
#pragma once
#include "compiler/unit/tile.h"
#include "compiler/unit/unit.h"

LLVMValueRef vectorize_function(struct unit *unit, LLVMValueRef function, const struct tile *tile);

struct version;

/* Gives a version of a kept function its body. `function` has a parameter for each of the version's shapes.
 */
void vectorize_version(struct unit *unit, LLVMValueRef function, const struct version *version);
