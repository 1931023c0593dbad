/* Each step of a pointer is mirrored by one on its offset, so that no address need be taken, and private
 * arrays can still be interleaved. A pointer from memory is looked up by the driver. Nagarakatte and others,
 * "SoftBound", 2009. */
#include "compiler/check/provenance.h"
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/module.h"
#include "compiler/check/integers.h"
#include "compiler/check/objects.h"
#include "compiler/check/report.h"
#include <sys/param.h>

enum { ALL_SPACES = (1 << IN_UNKNOWN) - 1 };

struct tracer {
    struct unit *unit;
    struct map origins, provenances;
    struct map sources;   /* from an integer that is made a pointer or stored to its struct integer_source */
    struct map casts;     /* from a pointer to the list of those that come from it through integers */
    LLVMValueRef unknown; /* the record of what is not checked */
};

static struct integer_source source_of(const struct tracer *tracer, LLVMValueRef integer)
{
    const struct integer_source *source = map_get(&tracer->sources, integer);
    return source ? *source : (struct integer_source){0};
}

LLVMValueRef pointer_behind(const struct tracer *tracer, LLVMValueRef integer)
{
    struct integer_source source = source_of(tracer, integer);
    return source.may_be_rebased ? NULL : source.pointer;
}

/* The pointer that this one is a step from, or NULL. */
static LLVMValueRef parent_of(const struct tracer *tracer, LLVMValueRef pointer)
{
    if (LLVMIsAIntToPtrInst(pointer))
        return pointer_behind(tracer, LLVMGetOperand(pointer, 0));
    bool is_step =
        LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer) || LLVMIsAFreezeInst(pointer);
    return is_step ? LLVMGetOperand(pointer, 0) : NULL;
}

static bool is_choice(LLVMValueRef pointer)
{
    return LLVMIsAPHINode(pointer) || LLVMIsASelectInst(pointer);
}

static const struct argument_info *arguments_of(const struct unit *unit)
{
    return info_at(unit->request->program, unit->info->arguments);
}

static bool is_argument(const struct unit *unit, LLVMValueRef root)
{
    return ir_calls_prefix(root, CALL_BUFFER) ||
           (ir_calls(root, CALL_LOCAL_MEMORY) && ir_constant_operand(root, 0) < unit->info->argument_count);
}

/* The launch record also holds structs, and the pointers in those are the program's. */
static bool is_drivers_pointer(const struct unit *unit, LLVMValueRef load)
{
    int64_t offset;
    LLVMValueRef base = bridge_strip_offsets(unit->module, LLVMGetOperand(load, 0), &offset);
    const struct argument_info *arguments = arguments_of(unit);
    for (unsigned i = 0; ir_calls(base, CALL_LAUNCH) && i < unit->info->argument_count; i++)
        if (arguments[i].kind == ARGUMENT_VALUE && (uint64_t)offset - arguments[i].offset < arguments[i].size)
            return false;
    return ir_calls(base, CALL_LAUNCH) || ir_calls(base, CALL_WORKER);
}

static struct origin root_origin(const struct unit *unit, LLVMValueRef root)
{
    unsigned space = ir_pointer_space(root);
    struct origin origin = {.root = root, .spaces = space == SPACE_GENERIC ? ALL_SPACES : 1U << space};
    if (is_argument(unit, root)) {
        origin.arguments = (uint64_t)1 << MIN(ir_constant_operand(root, 0), 63);
        origin.is_checked = true;
    } else if (ir_calls_prefix(root, CALL_CHECK_OBJECT)) {
        origin.is_checked = true;
    } else if (LLVMIsAConstant(root) &&
               !LLVMIsAGlobalValue(bridge_strip_offsets(unit->module, root, &(int64_t){0}))) {
        origin.spaces = 0; /* null, or near it */
        origin.is_checked = true;
    } else if (LLVMIsALoadInst(root)
                   ? !is_drivers_pointer(unit, root)
                   : !LLVMIsAAllocaInst(root) && !LLVMIsACallInst(root) && !LLVMIsAConstant(root)) {
        origin.is_checked = origin.is_looked_up = true;
    }
    return origin;
}

const struct origin *pointer_origin(struct tracer *tracer, LLVMValueRef pointer)
{
    struct origin *origin = map_get(&tracer->origins, pointer);
    if (!origin) {
        origin = ARENA_NEW(tracer->unit->arena, struct origin, 1);
        if (!parent_of(tracer, pointer) && !is_choice(pointer))
            *origin = root_origin(tracer->unit, pointer);
        map_put(&tracer->origins, pointer, origin);
    }
    return origin;
}

static bool is_empty(const struct origin *origin)
{
    return !origin->root && !origin->spaces && !origin->is_checked;
}

/* True if `into` has changed. */
static bool merge(struct origin *into, const struct origin *from)
{
    if (is_empty(from))
        return false;
    struct origin old = *into;
    *into = (struct origin){is_empty(&old) || old.root == from->root ? from->root : NULL,
                            old.arguments | from->arguments, old.spaces | from->spaces,
                            old.is_looked_up || from->is_looked_up, old.is_checked || from->is_checked};
    return into->root != old.root || into->arguments != old.arguments || into->spaces != old.spaces ||
           into->is_looked_up != old.is_looked_up || into->is_checked != old.is_checked;
}

static bool update_origin(struct tracer *tracer, LLVMValueRef pointer)
{
    struct origin *origin = (struct origin *)pointer_origin(tracer, pointer);
    bool has_changed =
        parent_of(tracer, pointer) && merge(origin, pointer_origin(tracer, parent_of(tracer, pointer)));
    for (int i = LLVMIsASelectInst(pointer) ? 1 : 0; is_choice(pointer) && i < LLVMGetNumOperands(pointer);
         i++)
        has_changed |= merge(origin, pointer_origin(tracer, LLVMGetOperand(pointer, i)));
    return has_changed;
}

static void find_sources(struct tracer *tracer)
{
    struct arena *arena = tracer->unit->arena;
    struct integers *integers = integers_create(tracer->unit);
    struct list instructions = ir_instructions(arena, tracer->unit->kernel);
    for (LLVMValueRef user = list_pop(&instructions); user; user = list_pop(&instructions)) {
        if (!LLVMIsAIntToPtrInst(user) && !LLVMIsAStoreInst(user))
            continue;
        struct integer_source source = source_of_integer(integers, LLVMGetOperand(user, 0));
        if (!source.pointer)
            continue;
        struct integer_source *copy = ARENA_NEW(arena, struct integer_source, 1);
        *copy = source;
        map_put(&tracer->sources, LLVMGetOperand(user, 0), copy);
        struct list *casts = map_get(&tracer->casts, source.pointer) ?: ARENA_NEW(arena, struct list, 1);
        casts->arena = arena;
        list_push(casts, user);
        map_put(&tracer->casts, source.pointer, casts);
    }
}

struct tracer *tracer_create(struct unit *unit)
{
    static const struct check_object unknown = {.size = UNKNOWN_OBJECT_SIZE, .space = IN_UNKNOWN};
    const struct map empty = {.arena = unit->arena};
    struct tracer *tracer = ARENA_NEW(unit->arena, struct tracer, 1);
    *tracer = (struct tracer){unit, empty, empty, empty, empty, add_object_record(unit, &unknown)};
    find_sources(tracer);
    struct list pending = {.arena = unit->arena}, instructions = ir_instructions(unit->arena, unit->kernel);
    while (instructions.count)
        list_push(&pending, list_pop(&instructions));
    for (LLVMValueRef value = list_pop(&pending); value; value = list_pop(&pending)) {
        if (!ir_is_pointer(LLVMTypeOf(value)) || !update_origin(tracer, value))
            continue;
        FOR_EACH_USE(use, value)
            list_push(&pending, LLVMGetUser(use));
        const struct list *casts = map_get(&tracer->casts, value);
        for (unsigned i = 0; casts && i < casts->count; i++)
            list_push(&pending, casts->items[i]);
    }
    return tracer;
}

static struct provenance from_record(struct unit *unit, LLVMValueRef object, LLVMValueRef root)
{
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef start = check_read_field(unit, object, offsetof(struct check_object, start), word);
    return (struct provenance){object,
                               check_read_field(unit, object, offsetof(struct check_object, size), word),
                               LLVMBuildSub(unit->builder, check_address(unit, root), start, "")};
}

static struct provenance build_root(struct tracer *tracer, LLVMValueRef root)
{
    static const struct check_object null = {.space = IN_UNKNOWN, .name = "a null pointer"};
    struct unit *unit = tracer->unit;
    LLVMValueRef zero = ir_int64(unit->context, 0);
    const struct origin *origin = pointer_origin(tracer, root);
    if (!origin->is_checked)
        return (struct provenance){tracer->unknown, ir_int64(unit->context, UNKNOWN_OBJECT_SIZE),
                                   ir_int64(unit->context, UNKNOWN_OBJECT_SIZE / 2 + 1)};
    if (LLVMIsAConstant(root))
        return (struct provenance){add_object_record(unit, &null), zero, check_address(unit, root)};
    if (ir_calls_prefix(root, CALL_CHECK_OBJECT))
        return (struct provenance){LLVMGetOperand(root, 1), LLVMGetOperand(root, 2), zero};
    LLVMTypeRef record = check_record_type(unit);
    if (origin->is_looked_up)
        return from_record(unit,
                           CHECK_CALL(unit, "__weft_check_find_object", record, check_address(unit, root),
                                      ir_int32(unit->context, LLVMIsAIntToPtrInst(root) != NULL)),
                           root);
    LLVMValueRef first = check_read_worker_field(unit, offsetof(struct worker_checks, arguments), record);
    LLVMValueRef distance =
        ir_int64(unit->context, ir_constant_operand(root, 0) * sizeof(struct check_object));
    struct provenance provenance = from_record(unit, ir_build_offset(unit->builder, first, distance), root);
    if (ir_calls(root, CALL_LOCAL_MEMORY))
        provenance.offset = zero;
    return provenance;
}

/* The offset of `address`, given that of `from`. */
static LLVMValueRef build_moved(struct unit *unit, LLVMValueRef address, LLVMValueRef from,
                                LLVMValueRef offset)
{
    LLVMValueRef distance = LLVMBuildSub(unit->builder, address, check_address(unit, from), "");
    return LLVMBuildAdd(unit->builder, offset, distance, "");
}

static LLVMValueRef build_step(struct tracer *tracer, LLVMValueRef pointer, LLVMValueRef offset)
{
    LLVMBuilderRef builder = tracer->unit->builder;
    LLVMTypeRef word = LLVMTypeOf(offset);
    if (LLVMIsAIntToPtrInst(pointer))
        return build_moved(tracer->unit, LLVMGetOperand(pointer, 0), parent_of(tracer, pointer), offset);
    if (!LLVMIsAGetElementPtrInst(pointer))
        return offset;
    unsigned count = LLVMGetNumOperands(pointer);
    LLVMValueRef indices[count];
    int64_t scales[count];
    int64_t constant = bridge_split_offset(pointer, indices, scales, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef index = LLVMBuildIntCast2(builder, indices[i], word, true, "");
        offset =
            LLVMBuildAdd(builder, offset, LLVMBuildMul(builder, index, ir_integer(word, scales[i]), ""), "");
    }
    return constant ? LLVMBuildAdd(builder, offset, ir_integer(word, constant), "") : offset;
}

static void position_after(struct unit *unit, LLVMValueRef pointer)
{
    if (LLVMIsAPHINode(pointer))
        check_position(unit, ir_first_after_phis(LLVMGetInstructionParent(pointer)));
    else if (LLVMIsAInstruction(pointer))
        check_position(unit, LLVMGetNextInstruction(pointer));
}

static struct provenance remember(struct tracer *tracer, LLVMValueRef pointer, struct provenance provenance)
{
    struct provenance *copy = ARENA_NEW(tracer->unit->arena, struct provenance, 1);
    *copy = provenance;
    map_put(&tracer->provenances, pointer, copy);
    return provenance;
}

static struct provenance build_phis(struct tracer *tracer, LLVMValueRef phi)
{
    struct unit *unit = tracer->unit;
    LLVMValueRef root = pointer_origin(tracer, phi)->root;
    struct provenance result = root ? provenance_of(tracer, root) : (struct provenance){0};
    LLVMPositionBuilderBefore(unit->builder, phi);
    result.offset = LLVMBuildPhi(unit->builder, LLVMInt64TypeInContext(unit->context), "");
    if (!root) {
        result.object = LLVMBuildPhi(unit->builder, check_record_type(unit), "");
        result.size = LLVMBuildPhi(unit->builder, LLVMTypeOf(result.offset), "");
    }
    remember(tracer, phi, result);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        struct provenance incoming = provenance_of(tracer, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(result.offset, &incoming.offset, &from, 1);
        if (!root) {
            LLVMAddIncoming(result.object, &incoming.object, &from, 1);
            LLVMAddIncoming(result.size, &incoming.size, &from, 1);
        }
    }
    return result;
}

static struct provenance build_selects(struct tracer *tracer, LLVMValueRef select)
{
    struct provenance a = provenance_of(tracer, LLVMGetOperand(select, 1));
    struct provenance b = provenance_of(tracer, LLVMGetOperand(select, 2));
    LLVMBuilderRef builder = tracer->unit->builder;
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    position_after(tracer->unit, select);
    return (struct provenance){LLVMBuildSelect(builder, condition, a.object, b.object, ""),
                               LLVMBuildSelect(builder, condition, a.size, b.size, ""),
                               LLVMBuildSelect(builder, condition, a.offset, b.offset, "")};
}

struct provenance provenance_of_integer(struct tracer *tracer, LLVMValueRef integer)
{
    LLVMValueRef source = source_of(tracer, integer).pointer;
    struct provenance provenance = provenance_of(tracer, source);
    position_after(tracer->unit, integer);
    provenance.offset = build_moved(tracer->unit, integer, source, provenance.offset);
    return provenance;
}

/* It keeps the object of its source, unless it has left that for another. */
static struct provenance build_rebased(struct tracer *tracer, LLVMValueRef cast)
{
    struct unit *unit = tracer->unit;
    LLVMValueRef address = LLVMGetOperand(cast, 0);
    struct provenance own = provenance_of_integer(tracer, address);
    const struct provenance *known = map_get(&tracer->provenances, cast); /* by way of a loop */
    if (known)
        return *known;
    position_after(unit, cast);
    LLVMValueRef object =
        CHECK_CALL(unit, "__weft_check_rebase", check_record_type(unit), address, own.object, own.offset);
    struct provenance found = from_record(unit, object, cast);
    LLVMValueRef stays = LLVMBuildICmp(unit->builder, LLVMIntEQ, object, own.object, "");
    found.offset = LLVMBuildSelect(unit->builder, stays, own.offset, found.offset, "");
    return found;
}

struct provenance provenance_of(struct tracer *tracer, LLVMValueRef pointer)
{
    const struct provenance *known = map_get(&tracer->provenances, pointer);
    if (known)
        return *known;
    if (LLVMIsAPHINode(pointer))
        return build_phis(tracer, pointer);
    if (LLVMIsASelectInst(pointer))
        return remember(tracer, pointer, build_selects(tracer, pointer));
    if (LLVMIsAIntToPtrInst(pointer) && source_of(tracer, LLVMGetOperand(pointer, 0)).may_be_rebased)
        return remember(tracer, pointer, build_rebased(tracer, pointer));
    if (!parent_of(tracer, pointer)) {
        position_after(tracer->unit, pointer);
        return remember(tracer, pointer, build_root(tracer, pointer));
    }
    struct provenance provenance = provenance_of(tracer, parent_of(tracer, pointer));
    /* In a loop, the way round through the phi has come by here already. */
    if ((known = map_get(&tracer->provenances, pointer)))
        return *known;
    position_after(tracer->unit, pointer);
    provenance.offset = build_step(tracer, pointer, provenance.offset);
    return remember(tracer, pointer, provenance);
}
