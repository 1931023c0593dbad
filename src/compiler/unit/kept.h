/* A kept function is one that stays a call, where inlining it everywhere would make too much code.
 *
 * It is one work-item's code like the kernel's, and may call the same stand-ins. But it neither synchronizes
 * nor ends the work-item, so what decides regions, waits and sub-groups is all in the kernel itself. */
#pragma once
#include "compiler/unit/unit.h"

/* What is known of a function. Each is a string attribute, and nothing follows from its absence. */
#define FACT_OWN "weft-own"           /* it is the program's, and not the library's */
#define FACT_NOINLINE "weft-noinline" /* the program asks that it stay a call */
#define FACT_KEPT "weft-kept"
#define FACT_FOLDS "weft-folds"         /* most of it will be simplified away */
#define FACT_VERSION "weft-version"     /* it runs a tile: see vectorize/calls.h */
#define FACT_ALIKE "weft-alike"         /* it only reads, and tells work-items apart by its arguments alone */
#define FACT_CONTAINED "weft-contained" /* of all that can change, it reaches only what it is passed */

/* What is known of a pointer parameter. */
#define FACT_PRIVATE "weft-private"   /* it leads into a caller's variable */
#define FACT_DISTINCT "weft-distinct" /* and no other such parameter leads into the same one */

/* These take a function or a parameter. */
bool has_fact(LLVMValueRef subject, const char *fact);
void set_fact(LLVMValueRef subject, const char *fact, bool holds);

/* The checks and the debugger count on seeing all of a work-item in one function. */
bool may_keep_calls(const struct unit *unit);

static inline bool is_kept(LLVMValueRef function)
{
    return has_fact(function, FACT_KEPT);
}

void set_kept(LLVMValueRef function, bool stays);

bool takes_pointer(LLVMValueRef function);

/* Whether an instruction synchronizes, or may be a part of a wait. */
bool kept_forbids(LLVMValueRef instruction);

/* The kept function that `instruction` calls, or NULL. */
LLVMValueRef kept_callee(LLVMValueRef instruction);

/* Deletes the kept functions that nothing calls, and lists the others, each after all that it calls. */
struct list kept_functions(struct unit *unit);

/* The same, and then the kernel. */
struct list kept_functions_and_kernel(struct unit *unit);

/* The instructions of all those. */
struct list kept_and_kernel_instructions(struct unit *unit);

/* Which argument of its call a use is. */
unsigned kept_argument_index(LLVMUseRef use);

struct list kept_calls_of(struct arena *arena, LLVMValueRef function);

/* Leaves none of LLVM's attributes on the parameters and the result, in the function or at its calls. */
void kept_drop_parameter_attributes(struct unit *unit, LLVMValueRef function);

/* Moves the body to a new function that also takes `count` more parameters. The old one keeps its calls. */
LLVMValueRef kept_add_parameters(struct unit *unit, LLVMValueRef function, const LLVMTypeRef *types,
                                 unsigned count);

/* Puts the builder after the variables of a function's first block. */
void kept_position_at_start(struct unit *unit, LLVMValueRef function);

/* Whether two values, of any functions, are the same short formula of constants, stand-ins and fields of the
 * launch record. */
bool kept_is_same_formula(const struct unit *unit, LLVMValueRef a, LLVMValueRef b);

/* Computes such a formula at the builder. */
LLVMValueRef kept_build_formula(struct unit *unit, LLVMValueRef value);
