/* What the compiler refuses. docs/limits.md states each. */
#pragma once

enum {
    MAX_SOURCE_BYTES = 256 << 20,
    MAX_TOKENS = 16 << 20, /* after macro expansion */
    MAX_BRACKET_DEPTH = 2048,
    MAX_EXPRESSION_OPERATORS = 32768,
    MAX_PARSER_STACK_BYTES = 32 << 20, /* some ten thousand nested statements or operators */
    MAX_CALL_DEPTH = 4096,
    MAX_KERNEL_INSTRUCTIONS = 8 << 20, /* with the program's own functions inlined */
    MAX_KERNEL_ARGUMENT_BYTES = 1 << 20,
    MAX_VARIABLE_ALIGNMENT = 4096, /* in private or local memory, and beside code */
    MAX_OBJECT_SIZE_BITS = 47,     /* of a type in SPIR-V, and of a work-item's private memory */
    MAX_VECTOR_COMPONENTS = 1024,
    MAX_VALUE_SCALARS = 256, /* in an array or struct that SPIR-V passes or returns whole */
    MAX_INITIALIZED_DATA_BYTES = 1 << 30,
};
