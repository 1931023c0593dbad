/* Lays out program-scope and `local` variables, and evaluates initializers into bytes. */
#include "compiler/program/variables.h"
#include "compiler/bridge/module.h"
#include "compiler/program/limits.h"
#include "compiler/program/module.h"
#include <llvm-c/Target.h>
#include <string.h>

static LLVMTargetDataRef layout_of(LLVMValueRef variable)
{
    return LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable));
}

uint64_t variable_size(LLVMValueRef variable)
{
    return LLVMABISizeOfType(layout_of(variable), LLVMGlobalGetValueType(variable));
}

LLVMValueRef add_constant(LLVMModuleRef module, LLVMValueRef value, const char *name)
{
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(value), name, SPACE_CONSTANT);
    LLVMSetInitializer(variable, value);
    LLVMSetGlobalConstant(variable, true);
    LLVMSetLinkage(variable, LLVMPrivateLinkage);
    return variable;
}

static unsigned host_access_kind(LLVMValueRef variable)
{
    return LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(variable)), HOST_ACCESS,
                                    strlen(HOST_ACCESS));
}

void variable_set_host_access(LLVMValueRef variable, struct host_access host)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(variable));
    LLVMMetadataRef parts[] = {
        ir_text(context, host.name),
        LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), host.access, false))};
    LLVMGlobalSetMetadata(variable, host_access_kind(variable),
                          LLVMMDNodeInContext2(context, parts, COUNT_OF(parts)));
}

struct host_access variable_host_access(struct job *job, LLVMValueRef variable)
{
    struct host_access host = {NULL, ACCESS_READ_WRITE};
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(variable, &count);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) != host_access_kind(variable))
            continue;
        LLVMValueRef parts[2];
        LLVMGetMDNodeOperands(
            LLVMMetadataAsValue(job->context, LLVMValueMetadataEntriesGetMetadata(entries, i)), parts);
        unsigned length;
        const char *name = LLVMGetMDString(parts[0], &length);
        host = (struct host_access){job_format(job, "%.*s", (int)length, name),
                                    LLVMConstIntGetZExtValue(parts[1])};
    }
    LLVMDisposeValueMetadataEntries(entries);
    return host;
}

static struct placed_variable *place(struct variable_layout *layout, LLVMValueRef variable)
{
    uint64_t size = variable_size(variable);
    LLVMSetSection(variable, ""); /* which would change the alignment, and is gone when code is made */
    uint64_t alignment = LLVMPreferredAlignmentOfGlobal(layout_of(variable), variable);
    if (size >= CACHE_LINE && alignment < CACHE_LINE)
        alignment = CACHE_LINE;
    struct placed_variable *placed = ARENA_NEW(layout->places.arena, struct placed_variable, 1);
    *placed = (struct placed_variable){.variable = variable, .offset = round_up(layout->size, alignment)};
    list_push(&layout->places, placed);
    map_put(&layout->place_of, variable, placed);
    if (__builtin_add_overflow(placed->offset, size, &layout->size) || layout->size > INT64_MAX)
        layout->size = INT64_MAX;
    if (alignment > layout->alignment)
        layout->alignment = alignment;
    return placed;
}

static struct variable_layout empty_layout(struct arena *arena)
{
    return (struct variable_layout){.places = {.arena = arena}, .place_of = {.arena = arena}, .alignment = 1};
}

struct variable_layout lay_out_local_memory(struct arena *arena, LLVMModuleRef module, const struct map *used)
{
    struct variable_layout layout = empty_layout(arena);
    FOR_EACH_GLOBAL(variable, module)
        if (ir_pointer_space(variable) == SPACE_LOCAL && (!used || map_get(used, variable)))
            place(&layout, variable);
    return layout;
}

struct references {
    struct map pointing, pointed_to;
    LLVMValueRef from;
    bool keeps_pointers; /* in a variable, so that one kernel may leave any constant's address for another */
};

static bool holds_pointer(LLVMTypeRef type)
{
    for (unsigned i = 0; LLVMGetTypeKind(type) == LLVMStructTypeKind && i < LLVMCountStructElementTypes(type);
         i++)
        if (holds_pointer(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? holds_pointer(LLVMGetElementType(type))
                                                      : ir_is_pointer(type);
}

static void note_reference(void *data, LLVMValueRef global)
{
    struct references *references = data;
    if (LLVMIsAGlobalVariable(global)) {
        map_add(&references->pointing, references->from);
        map_add(&references->pointed_to, global);
    }
}

static bool is_program_variable(LLVMValueRef variable)
{
    return !LLVMIsDeclaration(variable) && ir_pointer_space(variable) != SPACE_LOCAL &&
           !has_prefix(ir_name(variable), "llvm.") && !has_prefix(ir_name(variable), CHECK_RECORD_PREFIX);
}

static bool starts_as_zero(LLVMValueRef variable)
{
    return LLVMIsNull(LLVMGetInitializer(variable)) || LLVMIsUndef(LLVMGetInitializer(variable));
}

static void place_in_image(struct variable_layout *layout, const struct references *references,
                           LLVMValueRef variable)
{
    bool is_plain_constant = LLVMIsGlobalConstant(variable) && !references->keeps_pointers &&
                             !map_get(&references->pointing, variable) &&
                             LLVMGetAlignment(variable) <= MAX_VARIABLE_ALIGNMENT;
    if (!is_plain_constant || map_get(&references->pointed_to, variable))
        place(layout, variable)->stays =
            is_plain_constant && LLVMGetUnnamedAddress(variable) == LLVMGlobalUnnamedAddr;
}

struct variable_layout lay_out_program_data(struct arena *arena, LLVMModuleRef module)
{
    struct references references = {.pointing = {.arena = arena}, .pointed_to = {.arena = arena}};
    FOR_EACH_GLOBAL(variable, module) {
        references.from = variable;
        if (!is_program_variable(variable))
            continue;
        visit_globals(LLVMGetInitializer(variable), note_reference, &references);
        references.keeps_pointers |=
            !LLVMIsGlobalConstant(variable) && holds_pointer(LLVMGlobalGetValueType(variable));
    }
    struct variable_layout layout = empty_layout(arena);
    FOR_EACH_GLOBAL(variable, module)
        if (is_program_variable(variable) && !starts_as_zero(variable))
            place_in_image(&layout, &references, variable);
    layout.initial_size = layout.size;
    FOR_EACH_GLOBAL(variable, module)
        if (is_program_variable(variable) && starts_as_zero(variable))
            place_in_image(&layout, &references, variable);
    return layout;
}

struct image_writer {
    const struct variable_layout *layout;
    LLVMModuleRef module;
    uint8_t *image;
    struct list *relocations;
};

static bool is_operation(LLVMValueRef value, LLVMOpcode opcode)
{
    return LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == opcode;
}

/* Splits an address into a base and a number, looking through casts to and from integers. */
static LLVMValueRef find_base(LLVMModuleRef module, LLVMValueRef value, uint64_t *offset)
{
    if (is_operation(value, LLVMPtrToInt) || is_operation(value, LLVMIntToPtr))
        return find_base(module, LLVMGetOperand(value, 0), offset);
    if (is_operation(value, LLVMAdd) && LLVMIsAConstantInt(LLVMGetOperand(value, 1))) {
        *offset += bridge_constant_bits(LLVMGetOperand(value, 1));
        return find_base(module, LLVMGetOperand(value, 0), offset);
    }
    int64_t bytes = 0;
    LLVMValueRef base =
        ir_is_pointer(LLVMTypeOf(value)) ? bridge_strip_offsets(module, value, &bytes) : value;
    *offset += (uint64_t)bytes;
    return base == value ? value : find_base(module, base, offset);
}

/* Only a block's literal holds the address of a function, and nothing reads it. */
static bool write_address(struct image_writer *writer, LLVMValueRef value, uint64_t at)
{
    uint64_t address = 0;
    LLVMValueRef base = find_base(writer->module, value, &address);
    const struct placed_variable *target = map_get(&writer->layout->place_of, base);
    if (target) {
        address += target->offset;
        list_push(writer->relocations, writer->image + at);
    } else if (LLVMIsAConstantInt(base)) {
        address += bridge_constant_bits(base);
    } else if (!LLVMIsNull(base) && !LLVMIsAFunction(base)) {
        return false;
    }
    memcpy(writer->image + at, &address, sizeof address);
    return true;
}

static bool write_constant(struct image_writer *writer, LLVMValueRef value, uint64_t at)
{
    LLVMTargetDataRef data_layout = LLVMGetModuleDataLayout(writer->module);
    LLVMTypeRef type = LLVMTypeOf(value);
    size_t size = LLVMStoreSizeOfType(data_layout, type);
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return true;
    if (LLVMIsAConstantDataSequential(value)) {
        const char *bytes = LLVMGetRawDataValues(value, &size);
        memcpy(writer->image + at, bytes, size);
        return true;
    }
    if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) {
        bridge_store_constant(value, writer->image + at, size);
        return true;
    }
    if (!LLVMIsAConstantStruct(value) && !LLVMIsAConstantArray(value) && !LLVMIsAConstantVector(value))
        return size == sizeof(uint64_t) && write_address(writer, value, at);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++) {
        LLVMValueRef part = LLVMGetOperand(value, i);
        uint64_t offset = LLVMIsAConstantStruct(value) ? LLVMOffsetOfElement(data_layout, type, i)
                                                       : i * LLVMABISizeOfType(data_layout, LLVMTypeOf(part));
        if (!write_constant(writer, part, at + offset))
            return false;
    }
    return true;
}

bool write_program_data(const struct variable_layout *layout, uint8_t *image, struct list *relocations,
                        LLVMValueRef *culprit)
{
    for (unsigned i = 0; i < layout->places.count; i++) {
        const struct placed_variable *placed = layout->places.items[i];
        struct image_writer writer = {layout, LLVMGetGlobalParent(placed->variable), image, relocations};
        *culprit = placed->variable;
        if (!write_constant(&writer, LLVMGetInitializer(placed->variable), placed->offset))
            return false;
    }
    return true;
}
