/* Walks a module's sections in order, and hands each instruction to its translator. */
#include "compiler/spirv/spirv.h"
#include "compiler/spirv/translate.h"
#include <llvm-c/Analysis.h>

/* Those of Clang's spir64, so that modules from source and from SPIR-V link. */
static const char triple[] = "spir64-unknown-unknown";
static const char data_layout[] =
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";

struct sections {
    struct list entry_points, execution_modes;
};

LLVMValueRef translate_instruction(struct reader *reader)
{
    static LLVMValueRef (*const translators[])(struct reader *) = {
        translate_memory,  translate_arithmetic, translate_conversion, translate_composite,
        translate_control, translate_constant,   translate_extended,   translate_atomic,
        translate_group,   translate_image,      translate_pipe,       translate_enqueue,
    };
    for (size_t i = 0; i < COUNT_OF(translators); i++) {
        LLVMValueRef value = translators[i](reader);
        if (!value)
            continue;
        if (reader->current->type && LLVMTypeOf(value) != result_type(reader))
            reject(reader, "the result type does not fit the operands");
        return value;
    }
    reject(reader, "this instruction is not supported");
}

static void apply_decoration_group(struct reader *reader)
{
    const struct list group = entity_of(reader, word_at(reader, 0))->decorations;
    for (unsigned i = 1; i < reader->current->count; i++)
        for (unsigned k = 0; k < group.count; k++) {
            struct list *decorations = &entity_of(reader, word_at(reader, i))->decorations;
            if (!list_contains(decorations, group.items[k]))
                list_push(decorations, group.items[k]);
        }
}

static void note_execution_mode(struct reader *reader, struct sections *sections)
{
    list_push(&sections->execution_modes, (void *)reader->current);
    if (word_at(reader, 1) == SpvExecutionModeContractionOff)
        reader->fast_math &= ~LLVMFastMathAllowContract;
}

/* False for a type, constant or variable. */
static bool read_annotation(struct reader *reader, struct sections *sections)
{
    const struct instruction *instruction = reader->current;
    switch (instruction->opcode) {
    case SpvOpMemoryModel:
        if (word_at(reader, 0) != SpvAddressingModelPhysical64 || word_at(reader, 1) != SpvMemoryModelOpenCL)
            reject(reader, "the device needs Physical64 addressing and the OpenCL memory model");
        return true;
    case SpvOpEntryPoint:
        list_push(&sections->entry_points, (void *)instruction);
        return true;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        note_execution_mode(reader, sections);
        return true;
    case SpvOpName:
        entity_of(reader, word_at(reader, 0))->name = (const char *)(instruction->operands + 1);
        return true;
    case SpvOpDecorate:
    case SpvOpDecorateId:
        list_push(&entity_of(reader, word_at(reader, 0))->decorations, (void *)instruction);
        return true;
    case SpvOpGroupDecorate:
        apply_decoration_group(reader);
        return true;
    default:
        return !instruction->result
                   ? instruction->opcode != SpvOpTypeForwardPointer
                   : instruction->opcode == SpvOpString || instruction->opcode == SpvOpExtInstImport ||
                         instruction->opcode == SpvOpDecorationGroup || instruction->opcode == SpvOpExtInst;
    }
}

static void read_declaration(struct reader *reader)
{
    if (reader->current->opcode == SpvOpVariable) {
        declare_variable(reader);
    } else if (!declare_type(reader)) {
        LLVMValueRef value = translate_constant(reader);
        if (!value || !LLVMIsAConstant(value) || LLVMTypeOf(value) != result_type(reader))
            reject(reader, "this is not supported as a constant");
        entity_of(reader, reader->current->result)->value = value;
    }
}

/* The builder folds the operations of OpSpecConstantOp, and needs a place to stand while it does. */
static void read_declarations(struct reader *reader, struct sections *sections)
{
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(reader->context), NULL, 0, false);
    LLVMValueRef scratch = LLVMAddFunction(reader->module, "", type);
    LLVMPositionBuilderAtEnd(reader->builder, LLVMAppendBasicBlockInContext(reader->context, scratch, ""));
    for (unsigned i = 0; i < reader->parsed.instructions.count; i++) {
        reader->current = reader->parsed.instructions.items[i];
        if (reader->current->opcode == SpvOpFunction)
            break;
        if (!read_annotation(reader, sections))
            read_declaration(reader);
    }
    LLVMClearInsertionPosition(reader->builder);
    LLVMDeleteFunction(scratch);
}

static void visit_functions(struct reader *reader, void (*visit)(struct reader *, unsigned))
{
    for (unsigned i = 0; i < reader->parsed.instructions.count; i++) {
        reader->current = reader->parsed.instructions.items[i];
        if (reader->current->opcode == SpvOpFunction)
            visit(reader, i);
    }
}

static bool read_module(struct reader *reader)
{
    if (setjmp(reader->escape))
        return false;
    struct sections sections = {{.arena = reader->job->arena}, {.arena = reader->job->arena}};
    read_declarations(reader, &sections);
    visit_functions(reader, declare_function);
    visit_functions(reader, define_function);
    for (unsigned i = 0; i < sections.entry_points.count; i++) {
        reader->current = sections.entry_points.items[i];
        define_kernel(reader, &sections.execution_modes);
    }
    return true;
}

LLVMModuleRef read_spirv(struct job *job, const struct compile_request *request,
                         const struct options *options)
{
    struct reader reader = {
        .job = job,
        .request = request,
        .options = options,
        .entities.arena = job->arena,
        .context = job->context,
        .fast_math = options->relaxes_math ? LLVMFastMathAll : LLVMFastMathAllowContract,
    };
    if (!parse_spirv(job, (struct blob){(void *)request->source.text, request->source.size}, true,
                     &reader.parsed))
        return NULL;
    reader.module = LLVMModuleCreateWithNameInContext("program", job->context);
    LLVMSetTarget(reader.module, triple);
    LLVMSetDataLayout(reader.module, data_layout);
    reader.builder = LLVMCreateBuilderInContext(job->context);
    bool succeeded = read_module(&reader);
    LLVMDisposeBuilder(reader.builder);
    if (succeeded &&
        !(reader.parsed.complaint && LLVMVerifyModule(reader.module, LLVMReturnStatusAction, NULL)))
        return reader.module;
    if (reader.parsed.complaint)
        job_fail(job, "%s", reader.parsed.complaint);
    return NULL;
}
