#include "compiler/spirv/decorations.h"

const struct decoration *decorations_of(const struct parsed_module *module, uint32_t id)
{
    return map_get(&module->decorations, id_key(id));
}

static void add(struct parsed_module *module, uint32_t id, struct decoration decoration)
{
    struct decoration *copy = ARENA_NEW(module->decorations.arena, struct decoration, 1);
    *copy = decoration;
    copy->next = decorations_of(module, id);
    map_put(&module->decorations, id_key(id), copy);
}

void note_decorations(struct parsed_module *module, const struct instruction *instruction)
{
    const uint32_t *operands = instruction->operands;
    switch (instruction->opcode) {
    case SpvOpDecorate:
    case SpvOpDecorateId:
        add(module, operands[0], (struct decoration){.words = operands + 1, .member = NO_MEMBER});
        break;
    case SpvOpMemberDecorate:
        add(module, operands[0], (struct decoration){.words = operands + 2, .member = operands[1]});
        break;
    case SpvOpGroupDecorate:
        for (unsigned i = 1; i < instruction->count; i++)
            add(module, operands[i], (struct decoration){.group = operands[0], .member = NO_MEMBER});
        break;
    case SpvOpGroupMemberDecorate:
        for (unsigned i = 1; i + 1 < instruction->count; i += 2)
            add(module, operands[i], (struct decoration){.group = operands[0], .member = operands[i + 1]});
        break;
    default:
        break;
    }
}

static bool matches(const struct decoration *decoration, SpvDecoration kind, const uint32_t *value)
{
    return !decoration->group && decoration->words[0] == kind && (!value || decoration->words[1] == *value);
}

const uint32_t *search_decorations(const struct parsed_module *module, uint32_t id, uint32_t member,
                                   SpvDecoration kind, const uint32_t *value)
{
    for (const struct decoration *own = decorations_of(module, id); own; own = own->next) {
        if (own->member != member)
            continue;
        if (matches(own, kind, value))
            return own->words + 1;
        for (const struct decoration *shared = decorations_of(module, own->group); shared;
             shared = shared->next)
            if (matches(shared, kind, value))
                return shared->words + 1;
    }
    return NULL;
}
