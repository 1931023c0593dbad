/* Makes a code blob callable. */
#pragma once
#include "compiler/compiler.h"

struct loaded_code *load_code(struct blob code, kernel_entry **entry);
void unload_code(struct loaded_code *code);
