/* Which instruction set the CPU has. Feature bits alone decide, whoever made it. */
#pragma once
#include "compiler/target.h"
#include <stdint.h>

/* The words of CPUID that matter, each 0 if the CPU lacks its leaf. */
struct x86_features {
    uint32_t basic, structured, extended; /* ECX of leaf 1, EBX of leaf 7, ECX of leaf 0x80000001 */
    uint32_t saved_state;                 /* XCR0: the registers that the operating system preserves */
};

/* The microarchitecture level of the x86-64 psABI, from 1 to 4. */
unsigned x86_level(struct x86_features features);

/* False for a CPU below x86-64-v2, which would fault on any code that Weft generates. */
bool host_is_supported(void);

/* The widest that this CPU has, or else the least that Weft can generate. */
const struct isa *host_isa(void);
