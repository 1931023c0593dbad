/* The table of instruction sets. target.h describes its fields. */
#include "abi/imports.h"
#include "compiler/target.h"
#include <strings.h>

static const char *const x86_imports[] = {X86_IMPORTS(IMPORT_NAME) NULL};
static const char *const aarch64_imports[] = {AARCH64_IMPORTS(IMPORT_NAME) NULL};

/* Modes of AVX-512 instructions. */
enum { NO_MODE, ONE_UP_OR_NAN = 0xC, THREE_QUARTERS_UP_OR_NAN = 0xF, SMALLER_MAGNITUDE = 2 };

#define AVX512(stem) "llvm.x86.avx512." stem ".ps.512", "llvm.x86.avx512." stem ".pd.512"
#define SITOFP "llvm.x86.avx512.sitofp.round."
#define UITOFP "llvm.x86.avx512.uitofp.round."

static const struct lanewise_instruction avx512_instructions[] = {
    {"scalef_", AVX512("mask.scalef"), TAKES_MASK | TAKES_ROUNDING, NO_MODE},
    {"getexp_", AVX512("mask.getexp"), TAKES_MASK | TAKES_ROUNDING, NO_MODE},
    {"getmant_", AVX512("mask.getmant"), TAKES_MASK | TAKES_ROUNDING, THREE_QUARTERS_UP_OR_NAN},
    {"significand_", AVX512("mask.getmant"), TAKES_MASK | TAKES_ROUNDING, ONE_UP_OR_NAN},
    {"range_", AVX512("mask.range"), TAKES_MASK | TAKES_ROUNDING, SMALLER_MAGNITUDE},
    {"lookup_", AVX512("vpermi2var"), TAKES_TABLE, NO_MODE},
    {"rcp_", AVX512("rcp14"), TAKES_MASK, NO_MODE},
    {"rsqrt_", AVX512("rsqrt14"), TAKES_MASK, NO_MODE},
    {"from_int_", SITOFP "v16f32.v16i32", NULL, TAKES_ROUNDING, NO_MODE},
    {"from_uint_", UITOFP "v16f32.v16i32", NULL, TAKES_ROUNDING, NO_MODE},
    {"from_long_", SITOFP "v8f32.v8i64", SITOFP "v8f64.v8i64", TAKES_ROUNDING, NO_MODE},
    {"from_ulong_", UITOFP "v8f32.v8i64", UITOFP "v8f64.v8i64", TAKES_ROUNDING, NO_MODE},
    {"from_double_", "llvm.x86.avx512.mask.cvtpd2ps.512", NULL, TAKES_MASK | TAKES_ROUNDING, NO_MODE},
    {0},
};

static const struct lanewise_instruction avx2_instructions[] = {
    {.stem = "rsqrt_", .for_float = "llvm.x86.avx.rsqrt.ps.256"},
    {0},
};

static const struct lanewise_instruction sse_instructions[] = {
    {.stem = "rsqrt_", .for_float = "llvm.x86.sse.rsqrt.ps"},
    {0},
};

/* The CPUs of x86-64 are the psABI's feature levels, which are tuned for no one model. */
const struct isa isas[] = {
    {
        .name = "sse4.2",
        .triple = "x86_64-unknown-linux-gnu",
        .register_bytes = 16,
        .cpu = "x86-64-v2",
        .imports = x86_imports,
        .spare_registers = 14,
        .streaming_fence = "llvm.x86.sse.sfence",
        .has_estimates = true,
        .instructions = sse_instructions,
        .sleef_family = "cinz",
        .sleef_suffix = "sse4",
    },
    {
        .name = "avx2",
        .triple = "x86_64-unknown-linux-gnu",
        .register_bytes = 32,
        .cpu = "x86-64-v3",
        .features = "+fast-gather",
        .also_runs = "sse4.2",
        .imports = x86_imports,
        .spare_registers = 14,
        .in_loops = &(const struct core){.window = 56, .spill_cycles = 0.3},
        .least_masked_bytes = 4,
        .has_gather = true,
        .permute = "llvm.x86.avx2.permd",
        .streaming_fence = "llvm.x86.sse.sfence",
        .has_fma = true,
        .can_flush_results = true,
        .has_estimates = true,
        .instructions = avx2_instructions,
        .sleef_family = "finz",
        .sleef_suffix = "avx2",
    },
    {
        .name = "avx512",
        .triple = "x86_64-unknown-linux-gnu",
        .register_bytes = 64,
        .cpu = "x86-64-v4",
        .features = "-prefer-256-bit",
        .also_runs = "avx2",
        .imports = x86_imports,
        .spare_registers = 29,
        .has_mask_registers = true,
        .least_masked_bytes = 1,
        .has_cheap_masked_stores = true,
        .misfolds_masked_accesses = true,
        .has_gather = true,
        .has_full_shuffles = true,
        .permute = "llvm.x86.avx512.vpermi2var.d.512",
        .permutes_two_registers = true,
        .streaming_fence = "llvm.x86.sse.sfence",
        .has_fma = true,
        .has_long_arithmetic = true,
        .can_flush_results = true,
        .has_saturating_narrowing = true,
        .has_estimates = true,
        .has_fine_estimates = true,
        .has_exponent_instructions = true,
        .has_math_tables = true,
        .has_directed_conversions = true,
        .instructions = avx512_instructions,
        .roundings = {.current = 4, .downward = 9, .upward = 10, .toward_zero = 11},
        .sleef_family = "finz",
        .sleef_suffix = "avx512f",
    },
    {
        .name = "neon",
        .triple = "aarch64-unknown-linux-gnu",
        .register_bytes = 16,
        .cpu = "generic",
        .features = "+neon",
        .imports = aarch64_imports,
        .spare_registers = 29,
        .has_fma = true,
        .has_saturating_narrowing = true,
        .sleef_family = "finz",
        .sleef_suffix = "advsimd",
    },
    {0},
};

const struct isa *isa_named(const char *name)
{
    for (const struct isa *isa = isas; name && isa->name; isa++)
        if (strcasecmp(name, isa->name) == 0)
            return isa;
    return NULL;
}

bool isa_runs(const struct isa *isa, const struct isa *other)
{
    while (isa && isa != other)
        isa = isa_named(isa->also_runs);
    return isa;
}
