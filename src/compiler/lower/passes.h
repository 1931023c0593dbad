/* The passes that lead from a program to one work-item's function, and settle its meaning. All are required.
 */
#pragma once
#include "compiler/unit/unit.h"

bool load_kernel(struct unit *unit);
bool choose_flush_mode(struct unit *unit);
bool place_program_data(struct unit *unit);
bool lower_intrinsics(struct unit *unit);
bool initialize_local_variables(struct unit *unit);
bool relax_math(struct unit *unit);
bool link_builtins(struct unit *unit);
bool fold_target_queries(struct unit *unit);
bool retarget(struct unit *unit);
bool lower_services(struct unit *unit);
bool remove_poison(struct unit *unit);
bool separate_components(struct unit *unit);
bool clear_variables(struct unit *unit);
bool guard_division(struct unit *unit);
bool drop_idle_scope_exits(struct unit *unit);
bool keep_calls(struct unit *unit);
bool inline_calls(struct unit *unit);
bool bind_arguments(struct unit *unit);
bool return_at_dead_ends(struct unit *unit);
bool define_unset_values(struct unit *unit);
bool clear_arrays(struct unit *unit);
bool settle_math(struct unit *unit);
bool guard_flushes(struct unit *unit);
bool expand_conversions(struct unit *unit);
bool relax_alignment(struct unit *unit);

/* Links what passes have called since `link-builtins`, without its poison. */
bool link_more_builtins(struct unit *unit);

/* Stands for launch->program_data from place_program_data to bind_arguments. */
#define PROGRAM_DATA_SYMBOL "weft.program_data"

/* Clang takes any function for convergent, which pins each call to its place. This frees one. */
void allow_motion(LLVMValueRef call);

/* `constant`, with zero for each part that is undefined. */
LLVMValueRef without_gaps(struct unit *unit, LLVMValueRef constant);

/* The host's layout, but with spir64's alignment of i128, so that every structure keeps its offsets. */
LLVMTargetDataRef create_data_layout(const struct unit *unit);
