/* The decorations of each id, whether they are given directly or through a group. */
#pragma once
#include "compiler/spirv/parse.h"

#define NO_MEMBER UINT32_MAX

struct decoration {
    const uint32_t *words; /* its kind, then its values */
    uint32_t group;        /* if not 0, it stands for that group's decorations, and has no words */
    uint32_t member;       /* of a struct, or NO_MEMBER */
    const struct decoration *next;
};

/* Does nothing with an instruction that decorates nothing. */
void note_decorations(struct parsed_module *module, const struct instruction *instruction);

const struct decoration *decorations_of(const struct parsed_module *module, uint32_t id);

/* The values of a decoration, or NULL. With a `value`, only one whose first value equals that counts. */
const uint32_t *search_decorations(const struct parsed_module *module, uint32_t id, uint32_t member,
                                   SpvDecoration kind, const uint32_t *value);
