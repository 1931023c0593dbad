/* A SPIR-V module as a list of instructions. */
#pragma once
#include "compiler/support/containers.h"
#include "compiler/support/job.h"
#include <spirv/unified1/spirv.h>

struct instruction {
    SpvOp opcode;
    uint32_t type, result;    /* 0 if it has none */
    const uint32_t *operands; /* the words after those two. A string among them ends within them */
    unsigned count;
    const struct source_line *line; /* or NULL */
};

struct parsed_module {
    struct list instructions;
    const char *complaint;         /* from the validator, about a rule that the reader may not depend on */
    struct map definitions;        /* by id_key */
    struct map decorations;        /* the same: see decorations.h */
    struct map host_accesses;      /* the same: see hints.h */
    bool is_from_clang, is_linked; /* spirv-link hides who made its inputs */
};

static inline const void *id_key(uint32_t id)
{
    return (const void *)((uintptr_t)id + 1); /* NOLINT(performance-no-int-to-ptr) */
}

/* Logs why it fails. Without `validate`, it checks only the form of each instruction. */
bool parse_spirv(struct job *job, struct blob bytes, bool validate, struct parsed_module *module);

/* As an assembler would have it, or else its name. */
const char *instruction_text(struct job *job, const struct instruction *instruction);
