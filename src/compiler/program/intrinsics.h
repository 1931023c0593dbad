/* The intrinsics of LLVM that a program may call, and the C library's functions behind Clang's builtins. */
#pragma once
#include <llvm-c/Core.h>

/* What lower/clang_builtins.c makes of a call. */
enum intrinsic_form {
    INTRINSIC_KEPT,         /* every back end gives it one meaning */
    INTRINSIC_KEPT_REAL,    /* the same, for half, float and double only */
    INTRINSIC_MULTIPLY_ADD, /* kept where it can be fused */
    INTRINSIC_TOTAL,        /* kept, but its last operand no longer allows poison */
    INTRINSIC_NOTHING,      /* gives zero, or nothing */
    INTRINSIC_IDENTITY,     /* gives its first operand */
    INTRINSIC_UNKNOWN_SIZE,
    INTRINSIC_TRAP,
    /* The rest call `builtin`, of the OpenCL C library. */
    INTRINSIC_BUILTIN,    /* on each element */
    INTRINSIC_TO_INTEGER, /* and convert its result */
    INTRINSIC_FOLD,       /* over a vector's elements */
    INTRINSIC_PAIR,       /* and `second`, for the two members of the result */
    INTRINSIC_STORING,    /* which stores the result's second member through a pointer */
};

struct intrinsic {
    const char *name;
    enum intrinsic_form form;
    const char *builtin, *second;
};

/* NULL unless `function` is the declaration of one, with types that it supports. */
const struct intrinsic *find_intrinsic(LLVMValueRef function);

/* The letters of half, float or double in a mangled name, or NULL for another type. */
const char *mangled_real(LLVMTypeRef type);
