/* Watches the tokens of a program for the limits on its size and depth. */
#pragma once
#include "compiler/program/limits.h"
#include <stdbool.h>

/* Starts as zero. */
struct nesting {
    unsigned tokens;
    unsigned depth;
    const char *previous; /* the last token's spelling */
    struct nesting_level {
        unsigned operators;       /* in the unfinished expressions up to this bracket */
        unsigned outer_operators; /* those of them that are outside it */
        bool is_initializer;
        bool is_list;                     /* its commas are no operators */
        bool has_parentheses, has_lambda; /* in the unfinished statement or item, so a body may follow */
    } levels[MAX_BRACKET_DEPTH + 1];
};

/* Takes the next token, NULL unless it is a keyword or punctuator. Returns the limit that it breaks, if any.
 */
const char *nesting_take_token(struct nesting *nesting, const char *spelling);

/* The same for a token that only the preprocessor sees. */
const char *nesting_count_token(struct nesting *nesting);
