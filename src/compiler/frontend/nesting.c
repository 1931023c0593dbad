/* Clang recurses over the source's structure, so what is too deep is refused before the stack ends.
 * Its parser shows its depth by the stack in use. A chain such as a + b + c is parsed in a loop and
 * recursed over only later, so its operators are counted. */
#include "compiler/frontend/nesting.h"
#include "compiler/support/job.h"
#include <ctype.h>
#include <string.h>

static bool is_word(const char *spelling)
{
    return !spelling || isalpha(*spelling) || *spelling == '_';
}

static bool follows(const struct nesting *nesting, const char *spelling)
{
    return nesting->previous && strcmp(nesting->previous, spelling) == 0;
}

/* As in `enum e {` and `int a[]{`, or in the items of such a list. In doubt, a brace holds statements. */
static bool opens_list(const struct nesting *nesting, const struct nesting_level *level)
{
    if (follows(nesting, "{") || follows(nesting, ","))
        return level->is_list;
    return !level->has_parentheses && !level->has_lambda && !follows(nesting, "else") &&
           !follows(nesting, "do") && !follows(nesting, "try") &&
           (is_word(nesting->previous) || follows(nesting, "]"));
}

static const char *take_punctuation(struct nesting *nesting, const char *spelling)
{
    char first = *spelling;
    struct nesting_level *level = &nesting->levels[nesting->depth];
    level->has_parentheses |= first == '(';
    level->has_lambda |= first == '^' || (first == '[' && nesting->previous && !follows(nesting, "]"));
    if (strcmp(spelling, "=") == 0 || first == ';' || (first == ',' && level->is_initializer))
        level->has_parentheses = level->has_lambda = false;
    if (strchr("([{", first)) {
        if (nesting->depth++ == MAX_BRACKET_DEPTH)
            return "brackets are nested past the limit";
        level->operators += first != '{';
        level[1] = (struct nesting_level){.operators = level->operators, .outer_operators = level->operators};
        if (first == '{') {
            level[1].is_initializer = follows(nesting, "=") || (level->is_initializer && !level->has_lambda);
            level[1].is_list = level[1].is_initializer || opens_list(nesting, level);
            level->has_parentheses = level->has_lambda = false;
        }
    } else if (strchr(")]}", first)) {
        nesting->depth -= nesting->depth > 0;
    } else if (first == ';' || (first == ',' && level->is_list)) {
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

const char *nesting_take_token(struct nesting *nesting, const char *spelling)
{
    const char *error = nesting_count_token(nesting);
    if (!error && !is_word(spelling))
        error = take_punctuation(nesting, spelling);
    /* No expression goes on with a word after a brace, so a statement or a declaration has ended. */
    if (!error && is_word(spelling) && follows(nesting, "}"))
        nesting->levels[nesting->depth].operators = nesting->levels[nesting->depth].outer_operators;
    nesting->previous = spelling;
    return error;
}
