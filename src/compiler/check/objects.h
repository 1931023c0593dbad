/* The records of the program's own variables. */
#pragma once
#include "abi/checking.h"
#include "compiler/unit/unit.h"

/* A constant struct check_object, which is `object` itself. */
LLVMValueRef add_object_record(struct unit *unit, const struct check_object *object);

/* That of an alloca, a parameter or a global. */
LLVMValueRef add_variable_record(struct unit *unit, LLVMValueRef variable, uint64_t size, uint64_t origin);
