#include "compiler/spirv/hints.h"
#include "util/common.h"
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <string.h>

/* Each capability brings nothing but a run of decorations, none of which changes a result. */
static const struct {
    uint32_t capability, first_decoration, last_decoration;
} hints[] = {
    {6146, 6147, 6149}, /* SPV_INTEL_global_variable_decorations */
    {6187, 6188, 6188}, /* SPV_INTEL_global_variable_host_access */
    {6441, 6442, 6443}, /* SPV_INTEL_cache_controls */
};

static bool is_hint(const uint32_t *instruction, size_t length)
{
    SpvOp opcode = *instruction & SpvOpCodeMask;
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        if (opcode == SpvOpCapability && length > 1 && instruction[1] == hints[i].capability)
            return true;
        if (opcode == SpvOpDecorate && length > 2 && instruction[2] >= hints[i].first_decoration &&
            instruction[2] <= hints[i].last_decoration)
            return true;
    }
    return opcode >= SpvOpAliasDomainDeclINTEL && opcode <= SpvOpAliasScopeListDeclINTEL;
}

size_t drop_unknown_hints(uint32_t *words, size_t count)
{
    size_t dropped = 0;
    for (size_t at = SPIRV_HEADER_WORDS, length; at < count; at += length) {
        length = words[at] >> SpvWordCountShift;
        bool is_whole = length && length <= count - at;
        if (!is_whole)
            length = count - at; /* the parser says what is wrong with the rest */
        if (is_whole && length == 4 && (words[at] & SpvOpCodeMask) == SpvOpTypeInt)
            words[at + 3] = 0;
        if (is_whole && is_hint(words + at, length))
            dropped += length;
        else
            memmove(words + at - dropped, words + at, length * sizeof *words);
    }
    return count - dropped;
}
