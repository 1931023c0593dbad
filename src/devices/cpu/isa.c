/* Reads CPUID itself: __builtin_cpu_supports finds no feature on CPUs of other makers than Intel and AMD. */
#include "devices/cpu/isa.h"

#ifdef __x86_64__
#include "util/common.h"
#include <cpuid.h>
#include <stdatomic.h>

enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe0 };

/* What x86-64-v2, v3 and v4 each add. */
static const struct x86_features levels[] = {
    {.basic = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B,
     .extended = bit_LAHF_LM},
    {.basic = bit_AVX | bit_F16C | bit_FMA | bit_MOVBE | bit_OSXSAVE,
     .structured = bit_AVX2 | bit_BMI | bit_BMI2,
     .extended = bit_LZCNT,
     .saved_state = SAVES_YMM},
    {.structured = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL,
     .saved_state = SAVES_ZMM},
};

unsigned x86_level(struct x86_features features)
{
    unsigned level = 1;
    for (const struct x86_features *needed = levels; needed < levels + COUNT_OF(levels); needed++, level++)
        if ((needed->basic & ~features.basic) || (needed->structured & ~features.structured) ||
            (needed->extended & ~features.extended) || (needed->saved_state & ~features.saved_state))
            break;
    return level;
}

/* In a virtual machine each CPUID traps, so it is asked once. */
static unsigned host_level(void)
{
    static atomic_uint level;
    if (level)
        return level;
    struct x86_features features = {0};
    unsigned unused;
    __get_cpuid(1, &unused, &unused, &features.basic, &unused);
    __get_cpuid_count(7, 0, &unused, &features.structured, &unused, &unused);
    __get_cpuid(0x80000001, &unused, &unused, &features.extended, &unused);
    if (features.basic & bit_OSXSAVE)
        __asm__ volatile("xgetbv" : "=a"(features.saved_state), "=d"(unused) : "c"(0));
    return level = x86_level(features);
}

bool host_is_supported(void)
{
    return host_level() >= 2;
}

const struct isa *host_isa(void)
{
    return isa_named(host_level() == 4 ? "avx512" : host_level() == 3 ? "avx2" : "sse4.2");
}

#else

bool host_is_supported(void)
{
    return true;
}

const struct isa *host_isa(void)
{
    return isa_named("neon");
}

#endif
