/* Tests at run time whether a value has the shape that was guessed for it. */
#pragma once
#include "compiler/vectorize/wide/widener.h"

/* Gives a value that has its vectors the base of its guessed shape, and the test of that guess. */
void guess_test_by_lanes(struct widener *widener, LLVMValueRef instruction);

/* Does the same with a few scalar instructions and no vectors, if the instruction is of a kind that allows
 * it.
 */
bool guess_test_by_ends(struct widener *widener, LLVMValueRef instruction);
