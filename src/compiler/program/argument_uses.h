/* What a kernel's code does through each of its arguments. */
#pragma once
#include "compiler/compiler.h"

enum build_status find_argument_uses(struct blob ir, uint32_t kernel, struct blob *uses, char **log);
