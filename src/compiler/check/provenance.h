/* The object that a pointer came from, and how far into it the pointer lies, as values of the kernel. */
#pragma once
#include "abi/checking.h"
#include "compiler/unit/unit.h"

/* What is known of a pointer while compiling. */
struct origin {
    /* Where it starts: a variable's mark, an argument, or what gave a pointer that must be looked up by its
     * address. NULL if it has several roots. */
    LLVMValueRef root;
    uint64_t arguments; /* a bit for each that it may come from; the last stands for all the rest */
    unsigned spaces;    /* a bit for each enum check_space that it may lie in */
    bool is_looked_up;  /* it may be any object of those spaces */
    /* False for the library's own memory, and for a private variable that is only accessed inside. */
    bool is_checked;
};

struct provenance {
    LLVMValueRef object;       /* points to a struct check_object */
    LLVMValueRef size, offset; /* i64 */
};

/* Finds the origin of every pointer that the kernel has now. */
struct tracer *tracer_create(struct unit *unit);

const struct origin *pointer_origin(struct tracer *tracer, LLVMValueRef pointer);

/* Emits what is needed beside the pointer's definition, and moves the builder. */
struct provenance provenance_of(struct tracer *tracer, LLVMValueRef pointer);

/* For an integer that the kernel stores: the pointer that it was computed from, or NULL. If there is one, the
 * integer has a provenance too. */
LLVMValueRef pointer_behind(const struct tracer *tracer, LLVMValueRef integer);
struct provenance provenance_of_integer(struct tracer *tracer, LLVMValueRef integer);
