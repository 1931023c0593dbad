#pragma once
#include "compiler/vectorize/wide/widener.h"

/* Runs an instruction that has no vector form once for each active item, in order. */
struct vectors each_item_run(struct widener *widener, LLVMValueRef instruction);
