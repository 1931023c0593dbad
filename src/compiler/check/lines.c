/* A site is a debug location, which a binary from an unchecked run lacks, and SPIR-V without OpLine. Their
 * instructions are numbered instead, so that findings are told apart and still name their functions.
 *
 * Leaves: a location on every instruction but a stub's. A made-up one lies in a file without a name. */
#include "compiler/check/passes.h"
#include "compiler/program/module.h"
#include "compiler/support/emit.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>

/* NULL unless the instruction has a sound MARK_LINE. */
static LLVMMetadataRef marked_location(struct unit *unit, LLVMDIBuilderRef builder, LLVMMetadataRef scope,
                                       LLVMValueRef instruction)
{
    enum { FILE_NAME, LINE, COLUMN, PARTS };
    LLVMValueRef mark = ir_metadata(instruction, MARK_LINE), parts[PARTS];
    if (!mark || LLVMGetMDNodeNumOperands(mark) != PARTS)
        return NULL;
    LLVMGetMDNodeOperands(mark, parts);
    unsigned length;
    const char *name = LLVMIsAMDString(parts[FILE_NAME]) ? LLVMGetMDString(parts[FILE_NAME], &length) : NULL;
    if (!name || !LLVMIsAConstantInt(parts[LINE]) || !LLVMIsAConstantInt(parts[COLUMN]) ||
        LLVMIsNull(parts[LINE]))
        return NULL;
    scope = LLVMDIBuilderCreateLexicalBlockFile(builder, scope,
                                                LLVMDIBuilderCreateFile(builder, name, length, "", 0), 0);
    return LLVMDIBuilderCreateDebugLocation(unit->context, LLVMConstIntGetZExtValue(parts[LINE]),
                                            LLVMConstIntGetZExtValue(parts[COLUMN]), scope, NULL);
}

/* What follows a dot tells equal names apart. */
static const char *source_name(struct unit *unit, LLVMValueRef function)
{
    const char *name = ir_name(function);
    name += has_prefix(name, BODY_PREFIX) ? strlen(BODY_PREFIX) : 0;
    name += has_prefix(name, ENTRY_BODY_PREFIX) ? strlen(ENTRY_BODY_PREFIX) : 0;
    int length = (int)strcspn(name, ".");
    return length ? job_format(unit->job, "%.*s", length, name) : "an unnamed function";
}

static void number_function(struct unit *unit, LLVMDIBuilderRef builder, LLVMMetadataRef file,
                            LLVMValueRef function)
{
    const char *name = source_name(unit, function);
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero);
    LLVMMetadataRef scope = LLVMDIBuilderCreateFunction(builder, file, name, strlen(name), "", 0, file, 0,
                                                        type, true, true, 0, LLVMDIFlagZero, true);
    LLVMSetSubprogram(function, scope);
    unsigned number = 0;
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            LLVMInstructionSetDebugLoc(instruction, marked_location(unit, builder, scope, instruction)
                                                        ?: LLVMDIBuilderCreateDebugLocation(
                                                               unit->context, ++number, 0, scope, NULL));
}

/* What the front end makes up, such as a loop's last branch, belongs to the line before it. */
static void fill_gaps(struct unit *unit, LLVMValueRef function)
{
    LLVMMetadataRef scope = LLVMGetSubprogram(function);
    LLVMMetadataRef last =
        LLVMDIBuilderCreateDebugLocation(unit->context, LLVMDISubprogramGetLine(scope), 0, scope, NULL);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (LLVMGetDebugLocLine(instruction))
                last = LLVMInstructionGetDebugLoc(instruction);
            else if (!ir_calls(instruction, CALL_LINE))
                LLVMInstructionSetDebugLoc(instruction, last);
}

static bool is_stub(struct unit *unit, LLVMValueRef function)
{
    const char *name = info_at(unit->request->program, unit->info->name);
    return function == unit->kernel &&
           LLVMGetNamedFunction(unit->module, job_format(unit->job, BODY_PREFIX "%s", name));
}

bool number_lines(struct unit *unit)
{
    LLVMDIBuilderRef builder = NULL;
    LLVMMetadataRef file = NULL;
    FOR_EACH_FUNCTION(function, unit->module) {
        if (LLVMIsDeclaration(function) || is_stub(unit, function))
            continue;
        if (LLVMGetSubprogram(function)) {
            fill_gaps(unit, function);
            continue;
        }
        if (!builder) {
            builder = LLVMCreateDIBuilder(unit->module);
            file = LLVMDIBuilderCreateFile(builder, "", 0, "", 0);
            LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageOpenCL,
                                           LLVMDIBuilderCreateFile(builder, "-", 1, "", 0), "", 0, true, "",
                                           0, 0, "", 0, LLVMDWARFEmissionNone, 0, false, false, "", 0, "", 0);
        }
        number_function(unit, builder, file, function);
    }
    if (builder) {
        LLVMDIBuilderFinalize(builder);
        LLVMDisposeDIBuilder(builder);
    }
    return true;
}
