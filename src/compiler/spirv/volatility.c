/* Finds the ids that may hold a pointer into something that is decorated Volatile.
 *
 * Such a pointer is followed through instructions, calls and memory, whatever their order. A variable that is
 * only loaded and stored whole holds what is stored there. All other memory counts as one place. */
#include "compiler/spirv/translate.h"

struct finder {
    struct reader *reader;
    struct list found;           /* of struct carrier: volatile, and not yet passed on */
    struct map values, contents; /* struct carrier, by id */
    struct carrier *memory;
    uint32_t function;
};

struct carrier {
    uint32_t id; /* 0 for what memory holds */
    bool is_volatile;
    struct list feeds;
};

static struct carrier *carrier_in(struct map *carriers, uint32_t id)
{
    struct carrier *carrier = map_get(carriers, id_key(id));
    if (!carrier) {
        carrier = ARENA_NEW(carriers->arena, struct carrier, 1);
        carrier->feeds.arena = carriers->arena;
        map_put(carriers, id_key(id), carrier);
    }
    return carrier;
}

static struct carrier *value_of(struct finder *finder, uint32_t id)
{
    struct carrier *value = carrier_in(&finder->values, id);
    value->id = id;
    return value;
}

static void mark(struct finder *finder, struct carrier *carrier)
{
    if (!carrier->is_volatile)
        list_push(&finder->found, carrier);
    carrier->is_volatile = true;
}

static const struct instruction *find_definition(const struct finder *finder, uint32_t id)
{
    return map_get(&finder->reader->parsed.definitions, id_key(id));
}

static struct carrier *contents_of(struct finder *finder, uint32_t pointer)
{
    const struct instruction *definition = find_definition(finder, pointer);
    return definition && definition->opcode == SpvOpVariable ? carrier_in(&finder->contents, pointer)
                                                             : finder->memory;
}

/* A variable whose address goes elsewhere is part of all other memory. */
static void feed(struct finder *finder, uint32_t id, struct carrier *to)
{
    list_push(&value_of(finder, id)->feeds, to);
    struct carrier *contents = contents_of(finder, id);
    if (contents != finder->memory) {
        list_push(&contents->feeds, finder->memory);
        list_push(&finder->memory->feeds, contents);
    }
}

static void feed_result(struct finder *finder, unsigned count)
{
    const struct instruction *instruction = finder->reader->current;
    for (unsigned i = 0; i < count; i++)
        feed(finder, word_at(finder->reader, i), value_of(finder, instruction->result));
}

static bool enters_volatile_member(const struct finder *finder, unsigned first_index)
{
    struct reader *reader = finder->reader;
    const struct type *type = type_of(reader, definition_of(reader, word_at(reader, 0))->type)->element;
    /* A constant's indices may count bytes. */
    if (type && definition_of(reader, reader->current->result)->opcode == SpvOpSpecConstantOp)
        return type->has_volatile_part;
    for (unsigned i = first_index; type && type->has_volatile_part && i < reader->current->count; i++) {
        uint64_t member = kind_of(type) == SpvOpTypeStruct ? constant_at(reader, i) : 0;
        if (kind_of(type) == SpvOpTypeStruct && is_volatile_member(reader, type, member))
            return true;
        type = constituent_type(reader, type, member);
    }
    return false;
}

static void follow_load(struct finder *finder)
{
    struct reader *reader = finder->reader;
    struct carrier *contents = contents_of(finder, word_at(reader, 0));
    SpvOp kind = kind_of(type_of(reader, reader->current->type));
    if (contents != finder->memory || kind == SpvOpTypePointer || kind == SpvOpTypeStruct ||
        kind == SpvOpTypeArray)
        list_push(&contents->feeds, value_of(finder, reader->current->result));
}

/* A function's id stands for what it returns. */
static void follow_call(struct finder *finder)
{
    struct reader *reader = finder->reader;
    const struct list *parameters = &entity_of(reader, word_at(reader, 0))->parameters;
    feed_result(finder, 1);
    for (unsigned i = 0; i < parameters->count && i + 1 < reader->current->count; i++)
        feed(finder, word_at(reader, i + 1),
             value_of(finder, ((const struct instruction *)parameters->items[i])->result));
}

static void follow(struct finder *finder)
{
    struct reader *reader = finder->reader;
    const struct instruction *instruction = reader->current;
    switch (instruction->opcode) {
    case SpvOpFunction:
        finder->function = instruction->result;
        break;
    case SpvOpReturnValue:
        feed(finder, word_at(reader, 0), value_of(finder, finder->function));
        break;
    case SpvOpFunctionCall:
        follow_call(finder);
        break;
    case SpvOpLoad:
        follow_load(finder);
        break;
    case SpvOpVariable:
        if (instruction->count > 1)
            feed(finder, word_at(reader, 1), contents_of(finder, instruction->result));
        break;
    case SpvOpStore:
        feed(finder, word_at(reader, 1), contents_of(finder, word_at(reader, 0)));
        break;
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized:
        list_push(&contents_of(finder, word_at(reader, 1))->feeds, contents_of(finder, word_at(reader, 0)));
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        if (enters_volatile_member(finder, instruction->opcode >= SpvOpPtrAccessChain ? 2 : 1))
            mark(finder, value_of(finder, instruction->result));
        feed_result(finder, 1);
        break;
    case SpvOpCompositeExtract:
    case SpvOpGenericCastToPtrExplicit:
        feed_result(finder, 1);
        break;
    case SpvOpCompositeInsert:
        feed_result(finder, 2);
        break;
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpCompositeConstruct:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpBitcast:
    case SpvOpPtrCastToGeneric:
    case SpvOpGenericCastToPtr:
    case SpvOpPtrCastToCrossWorkgroupINTEL:
    case SpvOpCrossWorkgroupCastToPtrINTEL:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr:
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
        feed_result(finder, instruction->count);
        break;
    default:
        break;
    }
}

static bool mentions_volatility(const struct list *instructions)
{
    for (unsigned i = 0; i < instructions->count; i++) {
        const struct instruction *instruction = instructions->items[i];
        if ((instruction->opcode == SpvOpDecorate && instruction->operands[1] == SpvDecorationVolatile) ||
            (instruction->opcode == SpvOpMemberDecorate && instruction->operands[2] == SpvDecorationVolatile))
            return true;
    }
    return false;
}

void find_volatile_pointers(struct reader *reader)
{
    const struct list *instructions = &reader->parsed.instructions;
    if (!mentions_volatility(instructions))
        return;
    struct arena *arena = reader->job->arena;
    struct finder finder = {reader, .found.arena = arena, .values.arena = arena, .contents.arena = arena};
    finder.memory = carrier_in(&finder.contents, 0);
    for (unsigned i = 0; i < instructions->count; i++) {
        reader->current = instructions->items[i];
        if (reader->current->opcode == SpvOpSpecConstantOp)
            enter_constant_operation(reader);
        uint32_t result = reader->current->result;
        if (result && find_decoration(reader, result, SpvDecorationVolatile))
            mark(&finder, value_of(&finder, result));
        follow(&finder);
    }
    for (const struct carrier *carrier; (carrier = list_pop(&finder.found));) {
        if (carrier->id)
            entity_of(reader, carrier->id)->is_volatile = true;
        for (unsigned i = 0; i < carrier->feeds.count; i++)
            mark(&finder, carrier->feeds.items[i]);
    }
}
