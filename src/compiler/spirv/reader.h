/* The state of one translation from SPIR-V, and the operands of the instruction in hand. */
#pragma once
#include "compiler/program/module.h"
#include "compiler/program/options.h"
#include "compiler/spirv/decorations.h"
#include <setjmp.h>

struct type {
    const struct instruction *definition;
    LLVMTypeRef llvm;
    LLVMTypeRef stored;         /* in memory, arrays and structs, where each boolean is a byte */
    const struct type *element; /* of a pointer, vector, array or sampled image */
    const char *handle_name;    /* "image2d_ro", "sampler" and so on, as mangled names have it after "ocl_" */
    unsigned depth;             /* of nested composites */
    bool has_volatile_part;
};

struct value {
    LLVMValueRef llvm;
    const struct type *type; /* may be NULL for a number or a vector of them */
};

/* All that is known of one id. */
struct entity {
    const char *name;
    struct type *type; /* if it is one */
    LLVMValueRef value;
    LLVMValueRef owner;      /* the function that `value` belongs to, or NULL */
    LLVMBasicBlockRef block; /* if it is a label */
    struct list parameters;  /* struct instruction, if it is a function */
    bool is_volatile;        /* if it may come from a pointer that is decorated so */
    bool is_deferred;        /* if it is a constant operation that does not fold */
};

struct reader {
    struct job *job;
    const struct compile_request *request;
    const struct options *options;
    struct parsed_module parsed;
    struct map entities;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMValueRef function;
    const struct instruction *current;
    LLVMFastMathFlags fast_math;
    unsigned deferred_depth;
    jmp_buf escape;
};

/* Logs the cause with the instruction's name, and ends the translation. */
__attribute__((format(printf, 2, 3))) _Noreturn void reject(struct reader *reader, const char *format, ...);

void require(struct reader *reader, bool types_fit);

struct entity *entity_of(struct reader *reader, uint32_t id);
const struct instruction *definition_of(struct reader *reader, uint32_t id);
const struct type *type_of(struct reader *reader, uint32_t id);

/* The values of a decoration, or NULL if `id` lacks it. */
const uint32_t *find_decoration(struct reader *reader, uint32_t id, SpvDecoration decoration);

/* The value of a decoration that has two forms, or 0. */
uint64_t stated_number(struct reader *reader, uint32_t id, SpvDecoration as_literal, SpvDecoration as_id);
bool has_parameter_attribute(struct reader *reader, uint32_t id, SpvFunctionParameterAttribute attribute);

/* From Alignment or AlignmentId, or 0. */
uint32_t stated_alignment(struct reader *reader, uint32_t id);

/* The current instruction's operands. */
uint32_t word_at(struct reader *reader, unsigned index);
struct value value_at(struct reader *reader, unsigned index);
LLVMValueRef llvm_at(struct reader *reader, unsigned index);
uint64_t constant_at(struct reader *reader, unsigned index);
struct value pointer_at(struct reader *reader, unsigned index);
struct value *values_from(struct reader *reader, unsigned first); /* to the last operand */
LLVMTypeRef result_type(struct reader *reader);

SpvOp kind_of(const struct type *type);
LLVMTypeRef sized(struct reader *reader, const struct type *type); /* rejects void, opaque and the like */
LLVMTypeRef stored_type(struct reader *reader, const struct type *type); /* the same, in memory */

/* Between a value of `type` and its form in memory. */
LLVMValueRef to_stored(struct reader *reader, LLVMValueRef value, const struct type *type);
LLVMValueRef from_stored(struct reader *reader, LLVMValueRef value, const struct type *type);

/* The number of words that a literal string takes. */
unsigned string_words(const uint32_t *string);

LLVMTypeRef integer_type(struct reader *reader, unsigned bits);
LLVMValueRef integer(struct reader *reader, unsigned bits, uint64_t value);
LLVMTypeRef shaped_like(LLVMTypeRef element, LLVMTypeRef model); /* a vector if `model` is one */
LLVMValueRef splat(struct reader *reader, LLVMValueRef scalar, LLVMTypeRef type);

/* These reject an operand that is not an integer, or not a pointer. `resize` extends with zeros. */
LLVMValueRef resize(struct reader *reader, LLVMValueRef value, unsigned bits);
LLVMValueRef in_space(struct reader *reader, LLVMValueRef pointer, enum address_space space);

/* Keeps an operation on a constant from being folded to poison, before the passes have given it a value. */
LLVMValueRef unfolded(struct reader *reader, LLVMValueRef operand);

LLVMValueRef is_nonzero(struct reader *reader, LLVMValueRef value);
LLVMValueRef spill(struct reader *reader, LLVMValueRef value); /* a private copy's address */

bool is_float(LLVMTypeRef type);

/* Gives a floating-point instruction the liberties that the options and its decorations allow. */
LLVMValueRef with_fast_math(struct reader *reader, LLVMValueRef value);
