/* Clang recurses over the source's structure, so what is too deep is refused before the stack ends.
 * Its parser shows its depth by the stack in use. A chain such as a + b + c is parsed in a loop and
 * recursed over only later, so its operators are counted. */
#include "compiler/frontend/nesting.h"
#include "compiler/support/job.h"
#include <string.h>

static const char *take_punctuation(struct nesting *nesting, char first)
{
    struct nesting_level *level = &nesting->levels[nesting->depth];
    if (strchr("([{", first)) {
        if (nesting->depth++ == MAX_BRACKET_DEPTH)
            return "brackets are nested past the limit";
        level->operators += first != '{';
        level[1] =
            (struct nesting_level){level->operators, level->operators,
                                   first == '{' && (nesting->follows_assignment || level->is_initializer)};
    } else if (strchr(")]}", first)) {
        nesting->depth -= nesting->depth > 0;
    } else if (first == ';' || (first == ',' && level->is_initializer)) {
        level->operators = level->outer_operators;
    } else {
        level->operators++;
    }
    return level->operators > MAX_EXPRESSION_OPERATORS ? "an expression has more operators than the limit"
                                                       : NULL;
}

const char *nesting_count_token(struct nesting *nesting)
{
    if (++nesting->tokens > MAX_TOKENS)
        return "the program has more tokens than the limit";
    return job_stack_in_use() > MAX_PARSER_STACK_BYTES
               ? "statements, expressions or macros are nested past the limit"
               : NULL;
}

const char *nesting_take_token(struct nesting *nesting, const char *punctuation)
{
    const char *error = nesting_count_token(nesting);
    if (!error && punctuation)
        error = take_punctuation(nesting, *punctuation);
    /* No expression goes on with a word after a brace, so a statement or a declaration has ended. */
    if (!error && !punctuation && nesting->follows_brace)
        nesting->levels[nesting->depth].operators = nesting->levels[nesting->depth].outer_operators;
    nesting->follows_brace = punctuation && *punctuation == '}';
    nesting->follows_assignment = punctuation && strcmp(punctuation, "=") == 0;
    return error;
}
