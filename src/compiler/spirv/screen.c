/* Refuses the capabilities, decorations and execution modes that spirv_features.h does not list, so that none
 * is dropped in silence. */
#include "compiler/spirv/translate.h"
#include "compiler/spirv_features.h"

#define CAPABILITY(name) case SpvCapability##name:
#define DECORATION(name) case SpvDecoration##name:
#define MODE(name) case SpvExecutionMode##name:

/* clang-format off */
void screen_capability(struct reader *reader)
{
    switch (word_at(reader, 0)) {
    SPIRV_CAPABILITIES(CAPABILITY)
    SPIRV_TOLERATED_CAPABILITIES(CAPABILITY)
        return;
    default:
        reject(reader, "the device does not have this capability");
    }
}

void screen_execution_mode(struct reader *reader)
{
    switch (word_at(reader, 1)) {
    SPIRV_EXECUTION_MODES(MODE)
    SPIRV_IGNORED_EXECUTION_MODES(MODE)
        return;
    default:
        reject(reader, "this execution mode is not supported");
    }
}

static void screen_kind(struct reader *reader, SpvDecoration kind, bool is_for_member)
{
    switch (kind) {
    SPIRV_IGNORED_DECORATIONS(DECORATION)
        return;
    SPIRV_DECORATIONS(DECORATION)
        if (is_for_member && kind != SpvDecorationVolatile)
            reject(reader, "this decoration is not supported on a member");
        return;
    default:
        reject(reader, "this decoration is not supported");
    }
}
/* clang-format on */

bool screen_decoration(struct reader *reader)
{
    switch (reader->current->opcode) {
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
        screen_kind(reader, word_at(reader, 1), false);
        return true;
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
        screen_kind(reader, word_at(reader, 2), true);
        return true;
    case SpvOpGroupMemberDecorate:
        for (const struct decoration *next = decorations_of(&reader->parsed, word_at(reader, 0)); next;
             next = next->next)
            if (!next->group)
                screen_kind(reader, *next->words, true);
        return true;
    default:
        return reader->current->opcode == SpvOpGroupDecorate ||
               reader->current->opcode == SpvOpDecorationGroup;
    }
}

void screen_result(struct reader *reader)
{
    uint32_t id = reader->current->result;
    SpvOp opcode = reader->current->opcode;
    if (!decorations_of(&reader->parsed, id))
        return;
    bool converts = (opcode >= SpvOpConvertFToU && opcode <= SpvOpFConvert) ||
                    opcode == SpvOpSatConvertSToU || opcode == SpvOpSatConvertUToS;
    const uint32_t *rounding = find_decoration(reader, id, SpvDecorationFPRoundingMode);
    if (!converts && rounding && *rounding != SpvFPRoundingModeRTE)
        reject(reader, "FPRoundingMode is supported only on conversions");
    if (!converts && find_decoration(reader, id, SpvDecorationSaturatedConversion))
        reject(reader, "SaturatedConversion is supported only on conversions");
    if (find_decoration(reader, id, SpvDecorationBuiltIn) && (opcode != SpvOpVariable || reader->function))
        reject(reader, "BuiltIn is supported only on variables at program scope");
}
