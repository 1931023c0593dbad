/* Walks a module's sections in order, and hands each instruction to its translator. */
#include "compiler/bridge/module.h"
#include "compiler/spirv/spirv.h"
#include "compiler/spirv/translate.h"

/* Those of Clang's spir64, so that modules from source and from SPIR-V link. */
static const char triple[] = "spir64-unknown-unknown";
static const char data_layout[] =
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";

struct sections {
    struct list entry_points, execution_modes, variables;
    bool has_memory_model;
    unsigned first_function; /* its place among the instructions */
};

LLVMValueRef translate_instruction(struct reader *reader)
{
    static LLVMValueRef (*const translators[])(struct reader *) = {
        translate_memory,  translate_arithmetic, translate_conversion, translate_composite,
        translate_control, translate_constant,   translate_extended,   translate_atomic,
        translate_group,   translate_image,      translate_pipe,       translate_enqueue,
    };
    screen_result(reader);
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

static void note_execution_mode(struct reader *reader, struct sections *sections)
{
    screen_execution_mode(reader);
    list_push(&sections->execution_modes, (void *)reader->current);
    if (word_at(reader, 1) == SpvExecutionModeContractionOff)
        reader->fast_math &= ~LLVMFastMathAllowContract;
    if (word_at(reader, 1) == SpvExecutionModeSignedZeroInfNanPreserve)
        reader->fast_math &= LLVMFastMathAllowContract;
}

/* False for a type, constant or variable. An extension does nothing but allow what is judged where it is
 * used. */
static bool read_annotation(struct reader *reader, struct sections *sections)
{
    const struct instruction *instruction = reader->current;
    switch (instruction->opcode) {
    case SpvOpCapability:
        screen_capability(reader);
        return true;
    case SpvOpExtension:
    case SpvOpExtInstImport:
        return true;
    case SpvOpMemoryModel:
        if (word_at(reader, 0) != SpvAddressingModelPhysical64 || word_at(reader, 1) != SpvMemoryModelOpenCL)
            reject(reader, "the device needs Physical64 addressing and the OpenCL memory model");
        sections->has_memory_model = true;
        return true;
    case SpvOpEntryPoint:
        list_push(&sections->entry_points, (void *)instruction);
        entity_of(reader, word_at(reader, 1))->name = (const char *)(instruction->operands + 2);
        return true;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        note_execution_mode(reader, sections);
        return true;
    case SpvOpName:
        entity_of(reader, word_at(reader, 0))->name = (const char *)(instruction->operands + 1);
        return true;
    default:
        return screen_decoration(reader);
    }
}

static void read_declaration(struct reader *reader, struct sections *sections)
{
    if (reader->current->opcode != SpvOpSpecConstantOp)
        screen_result(reader);
    if (reader->current->opcode == SpvOpVariable) {
        declare_variable(reader);
        list_push(&sections->variables, (void *)reader->current);
    } else if (!declare_type(reader)) {
        LLVMValueRef value = translate_constant(reader);
        if (!value)
            reject(reader, "this instruction is not supported outside a function");
        if (LLVMTypeOf(value) != result_type(reader))
            reject(reader, "this is not supported as a constant");
        struct entity *entity = entity_of(reader, reader->current->result);
        entity->is_deferred = !LLVMIsAConstant(value);
        if (!entity->is_deferred)
            entity->value = bridge_fold_constant(reader->module, value);
    }
}

/* The builder folds the operations of OpSpecConstantOp, and needs a place to stand while it does. */
static void read_declarations(struct reader *reader, struct sections *sections)
{
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(reader->context), NULL, 0, false);
    LLVMValueRef scratch = LLVMAddFunction(reader->module, "", type);
    LLVMPositionBuilderAtEnd(reader->builder, LLVMAppendBasicBlockInContext(reader->context, scratch, ""));
    for (; sections->first_function < reader->parsed.instructions.count; sections->first_function++) {
        reader->current = reader->parsed.instructions.items[sections->first_function];
        if (reader->current->opcode == SpvOpFunction)
            break;
        if (!read_annotation(reader, sections))
            read_declaration(reader, sections);
    }
    LLVMClearInsertionPosition(reader->builder);
    LLVMDeleteFunction(scratch);
    while (sections->variables.count) {
        reader->current = list_pop(&sections->variables);
        LLVMValueRef variable = entity_of(reader, reader->current->result)->value;
        if (variable)
            align_variable(reader, variable);
    }
}

static void read_functions(struct reader *reader, unsigned first)
{
    for (unsigned i = first; i < reader->parsed.instructions.count; i++) {
        reader->current = reader->parsed.instructions.items[i];
        if (reader->current->opcode == SpvOpFunction)
            declare_function(reader, i);
    }
    find_volatile_pointers(reader);
    for (unsigned i = first; i < reader->parsed.instructions.count; i++) {
        reader->current = reader->parsed.instructions.items[i];
        if (reader->current->opcode == SpvOpFunction)
            i = define_function(reader, i);
        else
            reject(reader, "this must come before the first function, or inside one");
    }
}

static bool read_module(struct reader *reader)
{
    if (setjmp(reader->escape))
        return false;
    struct arena *arena = reader->job->arena;
    struct sections sections = {
        .entry_points.arena = arena, .execution_modes.arena = arena, .variables.arena = arena};
    read_declarations(reader, &sections);
    if (!sections.has_memory_model)
        return job_fail(reader->job, "the module has no OpMemoryModel");
    read_functions(reader, sections.first_function);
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
    if (succeeded && (!reader.parsed.complaint || module_is_well_formed(job, reader.module)))
        return reader.module;
    if (reader.parsed.complaint)
        job_log(job, "note: the validator's first complaint is of %s\n", reader.parsed.complaint);
    return NULL;
}
