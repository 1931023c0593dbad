#include "compiler/spirv/hints.h"
#include "compiler/program/variables.h"
#include "compiler/spirv/parse.h"
#include "compiler/support/ir.h"
#include "util/common.h"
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

/* The two extensions number the kinds of access differently. */
static void note_host_access(struct map *host_accesses, const uint32_t *instruction, size_t length)
{
    enum { DRAFT_HOST_ACCESS = 6147, FINAL_HOST_ACCESS = 6188, KINDS = 4, NAME_WORD = 4 };
    if ((*instruction & SpvOpCodeMask) != SpvOpDecorate || length <= NAME_WORD ||
        (instruction[2] != DRAFT_HOST_ACCESS && instruction[2] != FINAL_HOST_ACCESS))
        return;
    uint32_t *name = ARENA_NEW(host_accesses->arena, uint32_t, length - NAME_WORD + 1);
    memcpy(name, instruction + NAME_WORD, (length - NAME_WORD) * sizeof *name);
    struct host_access *host = ARENA_NEW(host_accesses->arena, struct host_access, 1);
    *host =
        (struct host_access){(char *)name, (instruction[3] + (instruction[2] == DRAFT_HOST_ACCESS)) % KINDS};
    map_put(host_accesses, id_key(instruction[1]), host);
}

static bool names_debug_set(const uint32_t *string, size_t length)
{
    const char *name = (const char *)string;
    return memchr(name, '\0', length * sizeof *string) &&
           (has_prefix(name, "NonSemantic.") || strstr(name, "DebugInfo") ||
            strcmp(name, "SPIRV.debug") == 0);
}

/* `sets` gathers the ids of the instruction sets that only serve debuggers. */
static bool is_for_debuggers(const uint32_t *instruction, size_t length, struct map *sets)
{
    enum { EXT_INST_WITH_FORWARD_REFS = 4433 };
    switch (*instruction & SpvOpCodeMask) {
    case SpvOpNop:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpMemberName:
    case SpvOpModuleProcessed:
        return true;
    case SpvOpExtInstImport:
        return length > 2 && names_debug_set(instruction + 2, length - 2) &&
               map_add(sets, (void *)id_key(instruction[1]));
    case SpvOpExtInst:
    case EXT_INST_WITH_FORWARD_REFS:
        return length > 3 && map_get(sets, id_key(instruction[3]));
    default:
        return false;
    }
}

/* Returns how many of the instruction's words to keep. */
static size_t tidy(uint32_t *instruction, size_t length, struct map *debug_sets)
{
    SpvOp opcode = *instruction & SpvOpCodeMask;
    if (opcode == SpvOpTypeInt && length == 4)
        instruction[3] = 0;
    if (opcode == SpvOpConstantNull && length == 4 && instruction[3] == instruction[1]) {
        *instruction -= 1 << SpvWordCountShift; /* Clang repeats the type of a null event */
        return 3;
    }
    return is_hint(instruction, length) || is_for_debuggers(instruction, length, debug_sets) ? 0 : length;
}

size_t drop_unknown_hints(struct map *host_accesses, struct line_reader *lines, uint32_t *words, size_t count)
{
    struct map debug_sets = {.arena = host_accesses->arena};
    size_t dropped = 0;
    for (size_t at = SPIRV_HEADER_WORDS, length; at < count; at += length) {
        length = words[at] >> SpvWordCountShift;
        bool is_whole = length && length <= count - at;
        if (!is_whole)
            length = count - at; /* the parser says what is wrong with the rest */
        note_host_access(host_accesses, words + at, length);
        size_t kept = is_whole ? tidy(words + at, length, &debug_sets) : length;
        lines_take(lines, words + at, length, kept);
        memmove(words + at - dropped, words + at, kept * sizeof *words);
        dropped += length - kept;
    }
    return count - dropped;
}
