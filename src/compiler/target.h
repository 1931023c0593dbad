/* What to generate code for. All that differs between instruction sets is in a row of the table in targets.c.
 * Code asks a row for an ability, and never which row it is. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { FEW_REGISTERS = 16 }; /* with no more vector registers than this, loops often spill */
enum { MAX_LANES = 64, MAX_REGISTER_BYTES = 64, WIDEST_USUAL_SUB_GROUP = 16 };

/* What an operation costs, in cycles. */
struct timing {
    double issue; /* for each vector: how long it keeps the execution units busy */
    double latency;
    double once; /* for each tile, whatever its size */
    double size; /* for each vector, in instructions */
};

/* The costs that depend on the vector units, for one register. */
struct timings {
    struct timing simple;     /* logic, a comparison, an integer sum */
    struct timing arithmetic; /* a floating-point sum, a product, a conversion */
    struct timing division, integer_division;
    double shuffle;
    double gathered_lane, far_gathered_lane; /* from local or private memory, and from global memory */
};

/* How a core runs a stretch of code. */
struct core {
    double window;       /* instructions that can wait for their operands */
    double spill_cycles; /* for each register too many, for each of its uses */
};

/* What an instruction takes after the primitive's own operands, or in place of its table. */
enum { TAKES_MASK = 1, TAKES_ROUNDING = 2, TAKES_TABLE = 4 };

/* The instruction for a primitive of builtins/target.h, on one register. */
struct lanewise_instruction {
    const char *stem;                   /* how the primitive's name goes on after __weft_lanewise_ */
    const char *for_float, *for_double; /* LLVM's intrinsics, by the type of the result */
    unsigned takes;
    unsigned mode; /* a constant operand, unless 0 */
};

/* An instruction set. The first three fields are required. Whatever else a row leaves out is off. */
struct isa {
    const char *name;           /* for WEFT_ISA, weftc --isa and the device's name; at most 15 characters */
    const char *triple;         /* LLVM's */
    unsigned register_bytes;    /* of a vector register: a power of two from 16 to MAX_REGISTER_BYTES */
    const char *cpu, *features; /* LLVM's */
    const char *also_runs; /* the name of the widest other row whose code runs wherever this one's does */
    const char *const *imports; /* what its back end calls besides RUNTIME_IMPORTS, up to a NULL */

    /* Costs. Without them, the cost model takes those of a typical core with 16 registers. */
    unsigned spare_registers; /* the vector registers that can hold values throughout a loop */
    const struct timings *timings;
    const struct core *in_loops; /* where most of what is spilled never changes, and is only loaded again */

    /* Masks. */
    bool has_mask_registers;       /* else a mask is a vector of words */
    unsigned least_masked_bytes;   /* the smallest element that a load or store can mask */
    bool has_cheap_masked_stores;  /* as fast as those without a mask */
    bool misfolds_masked_accesses; /* LLVM does: see codegen/masked_accesses.c */

    /* Memory and shuffles. */
    bool has_gather;             /* of elements of 32 or 64 bits */
    bool has_full_shuffles;      /* one instruction shuffles two whole registers, not only each 16 bytes */
    const char *permute;         /* the intrinsic that picks words from a register: (table, indices) */
    bool permutes_two_registers; /* it takes (low half of the table, indices, high half) instead */
    const char
        *streaming_fence; /* the intrinsic that orders streaming stores, which are used only with one */

    /* Arithmetic. */
    bool has_fma;
    bool has_long_arithmetic;      /* it both multiplies and converts lanes of 64-bit integers */
    bool has_saturating_narrowing; /* one instruction clamps such lanes to 32 bits */
    /* It has a mode that flushes subnormal results, by x86's rule, and still reads subnormal operands. This
     * needs has_fma, since the C library's fma is not made for that mode. */
    bool can_flush_results;

    /* Maths. Each ability promises the primitives that builtins/target.h lists under it. */
    bool has_estimates;
    bool has_fine_estimates;
    bool has_exponent_instructions;
    bool has_math_tables;
    bool has_directed_conversions;
    const struct lanewise_instruction *instructions; /* those primitives, up to one without a stem */
    struct {
        unsigned current, downward, upward, toward_zero;
    } roundings; /* the operand for TAKES_ROUNDING */

    /* How SLEEF's names for a whole register start and end. Without them, no kernel may call tgamma or
     * lgamma. The family is a deterministic one, which gives a lane the same bits whatever its neighbours
     * hold. */
    const char *sleef_family, *sleef_suffix;
};

/* The table, up to a row without a name. It is part of the driver: the compiler sees only a request's row. */
extern const struct isa isas[];

/* Case does not matter. NULL if no row has the name, or if that is NULL. */
const struct isa *isa_named(const char *name);

/* Whether code for `other`, which may be NULL, runs wherever that for `isa` does. */
bool isa_runs(const struct isa *isa, const struct isa *other);

struct target {
    const struct isa *isa;
    unsigned lanes; /* 0: the compiler chooses; 1: no vectorization; else a power of two up to MAX_LANES */
    unsigned sub_group_size; /* 0: the usual lanes; else a power of two up to MAX_LANES */
};

static inline unsigned target_usual_lanes(struct target target)
{
    if (target.lanes > 1)
        return target.lanes < WIDEST_USUAL_SUB_GROUP ? target.lanes : WIDEST_USUAL_SUB_GROUP;
    return target.isa->register_bytes / sizeof(float);
}

/* The size of a sub-group, unless the kernel requires another. Sub-groups are runs of linear ids. */
static inline unsigned target_sub_group_size(struct target target)
{
    return target.sub_group_size ? target.sub_group_size : target_usual_lanes(target);
}
