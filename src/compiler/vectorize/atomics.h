/* Atomic updates by the work-items of a tile. */
#pragma once
#include "compiler/vectorize/wide/widener.h"

/* Widens an atomicrmw: into one operation if all items name the same place, into vector code if they name
 * different places in local memory, and else item by item. */
void widen_atomic(struct widener *widener, LLVMValueRef atomic);
