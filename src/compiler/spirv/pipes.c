/* Pipes. The operands of each instruction are the arguments of the function that Clang would call. */
#include "compiler/spirv/builtins.h"
#include "compiler/spirv/translate.h"

static const struct {
    const char *name;
    SpvOp opcode;
    bool has_scope;
} functions[] = {
    {"read_pipe_2", SpvOpReadPipe, false},
    {"write_pipe_2", SpvOpWritePipe, false},
    {"read_pipe_4", SpvOpReservedReadPipe, false},
    {"write_pipe_4", SpvOpReservedWritePipe, false},
    {"reserve_read_pipe", SpvOpReserveReadPipePackets, false},
    {"reserve_write_pipe", SpvOpReserveWritePipePackets, false},
    {"commit_read_pipe", SpvOpCommitReadPipe, false},
    {"commit_write_pipe", SpvOpCommitWritePipe, false},
    {"get_pipe_num_packets_ro", SpvOpGetNumPipePackets, false},
    {"get_pipe_max_packets_ro", SpvOpGetMaxPipePackets, false},
    {"reserve_read_pipe", SpvOpGroupReserveReadPipePackets, true},
    {"reserve_write_pipe", SpvOpGroupReserveWritePipePackets, true},
    {"commit_read_pipe", SpvOpGroupCommitReadPipe, true},
    {"commit_write_pipe", SpvOpGroupCommitWritePipe, true},
};

static LLVMValueRef call_pipe_function(struct reader *reader, const char *name, bool has_scope)
{
    unsigned count = reader->current->count - has_scope;
    LLVMValueRef *arguments = ARENA_NEW(reader->job->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        struct value value = value_at(reader, has_scope + i);
        arguments[i] =
            kind_of(value.type) == SpvOpTypePointer ? generic_pointer(reader, value).llvm : value.llvm;
    }
    name = has_scope ? job_format(reader->job, "__%s_%s", group_at(reader, 0), name)
                     : job_format(reader->job, "__%s", name);
    return call_plain(reader, name, result_type(reader), arguments, count);
}

LLVMValueRef translate_pipe(struct reader *reader)
{
    if (reader->current->opcode == SpvOpIsValidReserveId)
        return forward_to_builtin(reader, "is_valid_reserve_id", "s", 0);
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (functions[i].opcode == reader->current->opcode)
            return call_pipe_function(reader, functions[i].name, functions[i].has_scope);
    return NULL;
}
