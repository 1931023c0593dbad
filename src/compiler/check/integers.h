/* The pointer that an integer was computed from. */
#pragma once
#include "compiler/unit/unit.h"

struct integer_source {
    LLVMValueRef pointer; /* NULL if there may be none, or several */
    bool may_be_rebased;  /* what was added to it may be the distance to another object */
};

struct integers *integers_create(struct unit *unit);

/* Adds a phi or a select of pointers beside each one of integers on the way, and moves the builder. */
struct integer_source source_of_integer(struct integers *integers, LLVMValueRef integer);
