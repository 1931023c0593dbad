/* The source lines that OpLine gives, which are read before the hints are dropped. */
#pragma once
#include "compiler/support/containers.h"
#include "compiler/support/ir.h"

struct source_line {
    const char *file;
    uint32_t line, column;
};

struct line_reader {
    struct map strings;                /* by id_key */
    const struct source_line *current; /* or NULL */
    struct list lines;                 /* for each instruction that is kept: its line, or NULL */
};

/* For each instruction in turn. */
void lines_take(struct line_reader *reader, const uint32_t *instruction, size_t length, bool is_kept);

/* Gives MARK_LINE to the instructions of a block that follow `last`, or to all if that is NULL. */
void lines_mark(const struct source_line *line, LLVMBasicBlockRef block, LLVMValueRef last);
