/* LLVM's back end. */
#pragma once
#include "compiler/unit/unit.h"

LLVMTargetMachineRef create_target_machine(const struct unit *unit);

/* The last pass. It sets unit->result. */
bool emit_object(struct unit *unit);
