/* Estimates how far apart the lanes of a value lie that has no regular shape, such as `(int)(x * 0.7f)`. */
#pragma once
#include "compiler/analysis/shapes.h"

/* The likely distance between a vector's least and greatest lane; infinite if they are unrelated. */
double spread_of(const struct shapes *shapes, LLVMValueRef value);
