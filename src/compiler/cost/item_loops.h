#pragma once
#include "compiler/analysis/shapes.h"

/* How many trips of one work-item's loop LLVM is likely to run at once: see optimize/within_item.c. */
unsigned lanes_along_loop(const struct shapes *shapes, const struct loop *loop);
