/* Watches the tokens of a program for the limits on its size and depth. */
#pragma once
#include "compiler/program/limits.h"
#include <stdbool.h>

/* Starts as zero. */
struct nesting {
    unsigned tokens;
    unsigned depth;
    bool follows_assignment, follows_brace;
    struct nesting_level {
        unsigned operators;       /* in the unfinished expressions up to this bracket */
        unsigned outer_operators; /* those of them that are outside it */
        bool is_initializer;
    } levels[MAX_BRACKET_DEPTH + 1];
};

/* Takes the next token, which is NULL unless it is punctuation. Returns the limit that it breaks, if any. */
const char *nesting_take_token(struct nesting *nesting, const char *punctuation);

/* The same for a token that only the preprocessor sees. */
const char *nesting_count_token(struct nesting *nesting);
