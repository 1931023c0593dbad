/* Has SPIRV-Tools parse and validate a module. */
#include "compiler/spirv/parse.h"
#include "compiler/program/limits.h"
#include "compiler/spirv/decorations.h"
#include "compiler/spirv/hints.h"
#include "compiler/spirv/spirv.h"
#include "compiler/spirv_features.h"
#include <spirv-tools/libspirv.h>
#include <string.h>

static spv_result_t take_header(void *data, spv_endianness_t order, uint32_t magic, uint32_t version,
                                uint32_t generator, uint32_t bound, uint32_t schema)
{
    enum { LINKER = 17, LLVM_BACK_END = 43 };
    (void)order, (void)magic, (void)version, (void)bound, (void)schema;
    ((struct parsed_module *)data)->is_from_clang = generator >> 16 == LLVM_BACK_END;
    ((struct parsed_module *)data)->is_linked = generator >> 16 == LINKER;
    return SPV_SUCCESS;
}

static spv_result_t take_instruction(void *data, const spv_parsed_instruction_t *parsed)
{
    struct parsed_module *module = data;
    struct arena *arena = module->instructions.arena;
    unsigned skipped = 1 + (parsed->type_id != 0) + (parsed->result_id != 0);
    unsigned count = parsed->num_words - skipped;
    uint32_t *operands = ARENA_NEW(arena, uint32_t, count + 1);
    memcpy(operands, parsed->words + skipped, count * sizeof *operands);
    struct instruction *instruction = ARENA_NEW(arena, struct instruction, 1);
    *instruction =
        (struct instruction){parsed->opcode, parsed->type_id, parsed->result_id, operands, count, NULL};
    list_push(&module->instructions, instruction);
    note_decorations(module, instruction);
    if (instruction->result && map_get(&module->definitions, id_key(instruction->result)))
        return SPV_ERROR_INVALID_ID;
    if (instruction->result)
        map_put(&module->definitions, id_key(instruction->result), instruction);
    return SPV_SUCCESS;
}

/* SPIRV-Tools reads strings in the host's order only, so a module of the other is turned round first. */
static uint32_t *copy_words(struct job *job, struct blob bytes)
{
    size_t count = bytes.size / sizeof(uint32_t);
    uint32_t *words = ARENA_NEW(job->arena, uint32_t, count + 1);
    memcpy(words, bytes.data, bytes.size);
    if (words[0] == __builtin_bswap32(SpvMagicNumber))
        for (size_t i = 0; i < count; i++)
            words[i] = __builtin_bswap32(words[i]);
    return words;
}

/* Real producers bend the rules on operands, capabilities, versions and the order of blocks, and later
 * releases of the validator have relaxed some. The validator stops at its first complaint, so the reader
 * relies on none of its checks. */
static bool is_often_broken(spv_result_t result)
{
    return result == SPV_ERROR_INVALID_ID || result == SPV_ERROR_INVALID_DATA ||
           result == SPV_ERROR_INVALID_CAPABILITY || result == SPV_ERROR_INVALID_CFG ||
           result == SPV_ERROR_WRONG_VERSION;
}

static bool is_known_version(uint32_t version)
{
#define MATCHES(minor) || version == (1 << 16 | (minor) << 8)
    return false SPIRV_MINOR_VERSIONS(MATCHES);
}

bool parse_spirv(struct job *job, struct blob bytes, bool validate, struct parsed_module *module)
{
    *module = (struct parsed_module){.instructions.arena = job->arena,
                                     .definitions.arena = job->arena,
                                     .decorations.arena = job->arena,
                                     .host_accesses.arena = job->arena};
    if (bytes.size == 0 || bytes.size % sizeof(uint32_t) || bytes.size > MAX_SOURCE_BYTES)
        return job_fail(job, "a SPIR-V module is a whole number of words, of at most %d bytes",
                        MAX_SOURCE_BYTES);
    uint32_t *words = copy_words(job, bytes);
    if (bytes.size > sizeof *words && words[0] == SpvMagicNumber && !is_known_version(words[1]))
        return job_fail(job, "the device does not support SPIR-V %u.%u", words[1] >> 16,
                        words[1] >> 8 & UINT8_MAX);
    struct line_reader lines = {.strings.arena = job->arena, .lines.arena = job->arena};
    size_t count = drop_unknown_hints(&module->host_accesses, &lines, words, bytes.size / sizeof *words);

    /* The OpenCL environments reject capabilities that extensions have since allowed. */
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_diagnostic diagnostic = NULL;
    spv_result_t result =
        spvBinaryParse(context, module, words, count, take_header, take_instruction, &diagnostic);
    for (unsigned i = 0; i < module->instructions.count && i < lines.lines.count; i++)
        ((struct instruction *)module->instructions.items[i])->line = lines.lines.items[i];
    bool is_readable = result == SPV_SUCCESS;
    if (is_readable && validate) {
        result = spvValidateBinary(context, words, count, &diagnostic);
        is_readable = result == SPV_SUCCESS || is_often_broken(result);
    }
    if (result != SPV_SUCCESS)
        module->complaint =
            job_format(job, "invalid SPIR-V: %s", diagnostic ? diagnostic->error : "an id is defined twice");
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return is_readable || job_fail(job, "%s", module->complaint);
}

/* The disassembler is given a module of this one instruction. It cannot show one whose form depends on
 * another. */
const char *instruction_text(struct job *job, const struct instruction *instruction)
{
    enum { MAX_SHOWN_OPERANDS = 24 };
    const char *shown = job_format(job, "%s%.0u%sOp%s", instruction->result ? "%" : "", instruction->result,
                                   instruction->result ? " = " : "", spvOpcodeString(instruction->opcode));
    if (instruction->count > MAX_SHOWN_OPERANDS)
        return shown;
    uint32_t words[SPIRV_HEADER_WORDS + 3 + MAX_SHOWN_OPERANDS] = {SpvMagicNumber, SpvVersion, 0, UINT32_MAX};
    uint32_t *start = words + SPIRV_HEADER_WORDS, *end = start + 1;
    if (instruction->type)
        *end++ = instruction->type;
    if (instruction->result)
        *end++ = instruction->result;
    end = mempcpy(end, instruction->operands, instruction->count * sizeof *end);
    *start = (uint32_t)(end - start) << SpvWordCountShift | instruction->opcode;
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    if (spvBinaryToText(context, words, end - words, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER, &text, NULL) ==
        SPV_SUCCESS)
        shown = job_format(job, "%.*s", (int)text->length - 1, text->str);
    spvTextDestroy(text);
    spvContextDestroy(context);
    return shown;
}

struct listing {
    struct blob spirv, *constants;
};

/* 0 if it is no scalar. */
static uint32_t constant_size(const struct parsed_module *module, const struct instruction *constant)
{
    const struct instruction *type = map_get(&module->definitions, id_key(constant->type));
    if (type && (type->opcode == SpvOpTypeInt || type->opcode == SpvOpTypeFloat))
        return type->operands[0] / 8;
    return type && type->opcode == SpvOpTypeBool;
}

static enum build_status list_constants(struct job *job, void *data)
{
    const struct listing *listing = data;
    struct parsed_module module;
    if (!parse_spirv(job, listing->spirv, false, &module))
        return BUILD_BAD_INPUT;
    struct specialization_constant *found =
        ARENA_NEW(job->arena, struct specialization_constant, module.instructions.count);
    size_t count = 0;
    for (unsigned i = 0; i < module.instructions.count; i++) {
        const struct instruction *instruction = module.instructions.items[i];
        const uint32_t *id =
            search_decorations(&module, instruction->result, NO_MEMBER, SpvDecorationSpecId, NULL);
        if (id && instruction->type)
            found[count++] = (struct specialization_constant){*id, constant_size(&module, instruction), 0};
    }
    *listing->constants = job_copy_blob(found, count * sizeof *found);
    return BUILD_OK;
}

enum build_status list_spirv_constants(struct blob spirv, struct blob *constants, char **log)
{
    *constants = (struct blob){0};
    return job_run(list_constants, &(struct listing){spirv, constants}, log);
}
