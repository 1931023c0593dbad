/* Keeps the shadows of memory, which have a 1 for each bit that is set.
 *
 * A private variable's is another variable, so that both can still be interleaved or promoted. That of local
 * memory belongs to the worker, and a buffer's to the object's record. Memory without one counts as set. */
#include "compiler/bridge/module.h"
#include "compiler/check/report.h"
#include "compiler/check/unset.h"

enum home { HOME_NONE, HOME_PRIVATE, HOME_LOCAL, HOME_RECORD, HOME_ANY };
enum { BUFFER_SPACES = 1 << IN_GLOBAL | 1 << IN_CONSTANT };

/* The shadow of one access. */
struct place {
    LLVMValueRef pointer; /* NULL if there never is one */
    LLVMValueRef exists;  /* i1 */
};

static bool is_mark(LLVMValueRef root)
{
    return root && ir_calls_prefix(root, CALL_CHECK_OBJECT);
}

/* The alloca or call in which an access lies at a known offset, or NULL. */
static LLVMValueRef base_of(const struct unit *unit, const struct access *access, LLVMValueRef *offset)
{
    LLVMValueRef root = access->origin->root;
    if (access->origin->is_checked) {
        *offset = access->provenance.offset;
        return is_mark(root) ? LLVMGetOperand(root, 0) : root;
    }
    int64_t bytes = 0;
    LLVMValueRef base = bridge_strip_offsets(unit->module, access->pointer, &bytes);
    *offset = ir_int64(unit->context, bytes);
    return base == root ? root : NULL;
}

/* ---- Private variables ---- */

/* The debugger's directory and the driver's list of stored pointers are never written through. */
static bool only_notes_address(LLVMValueRef user)
{
    if (LLVMIsAPtrToIntInst(user))
        return ir_only_user(user) && ir_calls(ir_only_user(user), "__weft_check_store_pointer");
    LLVMValueRef target = LLVMIsAStoreInst(user) ? ir_access_pointer(user) : NULL;
    while (LLVMIsAGetElementPtrInst(target))
        target = LLVMGetOperand(target, 0);
    return target && ir_calls(target, CALL_DIRECTORY);
}

/* Whether each write through `pointer` is known to be to `variable`. `bases` has those of the pointers. */
static bool is_followed(LLVMValueRef variable, LLVMValueRef pointer, const struct map *bases,
                        struct map *seen)
{
    FOR_EACH_USE(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user) || LLVMIsAICmpInst(user) || ir_calls_prefix(user, "llvm.lifetime.") ||
            only_notes_address(user))
            continue;
        if (LLVMIsAMemIntrinsic(user) || ir_access_pointer(user)) {
            if (map_get(bases, pointer) != variable ||
                (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointer))
                return false;
        } else if (!ir_is_pointer(LLVMTypeOf(user)) || (LLVMIsACallInst(user) && !is_mark(user)) ||
                   (map_add(seen, user) && !is_followed(variable, user, bases, seen))) {
            return false;
        }
    }
    return true;
}

void unset_shadow_variables(struct unset_check *check)
{
    struct unit *unit = check->unit;
    struct map bases = {.arena = unit->arena};
    for (unsigned i = 0; i < unit->checker->accesses.count; i++) {
        const struct access *access = unit->checker->accesses.items[i];
        map_put(&bases, access->pointer, base_of(unit, access, &(LLVMValueRef){0}));
    }
    FOR_EACH_INSTRUCTION(variable, LLVMGetEntryBasicBlock(unit->kernel)) {
        if (!LLVMIsAAllocaInst(variable) ||
            !is_followed(variable, variable, &bases, &(struct map){.arena = unit->arena}))
            continue;
        LLVMValueRef shadow = LLVMInstructionClone(variable);
        check_position(unit, variable);
        LLVMInsertIntoBuilderWithName(unit->builder, shadow, "shadow");
        map_put(&check->shadows, variable, shadow);
    }
}

/* ---- Places ---- */

static enum home home_of(const struct unset_check *check, const struct access *access)
{
    const struct origin *origin = access->origin;
    LLVMValueRef base = base_of(check->unit, access, &(LLVMValueRef){0});
    if (base && map_get(&check->shadows, base))
        return HOME_PRIVATE;
    if (base && ir_calls(base, CALL_LOCAL_MEMORY))
        return HOME_LOCAL;
    if (!origin->is_checked || is_mark(origin->root))
        return HOME_NONE;
    return origin->spaces & 1 << IN_LOCAL   ? HOME_ANY
           : origin->spaces & BUFFER_SPACES ? HOME_RECORD
                                            : HOME_NONE;
}

bool unset_has_shadow(const struct unset_check *check, const struct access *access)
{
    return home_of(check, access) != HOME_NONE;
}

LLVMValueRef unset_cause_of_variable(struct unset_check *check, LLVMValueRef record)
{
    if (!map_get(&check->numbers, record)) {
        unsigned cause = CAUSE_FIRST_ARGUMENT + check->unit->info->argument_count + check->records.count;
        map_put(&check->numbers, record, ir_int32(check->unit->context, cause));
        list_push(&check->records, record);
    }
    return map_get(&check->numbers, record);
}

LLVMValueRef unset_cause_of_object(struct unset_check *check, const struct access *access)
{
    LLVMValueRef root = access->origin->root;
    if (is_mark(root))
        return unset_cause_of_variable(check, LLVMGetOperand(root, 1));
    return ir_int32(check->unit->context, root && access->origin->arguments
                                              ? CAUSE_FIRST_ARGUMENT + ir_constant_operand(root, 0)
                                              : CAUSE_UNKNOWN);
}

static LLVMValueRef build_local_shadow(struct unit *unit, LLVMValueRef offset)
{
    LLVMValueRef shadow =
        check_read_worker_field(unit, offsetof(struct worker_checks, local_set), check_record_type(unit));
    return ir_build_offset(unit->builder, shadow, offset);
}

static struct place place_in_record(struct unit *unit, const struct provenance *provenance)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef shadow =
        check_read_field(unit, provenance->object, offsetof(struct check_object, shadows[SHADOW_UNSET]),
                         check_record_type(unit));
    LLVMValueRef origin = check_read_field(unit, provenance->object, offsetof(struct check_object, origin),
                                           LLVMTypeOf(provenance->offset));
    return (struct place){
        ir_build_offset(builder, ir_build_offset(builder, shadow, origin), provenance->offset),
        LLVMBuildIsNotNull(builder, shadow, "")};
}

static struct place place_anywhere(struct unit *unit, const struct access *access)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef worker = ir_build_pure_call(builder, CALL_WORKER, check_record_type(unit), NULL, 0);
    LLVMValueRef offset =
        LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, access->pointer, word, ""),
                     check_read_field(unit, worker, offsetof(struct worker, local_memory), word), "");
    LLVMValueRef is_local = LLVMBuildICmp(
        builder, LLVMIntULT, offset,
        check_read_worker_field(unit, offsetof(struct worker_checks, local_set_bytes), word), "");
    if (!(access->origin->spaces & BUFFER_SPACES))
        return (struct place){build_local_shadow(unit, offset), is_local};
    struct place global = place_in_record(unit, &access->provenance);
    return (struct place){
        LLVMBuildSelect(builder, is_local, build_local_shadow(unit, offset), global.pointer, ""),
        LLVMBuildOr(builder, is_local, global.exists, "")};
}

/* Leaves the builder before the access. */
static struct place place_of(struct unset_check *check, const struct access *access)
{
    struct unit *unit = check->unit;
    LLVMValueRef offset, base = base_of(unit, access, &offset), always = ir_bool(unit->context, true);
    check_position(unit, access->instruction);
    switch (home_of(check, access)) {
    case HOME_PRIVATE:
        return (struct place){ir_build_offset(unit->builder, map_get(&check->shadows, base), offset), always};
    case HOME_LOCAL:
        return (struct place){
            ir_build_offset(unit->builder, build_local_shadow(unit, LLVMGetOperand(base, 1)), offset),
            always};
    case HOME_RECORD:
        return place_in_record(unit, &access->provenance);
    case HOME_ANY:
        return place_anywhere(unit, access);
    default:
        return (struct place){NULL, ir_bool(unit->context, false)};
    }
}

static LLVMValueRef build_is_global(struct unit *unit, const struct access *access)
{
    unsigned spaces = access->origin->spaces;
    if (spaces == 1 << IN_GLOBAL || !(spaces & 1 << IN_GLOBAL) || !access->origin->is_checked)
        return ir_bool(unit->context, spaces == 1 << IN_GLOBAL);
    LLVMValueRef global = ir_int32(unit->context, IN_GLOBAL);
    LLVMValueRef space = check_read_field(unit, access->provenance.object,
                                          offsetof(struct check_object, space), LLVMTypeOf(global));
    return LLVMBuildICmp(unit->builder, LLVMIntEQ, space, global, "");
}

/* ---- Reading and writing shadows ---- */

/* Leaves the builder where code runs just before `instruction` if `condition` holds. Returns the block that
 * goes round that code, or NULL if the condition is true. */
static LLVMBasicBlockRef begin_if(struct unit *unit, LLVMValueRef instruction, LLVMValueRef condition)
{
    check_position(unit, instruction);
    if (condition == ir_bool(unit->context, true))
        return NULL;
    LLVMBasicBlockRef head = LLVMGetInsertBlock(unit->builder);
    check_enter_if(unit, instruction, condition);
    return head;
}

/* Ends such code. Gives `value` where it ran, and else 0. */
static LLVMValueRef end_if(struct unit *unit, LLVMValueRef instruction, LLVMBasicBlockRef head,
                           LLVMValueRef value)
{
    LLVMBasicBlockRef ways[] = {LLVMGetInsertBlock(unit->builder), head};
    check_position(unit, instruction);
    if (!head)
        return value;
    LLVMValueRef phi = LLVMBuildPhi(unit->builder, LLVMTypeOf(value), "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){value, LLVMConstNull(LLVMTypeOf(value))}, ways, 2);
    return phi;
}

static LLVMValueRef build_inverse(struct unit *unit, LLVMValueRef bits)
{
    LLVMBuilderRef builder = unit->builder;
    if (ir_is_scalar(ir_element_type(LLVMTypeOf(bits))))
        return LLVMBuildNot(builder, bits, "");
    LLVMValueRef inverse = LLVMConstNull(LLVMTypeOf(bits));
    for (unsigned i = 0; LLVMGetAggregateElement(LLVMConstNull(LLVMTypeOf(bits)), i); i++)
        inverse = LLVMBuildInsertValue(
            builder, inverse, build_inverse(unit, LLVMBuildExtractValue(builder, bits, i, "")), i, "");
    return inverse;
}

static LLVMValueRef load_bits(struct unit *unit, const struct access *access, struct place place,
                              LLVMValueRef before)
{
    LLVMTypeRef type = unset_bits_type(unit, ir_access_type(access->instruction));
    if (!place.pointer)
        return LLVMConstNull(type);
    LLVMBasicBlockRef head = begin_if(unit, before, place.exists);
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, type, place.pointer, "");
    LLVMSetAlignment(load, access->alignment);
    return end_if(unit, before, head, build_inverse(unit, load));
}

static void store_bits(struct unit *unit, const struct access *access, struct place place, LLVMValueRef bits)
{
    if (!place.pointer)
        return;
    begin_if(unit, access->instruction, place.exists);
    LLVMSetAlignment(LLVMBuildStore(unit->builder, build_inverse(unit, bits), place.pointer),
                     access->alignment);
}

/* A shadow is written before its value and read after, so that what orders the values orders both. */
void unset_follow_load(struct unset_check *check, const struct access *access)
{
    LLVMValueRef load = access->instruction;
    LLVMValueRef bits = load_bits(check->unit, access, place_of(check, access), LLVMGetNextInstruction(load));
    map_put(&check->bits, load, bits);
    map_put(&check->causes, load, unset_blame(check->unit, bits, unset_cause_of_object(check, access)));
}

/* Reports what goes to global memory unset. It then counts as set, so that one bug is one finding. */
static LLVMValueRef check_result(struct unset_check *check, const struct access *access, LLVMValueRef bits,
                                 LLVMValueRef cause, enum problem problem)
{
    struct unit *unit = check->unit;
    check_position(unit, access->instruction);
    LLVMValueRef is_global = build_is_global(unit, access), set = LLVMConstNull(LLVMTypeOf(bits));
    if (LLVMIsAConstant(is_global) && LLVMIsNull(is_global))
        return bits;
    if (!LLVMIsAConstant(is_global))
        cause = LLVMBuildSelect(unit->builder, is_global, cause, LLVMConstNull(LLVMTypeOf(cause)), "");
    unset_report_if(check, access->instruction, cause, problem);
    return LLVMIsAConstant(is_global) ? set : LLVMBuildSelect(unit->builder, is_global, set, bits, "");
}

static void follow_store(struct unset_check *check, const struct access *access)
{
    LLVMValueRef store = access->instruction, value = LLVMGetOperand(store, 0);
    unsigned spaces = access->origin->spaces;
    bool is_result = ir_metadata(store, MARK_RESULT) && spaces & 1 << IN_GLOBAL;
    bool keeps_bits = unset_has_shadow(check, access) && !(is_result && spaces == 1 << IN_GLOBAL);
    LLVMValueRef bits = keeps_bits ? unset_bits_of(check, value)
                                   : LLVMConstNull(unset_bits_type(check->unit, LLVMTypeOf(value)));
    if (is_result)
        bits = check_result(check, access, bits, unset_cause_of(check, value), PROBLEM_UNSET_STORED);
    store_bits(check->unit, access, place_of(check, access), bits);
}

static LLVMValueRef build_updated_bits(struct unit *unit, LLVMValueRef atomic, LLVMValueRef old,
                                       LLVMValueRef given)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMAtomicRMWBinOp operation =
        LLVMIsAAtomicRMWInst(atomic) ? LLVMGetAtomicRMWBinOp(atomic) : LLVMAtomicRMWBinOpAdd;
    if (operation == LLVMAtomicRMWBinOpXchg)
        return given;
    if (operation == LLVMAtomicRMWBinOpAnd)
        old = LLVMBuildAnd(builder, old, LLVMGetOperand(atomic, 1), "");
    if (operation == LLVMAtomicRMWBinOpOr)
        old = LLVMBuildAnd(builder, old, LLVMBuildNot(builder, LLVMGetOperand(atomic, 1), ""), "");
    return LLVMBuildOr(builder, old, given, "");
}

/* What a compare-exchange expects decides whether it succeeds. Returns the cause of that. */
static LLVMValueRef follow_comparand(struct unset_check *check, LLVMValueRef atomic)
{
    struct unit *unit = check->unit;
    LLVMValueRef compared = unset_cause_of(check, LLVMGetOperand(atomic, 1));
    check_position(unit, atomic);
    LLVMValueRef cause = unset_join(unit, map_get(&check->causes, atomic), compared);
    map_put(&check->causes, atomic, cause);
    map_put(&check->bits, atomic,
            LLVMBuildInsertValue(unit->builder, map_get(&check->bits, atomic),
                                 LLVMBuildIsNotNull(unit->builder, cause, ""), 1, ""));
    return compared;
}

/* Writes only the bits that change, which is rare. Other lanes and threads may be changing the rest. */
static void change_bits(struct unit *unit, LLVMValueRef atomic, struct place place, LLVMValueRef old,
                        LLVMValueRef bits)
{
    LLVMBuilderRef builder = unit->builder;
    begin_if(unit, atomic,
             LLVMBuildAnd(builder, place.exists, LLVMBuildICmp(builder, LLVMIntNE, bits, old, ""), ""));
    LLVMValueRef set = LLVMBuildNot(builder, bits, "");
    LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpOr, place.pointer, LLVMBuildAnd(builder, old, set, ""),
                       LLVMAtomicOrderingMonotonic, false);
    LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAnd, place.pointer, LLVMBuildOr(builder, old, set, ""),
                       LLVMAtomicOrderingMonotonic, false);
}

static void follow_atomic(struct unset_check *check, const struct access *access)
{
    struct unit *unit = check->unit;
    LLVMValueRef atomic = access->instruction,
                 operand = LLVMGetOperand(atomic, LLVMGetNumOperands(atomic) - 1);
    if (map_get(&check->bits, atomic))
        return;
    struct place place = place_of(check, access);
    LLVMValueRef old = load_bits(unit, access, place, atomic);
    LLVMValueRef cause = unset_blame(unit, old, unset_cause_of_object(check, access));
    map_put(&check->causes, atomic, cause);
    map_put(&check->bits, atomic,
            LLVMIsAAtomicRMWInst(atomic) ? old : unset_spread(unit, cause, LLVMTypeOf(atomic)));

    LLVMValueRef given = unset_bits_of(check, operand), given_cause = unset_cause_of(check, operand);
    if (LLVMIsAAtomicCmpXchgInst(atomic)) {
        LLVMValueRef compared = follow_comparand(check, atomic);
        given = LLVMBuildOr(unit->builder, given, unset_spread(unit, compared, LLVMTypeOf(operand)), "");
        given_cause = unset_join(unit, given_cause, compared);
    }
    check_position(unit, atomic);
    LLVMValueRef bits = build_updated_bits(unit, atomic, old, given);
    cause = unset_blame(unit, bits, unset_join(unit, cause, given_cause));
    bits = check_result(check, access, bits, cause, PROBLEM_UNSET_UPDATED);
    if (place.pointer)
        change_bits(unit, atomic, place, old, bits);
}

static void fill_shadow(struct unit *unit, const struct access *access, struct place place, LLVMValueRef bits)
{
    begin_if(unit, access->instruction, place.exists);
    LLVMBuildMemSet(unit->builder, place.pointer, build_inverse(unit, bits), access->bytes,
                    access->alignment);
}

static void check_group_copy(struct unset_check *check, const struct access *source)
{
    struct unit *unit = check->unit;
    struct place from = place_of(check, source);
    LLVMBasicBlockRef head = begin_if(unit, source->instruction, from.exists);
    LLVMValueRef cause = unset_cause_of_object(check, source);
    cause = CHECK_CALL(unit, "__weft_check_copied", LLVMTypeOf(cause), from.pointer, source->bytes, cause);
    unset_report_if(check, source->instruction, end_if(unit, source->instruction, head, cause),
                    PROBLEM_UNSET_STORED);
}

static void follow_copy(struct unset_check *check, const struct access *target)
{
    struct unit *unit = check->unit;
    LLVMBuilderRef builder = unit->builder;
    const struct access *source = map_get(&check->reads, target->instruction);
    if (source && ir_metadata(target->instruction, MARK_RESULT) && source->origin->spaces == 1 << IN_LOCAL)
        check_group_copy(check, source);
    if (!unset_has_shadow(check, target))
        return;
    struct place to = place_of(check, target);
    LLVMValueRef set = LLVMConstNull(LLVMInt8TypeInContext(unit->context));
    if (!source) {
        fill_shadow(unit, target, to, set);
        return;
    }
    struct place from = place_of(check, source);
    LLVMValueRef both = LLVMBuildAnd(builder, to.exists, from.exists, "");
    to.exists = LLVMBuildXor(builder, to.exists, both, "");
    fill_shadow(unit, target, to, set);
    begin_if(unit, target->instruction, both);
    (LLVMIsAMemMoveInst(target->instruction) ? LLVMBuildMemMove : LLVMBuildMemCpy)(
        builder, to.pointer, target->alignment, from.pointer, source->alignment, target->bytes);
}

void unset_follow_write(struct unset_check *check, const struct access *access)
{
    LLVMValueRef write = access->instruction;
    if (LLVMIsAStoreInst(write)) {
        follow_store(check, access);
    } else if (!LLVMIsAMemIntrinsic(write)) {
        follow_atomic(check, access);
    } else if (!LLVMIsAMemSetInst(write)) {
        follow_copy(check, access);
    } else if (unset_has_shadow(check, access)) {
        LLVMValueRef bits = unset_bits_of(check, LLVMGetOperand(write, 1));
        fill_shadow(check->unit, access, place_of(check, access), bits);
    }
}
