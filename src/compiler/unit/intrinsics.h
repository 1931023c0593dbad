/* Weft's own intrinsics: functions without a body, which the library calls or a pass writes, and which a
 * later pass resolves. A name that ends in `_` or `.` is how a family's names start. */
#pragma once
#include "compiler/support/ir.h"

/* clang-format off */
#define INTRINSIC_PREFIX        "__weft_"

/* Resolved while lowering. */
#define CALL_CAST               "__weft_cast"               /* between a handle and a pointer */
#define CALL_SERVICE            "__weft_service_"           /* a member of abi/services.h */
#define CALL_TARGET_HAS         "__weft_target_has_"        /* builtins/target.h */

/* Resolved by `check-races`. Their operand is a barrier's fence flags. */
#define CALL_CHECK_FENCE        "__weft_check_fence"
#define CALL_CHECK_MEETING      "__weft_check_meeting"      /* of a sub-group */
#define CALL_CHECK_ARGUMENTS    "__weft_check_arguments"    /* of an async copy, as a digest, before its barrier */
#define CALL_CHECK_COPY         "__weft_check_copy"         /* i64, of the event that is passed: the copy's own */

/* Resolved by `check-finish`. */
#define CALL_CHECK_OBJECT       "__weft_check_object."      /* its first operand, a variable: see check/objects.c */
#define CALL_CHECK_SITE         "__weft_check_site"         /* i32: the number of the call's own site */
#define CALL_CHECK_SITES        "__weft_check_sites"        /* ptr: the table */

/* Resolved by the check for unset values: see check/unset.h. The names of two end in their operand's type. */
#define CALL_CHECK_UNSET        "__weft_check_unset"        /* i8, of a variable's record: 0, but unset */
#define CALL_CHECK_CAUSE_OF     "__weft_check_cause_of."
#define CALL_CHECK_WITH_CAUSE   "__weft_check_with_cause."  /* its first operand, with the second as its cause */
#define CALL_CHECK_PASSED       "__weft_check_passed"       /* of a cause and a problem: a finding unless the cause is 0 */

/* Resolved by `specialize` and `place`. Each id is an i64 of a dimension. In between, one that is known to fit
 * has 32 bits and a range, and its name ends in ".narrow". */
#define CALL_GLOBAL_ID          "__weft_global_id"
#define CALL_LOCAL_ID           "__weft_local_id"
#define CALL_GROUP_ID           "__weft_group_id"
#define CALL_LOCAL_SIZE         "__weft_local_size"
#define CALL_SUB_GROUP_SIZE     "__weft_max_sub_group_size"

/* How work-items synchronize: see analysis/synchronization.c. */
#define CALL_BARRIER            "__weft_barrier"            /* ends a region */
#define CALL_PIN                "__weft_pin"                /* holds a block in its loop */
#define CALL_PINNED_CONDITION   "__weft_pinned_condition"   /* its operand, where LLVM cannot see that */
#define CALL_GIVE_TURN          "__weft_give_turn"          /* stays one call for the tile: groups/turns.c */
#define CALL_GIVE_TURN_MIDWAY   "__weft_give_turn_midway"   /* before the end of a trip */

/* Resolved by the vectorizer. Scalar code tells work-items apart through the first two alone. */
#define CALL_POSITION           "__weft_position"           /* i32, of a dimension; of a tile, its first item's */
#define CALL_ITEM               "__weft_item"               /* i32: the item's number in the tile */
#define CALL_ITEM_COUNT         "__weft_item_count"         /* i32 */
#define CALL_COMMIT             "__weft_commit"             /* ends what is assumed: analysis/assumptions.h */
#define CALL_ALL_INSIDE         "__weft_all_inside"         /* i1, of an offset, a limit and low bits: check/bounds.c */
#define CALL_TRANSPOSE          "__weft_transpose."         /* from a row's elements to an array: optimize/packs.c */
#define CALL_ROWS               "__weft_transpose.rows."
#define CALL_COLUMNS            "__weft_transpose.columns."
#define CALL_CROSS_LANE         "__weft_vector_"            /* among the lanes of one vector, for sub-groups */
#define CALL_BALLOT             "__weft_vector_ballot"
#define CALL_SHUFFLE            "__weft_vector_shuffle"
#define CALL_REDUCE             "__weft_vector_reduce"
#define CALL_SCAN               "__weft_vector_scan"
#define CALL_VECTOR_BARRIER     "__weft_vector_barrier"
#define CALL_IN_STEP            "__weft_vector_barrier.in_step" /* one that groups/lockstep.c has added */

/* Stand-ins for the variables of the entry function: see groups/frame.h. Their operand, if any, is an i32. */
#define CALL_LAUNCH             "__weft_launch"             /* ptr: the launch record */
#define CALL_WORKER             "__weft_worker"             /* ptr: the thread's struct worker */
#define CALL_BUFFER             "__weft_buffer."            /* ptr, of an argument; the name ends in its space */
#define CALL_LOCAL_MEMORY       "__weft_local_memory"       /* ptr: a `local` variable or argument */
#define CALL_GROUP_SCRATCH      "__weft_group_scratch"      /* ptr: what collectives share */
#define CALL_EXTENT             "__weft_extent"             /* i32, of a dimension: the size of the box */
#define CALL_FIRST_GROUP        "__weft_first_group"        /* i64, of a dimension: the box's first group */
#define CALL_STORAGE            "__weft_storage"            /* ptr, of an index: where a struct storage lies */
#define CALL_SHARED             "__weft_shared."            /* a shared storage's value; the name ends in its index */

/* Resolved by `lower-lanewise`, at any width: see builtins/target.h. */
#define CALL_LANEWISE           "__weft_lanewise_"
#define CALL_SLEEF              "__weft_lanewise_sleef_"

/* Resolved by `lower-flushes`: its operand, or zero if that is subnormal. LLVM would take its own `canonicalize`
 * out of comparisons. */
#define CALL_FLUSH              "__weft_lanewise_flush_"

/* For stepping through a kernel: see debug/passes.h. */
#define CALL_DIRECTORY          "__weft_directory"          /* ptr: the work-item's */
#define CALL_LINE               "__weft_line"               /* of a directory and an i32 line */

/* Metadata by which a pass tells a later one of an instruction. */
#define MARK_CLEARING           "weft.clearing"             /* a fill that stands for a variable's being unset */
#define MARK_START              "weft.start"                /* in a checked kernel, any write that does so */
#define MARK_DECISION           "weft.decision"             /* a branch that the program has written */
#define MARK_RESULT             "weft.result"               /* a write that is not a piece of a struct's copy */
#define MARK_GROUP_COPY         "weft.group_copy"           /* an access that an async copy makes */
#define MARK_RETRY              "weft.retry"                /* the compare-exchange of a retry loop */
#define MARK_DEFERRED           "weft.deferred"             /* an atomic whose update may land later */
#define MARK_INTERLEAVED        "weft.interleaved"          /* an access to a private array with a place for every lane */
/* clang-format on */

/* All but the lanewise ones mean something only where the pipeline can see whose code it is. */
static inline bool is_stand_in(LLVMValueRef instruction)
{
    return ir_calls_prefix(instruction, INTRINSIC_PREFIX) && !ir_calls_prefix(instruction, CALL_LANEWISE);
}

static inline bool is_group_relative(LLVMValueRef instruction)
{
    return ir_calls_prefix(instruction, CALL_LOCAL_ID) || ir_calls_prefix(instruction, CALL_GROUP_ID);
}

static inline bool is_cross_lane(LLVMValueRef instruction)
{
    return ir_calls_prefix(instruction, CALL_CROSS_LANE);
}
