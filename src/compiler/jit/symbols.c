/* The functions that LLVM's back ends call where an instruction set lacks an operation, and SLEEF's. */
#include "compiler/jit/symbols.h"
#include "compiler/jit/sleef.h"
#include <stddef.h>
#include <string.h>

#define FLOAT_AND_DOUBLE(X, name) X(name) X(name##f)

/* clang-format off */
#define RUNTIME_SYMBOLS(X) \
    X(memcpy) X(memmove) X(memset) X(memcmp) X(bcmp) \
    X(__extendhfsf2) X(__extendhfdf2) X(__truncsfhf2) X(__truncdfhf2) \
    X(__divti3) X(__udivti3) X(__modti3) X(__umodti3) X(__powisf2) X(__powidf2) \
    FLOAT_AND_DOUBLE(X, fma) FLOAT_AND_DOUBLE(X, fmod) FLOAT_AND_DOUBLE(X, fmin) FLOAT_AND_DOUBLE(X, fmax) \
    FLOAT_AND_DOUBLE(X, ldexp) FLOAT_AND_DOUBLE(X, frexp) FLOAT_AND_DOUBLE(X, round) FLOAT_AND_DOUBLE(X, sqrt) \
    FLOAT_AND_DOUBLE(X, sin) FLOAT_AND_DOUBLE(X, cos) FLOAT_AND_DOUBLE(X, tan) FLOAT_AND_DOUBLE(X, sincos) \
    FLOAT_AND_DOUBLE(X, exp) FLOAT_AND_DOUBLE(X, exp2) FLOAT_AND_DOUBLE(X, exp10) FLOAT_AND_DOUBLE(X, pow) \
    FLOAT_AND_DOUBLE(X, log) FLOAT_AND_DOUBLE(X, log2) FLOAT_AND_DOUBLE(X, log10)
/* clang-format on */

/* Only their addresses matter here, so all are declared alike under names of our own. */
#define DECLARE(name) void runtime_##name(void) __asm__(#name);
#define ENTRY(name) {#name, runtime_##name},

#define DECLARE_SLEEF(...) SLEEF_SYMBOLS(DECLARE, __VA_ARGS__)
#define SLEEF_ENTRY(...) SLEEF_SYMBOLS(ENTRY, __VA_ARGS__)

RUNTIME_SYMBOLS(DECLARE)
SLEEF_HOST_ENTRIES(DECLARE_SLEEF)

static const struct {
    const char *name;
    void (*function)(void);
} symbols[] = {RUNTIME_SYMBOLS(ENTRY) SLEEF_HOST_ENTRIES(SLEEF_ENTRY)};

void *find_runtime_symbol(const char *name)
{
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++)
        if (strcmp(symbols[i].name, name) == 0)
            return (void *)symbols[i].function;
    return NULL;
}
