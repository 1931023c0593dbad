#include "compiler/spirv/lines.h"
#include "compiler/program/module.h"
#include "compiler/spirv/parse.h"
#include "compiler/support/emit.h"
#include <string.h>

void lines_take(struct line_reader *reader, const uint32_t *instruction, size_t length, bool is_kept)
{
    struct arena *arena = reader->lines.arena;
    SpvOp opcode = *instruction & SpvOpCodeMask;
    if (opcode == SpvOpString && length > 2) {
        uint32_t *text = ARENA_NEW(arena, uint32_t, length - 1);
        map_put(&reader->strings, id_key(instruction[1]),
                memcpy(text, instruction + 2, (length - 2) * sizeof *text));
    } else if (opcode == SpvOpLine && length == 4 && map_get(&reader->strings, id_key(instruction[1]))) {
        struct source_line *line = ARENA_NEW(arena, struct source_line, 1);
        *line = (struct source_line){map_get(&reader->strings, id_key(instruction[1])), instruction[2],
                                     instruction[3]};
        reader->current = line;
    } else if (opcode == SpvOpNoLine || opcode == SpvOpLabel) {
        reader->current = NULL;
    }
    if (is_kept)
        list_push(&reader->lines, (void *)reader->current);
}

void lines_mark(const struct source_line *line, LLVMBasicBlockRef block, LLVMValueRef last)
{
    LLVMContextRef context = LLVMGetValueContext(LLVMBasicBlockAsValue(block));
    LLVMValueRef parts[] = {LLVMMDStringInContext(context, line->file, strlen(line->file)),
                            ir_int32(context, line->line), ir_int32(context, line->column)};
    LLVMValueRef node = LLVMMDNodeInContext(context, parts, COUNT_OF(parts));
    for (LLVMValueRef added = last ? LLVMGetNextInstruction(last) : LLVMGetFirstInstruction(block); added;
         added = LLVMGetNextInstruction(added))
        ir_set_metadata(added, MARK_LINE, node);
}
