/* Calls builtins/check/races.cl around each access to global or local memory, and at each barrier and each
 * atomic that orders memory. abi/races.h describes the stamps that it keeps.
 *
 * A granule is as large as the kernel's writes allow: each of them covers whole granules, so that two
 * accesses which share one also share a byte.
 *
 * Needs: unit->checker, with each access guarded.
 * Leaves: none of the marks that `check-collectives` made for it. */
#include "compiler/analysis/waits.h"
#include "compiler/bridge/analysis.h"
#include "compiler/check/checker.h"
#include "compiler/check/passes.h"
#include "compiler/check/report.h"
#include <llvm-c/DebugInfo.h>
#include <sys/param.h>

static const unsigned space_bits[RACE_SPACES] = {1 << IN_GLOBAL, 1 << IN_LOCAL};

struct race_pass {
    struct unit *unit;
    struct check_needs *needs;
    LLVMValueRef clock;
    uint64_t arguments[RACE_WRITE + 1]; /* for each kind of access, those that it may reach */
    bool has_fence;
    bool polls; /* a branch depends on an atomic or volatile read */
};

/* Consecutive bytes of an access. */
struct span {
    uint64_t start;
    LLVMValueRef bytes;
    unsigned alignment;
};

/* OpenCL C 1.x has no atomic load or store. So programs read what atomics write through `volatile`, and set a
 * flag in that way after a fence. */
static enum race_kind kind_of(const struct race_pass *pass, const struct access *access)
{
    LLVMValueRef instruction = access->instruction;
    if (!access->writes)
        return is_atomic(instruction) || ir_is_volatile(instruction) ? RACE_ATOMIC_READ : RACE_READ;
    bool sets_flag = pass->has_fence && pass->polls && ir_is_volatile(instruction);
    if (!is_atomic(instruction) && !sets_flag)
        return RACE_WRITE;
    return is_update_by_zero(instruction) ? RACE_ATOMIC_READ : RACE_ATOMIC_WRITE;
}

/* `v[i][k]` loads all of v[i], of which other work-items may own the rest. */
static bool is_subscripted(LLVMValueRef vector, unsigned depth)
{
    enum { MAX_DEPTH = 3 };
    FOR_EACH_USE(use, vector) {
        LLVMValueRef user = LLVMGetUser(use);
        bool passes_on = LLVMIsAShuffleVectorInst(user) || (depth == 0 && LLVMIsAPHINode(user));
        if (LLVMIsAExtractElementInst(user)
                ? !LLVMIsAConstant(LLVMGetOperand(user, 1))
                : passes_on && depth < MAX_DEPTH && is_subscripted(user, depth + 1))
            return true;
    }
    return false;
}

static bool is_shared(const struct access *access)
{
    return access->origin->is_checked &&
           access->origin->spaces & (space_bits[RACE_GLOBAL] | space_bits[RACE_LOCAL]);
}

/* ---- What the kernel does ---- */

/* Which fence goes with which relaxed atomic is not worked out. Locks are built from OpenCL C 1.x's
 * exchanges, which are relaxed in SPIR-V. */
static bool may_order(const struct race_pass *pass, LLVMValueRef instruction)
{
    bool is_exchange =
        LLVMIsAAtomicCmpXchgInst(instruction) ||
        (LLVMIsAAtomicRMWInst(instruction) && LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg);
    if (pass->has_fence)
        return is_atomic(instruction) || ir_is_volatile(instruction);
    return is_exchange || (is_atomic(instruction) && orders_memory(instruction));
}

static bool releases(const struct race_pass *pass, const struct access *access)
{
    return kind_of(pass, access) == RACE_ATOMIC_WRITE && may_order(pass, access->instruction);
}

static bool acquires(const struct race_pass *pass, const struct access *access)
{
    return LLVMGetFirstUse(access->instruction) && may_order(pass, access->instruction);
}

/* The rare branches are those of the other checks. */
static bool decides_branch(LLVMValueRef value, unsigned depth)
{
    enum { MAX_DEPTH = 6 };
    FOR_EACH_USE(use, value)
        if ((LLVMIsABranchInst(LLVMGetUser(use)) && !bridge_is_unlikely(LLVMGetUser(use), 0)) ||
            (depth < MAX_DEPTH && decides_branch(LLVMGetUser(use), depth + 1)))
            return true;
    return false;
}

static void survey_write(struct race_pass *pass, const struct access *access)
{
    uint64_t bytes = LLVMIsAConstantInt(access->bytes) ? LLVMConstIntGetZExtValue(access->bytes) : 1;
    uint8_t shift = __builtin_ctzll(bytes | access->alignment);
    for (unsigned space = 0; space < RACE_SPACES; space++)
        if (access->origin->spaces & space_bits[space]) {
            pass->needs->race_traits |= space == RACE_GLOBAL ? RACES_IN_GLOBAL : RACES_IN_LOCAL;
            pass->needs->granule_shifts[space] = MIN(pass->needs->granule_shifts[space], shift);
        }
}

static void survey(struct race_pass *pass)
{
    const struct checker *checker = pass->unit->checker;
    uint16_t *traits = &pass->needs->race_traits;
    for (unsigned i = 0; i < checker->instructions.count; i++) {
        LLVMValueRef instruction = checker->instructions.items[i];
        pass->has_fence |= LLVMIsAFenceInst(instruction) != NULL;
        if (ir_access_pointer(instruction) && (is_atomic(instruction) || ir_is_volatile(instruction)))
            pass->polls = pass->polls || decides_branch(instruction, 0);
        *traits |= ir_calls(instruction, CALL_CHECK_FENCE) ? RACES_WITH_EPOCHS : 0;
        *traits |= ir_calls(instruction, CALL_CHECK_MEETING) ? RACES_WITH_MEETINGS : 0;
        *traits |= ir_calls(instruction, CALL_CHECK_COPY) ? RACES_WITH_COPIES | RACES_WITH_EPOCHS : 0;
    }
    bool has_release = false, has_acquire = false;
    for (unsigned i = 0; i < checker->accesses.count; i++) {
        const struct access *access = checker->accesses.items[i];
        if (!is_shared(access))
            continue;
        pass->arguments[kind_of(pass, access)] |=
            access->origin->is_looked_up ? UINT64_MAX : access->origin->arguments;
        *traits |= kind_of(pass, access) == RACE_ATOMIC_WRITE ? RACES_WITH_ATOMICS : 0;
        has_release |= releases(pass, access);
        has_acquire |= acquires(pass, access);
        if (access->writes)
            survey_write(pass, access);
    }
    *traits |= has_release && has_acquire ? RACES_WITH_RELEASES : 0;
}

/* ---- Accesses ---- */

/* False if the value's elements are too odd to be compared. */
static bool build_digest(struct unit *unit, LLVMValueRef value, LLVMValueRef *digest, unsigned *element_bytes)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(value), element_type = ir_element_type(type), word = LLVMTypeOf(*digest);
    unsigned bits = ir_is_scalar(element_type) ? LLVMSizeOfTypeInBits(unit->layout, element_type) : 0;
    if (!bits || bits > 64 || bits % 8)
        return false;
    for (unsigned i = 0; i < ir_element_count(type); i++) {
        LLVMValueRef element = ir_is_vector(type)
                                   ? LLVMBuildExtractElement(builder, value, ir_int32(unit->context, i), "")
                                   : value;
        element = ir_is_pointer(element_type)
                      ? check_address(unit, element)
                      : LLVMBuildBitCast(builder, element, LLVMIntTypeInContext(unit->context, bits), "");
        *digest = check_digest(unit, *digest, LLVMBuildZExtOrBitCast(builder, element, word, ""));
    }
    *element_bytes = bits / 8;
    return true;
}

/* Returns the form, as abi/races.h has it. */
static unsigned build_value(struct unit *unit, LLVMValueRef write, LLVMValueRef *value)
{
    unsigned element_bytes;
    if (LLVMIsAStoreInst(write))
        return build_digest(unit, LLVMGetOperand(write, 0), value, &element_bytes) ? element_bytes
                                                                                   : VALUE_UNKNOWN;
    LLVMValueRef source = LLVMGetOperand(write, 1);
    *value = LLVMIsAMemSetInst(write) ? LLVMBuildZExt(unit->builder, source, LLVMTypeOf(*value), "")
                                      : check_address(unit, source);
    return LLVMIsAMemSetInst(write) ? VALUE_REPEATS_BYTE : VALUE_AT_ADDRESS;
}

static LLVMValueRef build_is_variable(struct unit *unit, LLVMValueRef object)
{
    LLVMTypeRef flag = LLVMInt32TypeInContext(unit->context);
    return LLVMBuildIsNotNull(
        unit->builder, check_read_field(unit, object, offsetof(struct check_object, is_variable), flag), "");
}

/* Points to a struct race_shadow. */
static LLVMValueRef build_shadow(struct unit *unit, const struct access *access, enum race_space space)
{
    LLVMTypeRef record = check_record_type(unit);
    if (space == RACE_LOCAL)
        return check_read_worker_field(unit, offsetof(struct worker_checks, local_races), record);
    LLVMValueRef object = access->provenance.object;
    if (!access->origin->root || !access->origin->arguments)
        object = LLVMBuildSelect(
            unit->builder, build_is_variable(unit, object),
            check_read_worker_field(unit, offsetof(struct worker_checks, program_data), record), object, "");
    return ir_build_offset(unit->builder, object,
                           ir_int64(unit->context, offsetof(struct check_object, races)));
}

/* From the start of the memory that the shadow describes. */
static LLVMValueRef build_position(struct unit *unit, const struct access *access, enum race_space space)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef offset = access->provenance.offset, root = access->origin->root;
    LLVMTypeRef word = LLVMTypeOf(offset);
    if (space == RACE_GLOBAL)
        return LLVMBuildAdd(
            builder, offset,
            check_read_field(unit, access->provenance.object, offsetof(struct check_object, origin), word),
            "");
    LLVMValueRef worker = ir_build_pure_call(builder, CALL_WORKER, check_record_type(unit), NULL, 0);
    LLVMValueRef start = check_read_field(unit, worker, offsetof(struct worker, local_memory), word);
    if (!root || access->origin->is_looked_up)
        return LLVMBuildSub(builder, check_address(unit, access->pointer), start, "");
    return LLVMBuildAdd(builder, offset, LLVMBuildSub(builder, check_address(unit, root), start, ""), "");
}

static LLVMValueRef build_granule_count(struct unit *unit, LLVMValueRef position, struct span span,
                                        unsigned shift)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef rest = ir_int64(unit->context, (1U << shift) - 1), bytes = span.bytes;
    bool is_within_one = LLVMIsAConstantInt(bytes) && LLVMConstIntGetZExtValue(bytes) <= span.alignment;
    if (span.alignment < 1U << shift && !is_within_one)
        bytes = LLVMBuildAdd(builder, bytes, LLVMBuildAnd(builder, position, rest, ""), "");
    return LLVMBuildLShr(builder, LLVMBuildAdd(builder, bytes, rest, ""), ir_int64(unit->context, shift), "");
}

static void watch_span(struct race_pass *pass, const struct access *access, enum race_space space,
                       const char *function, LLVMValueRef shadow, struct span span)
{
    struct unit *unit = pass->unit;
    LLVMContextRef context = unit->context;
    LLVMTypeRef word = LLVMInt64TypeInContext(context);
    LLVMValueRef start = ir_int64(context, span.start), value = LLVMConstNull(word), address = value;
    LLVMValueRef position = LLVMBuildAdd(unit->builder, build_position(unit, access, space), start, "");
    unsigned shift = pass->needs->granule_shifts[space], form = VALUE_UNKNOWN;
    if (kind_of(pass, access) == RACE_WRITE) {
        form = build_value(unit, access->instruction, &value);
        address = check_address(unit, access->pointer);
    }
    unsigned traits =
        pass->needs->race_traits | (ir_metadata(access->instruction, MARK_GROUP_COPY) ? RACES_BY_COPY : 0);
    CHECK_CALL(unit, function, NULL, pass->clock, ir_int32(context, traits), ir_int32(context, space),
               ir_int32(context, kind_of(pass, access)), ir_int32(context, shift), access->provenance.object,
               LLVMBuildAdd(unit->builder, access->provenance.offset, start, ""),
               check_read_field(unit, shadow, offsetof(struct race_shadow, stamps), check_record_type(unit)),
               check_read_field(unit, shadow, offsetof(struct race_shadow, plane_length), word),
               check_read_field(unit, shadow, offsetof(struct race_shadow, fold_shift), word), position,
               build_granule_count(unit, position, span, shift), span.bytes, address, ir_int32(context, form),
               value);
}

/* Calls the function for each run of components that is used. */
static void watch_spans(struct race_pass *pass, const struct access *access, enum race_space space,
                        const char *function, LLVMValueRef shadow)
{
    uint32_t left = access->components;
    if (!left) {
        watch_span(pass, access, space, function, shadow, (struct span){0, access->bytes, access->alignment});
        return;
    }
    uint64_t size = LLVMConstIntGetZExtValue(access->bytes) / (32 - __builtin_clz(left));
    while (left) {
        unsigned first = __builtin_ctz(left), count = __builtin_ctz(~(left >> first));
        left &= ~0U << (first + count);
        struct span span = {first * size, ir_int64(pass->unit->context, count * size),
                            1U << __builtin_ctzll(access->alignment | first * size)};
        watch_span(pass, access, space, function, shadow, span);
    }
}

/* Whether the access is to one buffer, through whose own argument nothing can race with it. */
static bool is_alone_in_buffer(const struct race_pass *pass, const struct access *access)
{
    enum race_kind kind = kind_of(pass, access);
    uint64_t rivals = pass->arguments[RACE_WRITE] | (uint64_t)1 << 63;
    if (kind == RACE_READ || kind == RACE_ATOMIC_WRITE)
        rivals |= pass->arguments[kind ^ RACE_ATOMIC_WRITE];
    return ir_calls_prefix(access->origin->root, CALL_BUFFER) && !(access->origin->arguments & rivals);
}

/* A variant that knows the buffers to be distinct drops the check. */
static LLVMValueRef build_may_overlap(struct unit *unit, uint64_t argument)
{
    LLVMValueRef launch = ir_build_pure_call(
        unit->builder, CALL_LAUNCH, LLVMPointerTypeInContext(unit->context, SPACE_CONSTANT), NULL, 0);
    LLVMValueRef distinct = check_read_field(unit, launch, offsetof(struct launch, distinct_arguments),
                                             LLVMInt64TypeInContext(unit->context));
    return LLVMBuildIsNull(unit->builder,
                           LLVMBuildAnd(unit->builder, distinct, ir_int64(unit->context, argument), ""), "");
}

static LLVMValueRef build_is_watched(struct race_pass *pass, const struct access *access,
                                     enum race_space space, LLVMValueRef shadow)
{
    struct unit *unit = pass->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef is_watched = LLVMBuildIsNotNull(builder, access->bytes, "");
    if (access->origin->is_looked_up || access->origin->spaces != space_bits[space]) {
        LLVMValueRef actual =
            check_read_field(unit, access->provenance.object, offsetof(struct check_object, space),
                             LLVMInt32TypeInContext(unit->context));
        LLVMValueRef wanted = ir_int32(unit->context, space == RACE_LOCAL ? IN_LOCAL : IN_GLOBAL);
        is_watched =
            LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntEQ, actual, wanted, ""), is_watched, "");
    }
    if (space == RACE_LOCAL)
        return is_watched;
    LLVMValueRef stamps =
        check_read_field(unit, shadow, offsetof(struct race_shadow, stamps), check_record_type(unit));
    is_watched = LLVMBuildAnd(builder, LLVMBuildIsNotNull(builder, stamps, ""), is_watched, "");
    if (is_alone_in_buffer(pass, access))
        is_watched =
            LLVMBuildAnd(builder, build_may_overlap(unit, access->origin->arguments), is_watched, "");
    return is_watched;
}

static void watch_before(struct race_pass *pass, const struct access *access, enum race_space space,
                         const char *function, LLVMValueRef next)
{
    struct unit *unit = pass->unit;
    LLVMPositionBuilderBefore(unit->builder, next);
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(access->instruction));
    LLVMValueRef shadow = build_shadow(unit, access, space);
    check_enter_if(unit, next, build_is_watched(pass, access, space, shadow));
    watch_spans(pass, access, space, function, shadow);
}

static void watch_access(struct race_pass *pass, const struct access *access, enum race_space space)
{
    LLVMValueRef instruction = access->instruction;
    if (kind_of(pass, access) != RACE_WRITE) {
        watch_before(pass, access, space, "__weft_race_read", instruction);
        return;
    }
    watch_before(pass, access, space, "__weft_race_after_write", LLVMGetNextInstruction(instruction));
    watch_before(pass, access, space, "__weft_race_before_write", instruction);
}

/* ---- Order ---- */

static void watch(struct race_pass *pass, const struct access *access)
{
    bool has_releases = pass->needs->race_traits & RACES_WITH_RELEASES;
    check_position(pass->unit, LLVMGetNextInstruction(access->instruction));
    if (has_releases && acquires(pass, access))
        CHECK_CALL(pass->unit, "__weft_race_acquire", NULL, pass->clock);
    for (unsigned space = 0; space < RACE_SPACES; space++)
        if (access->origin->spaces & space_bits[space] &&
            pass->needs->race_traits & (space == RACE_GLOBAL ? RACES_IN_GLOBAL : RACES_IN_LOCAL))
            watch_access(pass, access, space);
    check_position(pass->unit, access->instruction);
    if (has_releases && releases(pass, access))
        CHECK_CALL(pass->unit, "__weft_race_release", NULL, pass->clock);
}

/* Calls the function in place of each mark, with the clock and the mark's arguments. */
static void resolve_marks(struct race_pass *pass, const char *mark, const char *function)
{
    LLVMValueRef declaration = LLVMGetNamedFunction(pass->unit->module, mark);
    while (declaration && LLVMGetFirstUse(declaration)) {
        LLVMValueRef call = LLVMGetUser(LLVMGetFirstUse(declaration));
        check_position(pass->unit, call);
        unsigned count = LLVMGetNumArgOperands(call);
        LLVMValueRef arguments[count + 1];
        arguments[0] = pass->clock;
        for (unsigned i = 0; i < count; i++)
            arguments[i + 1] = LLVMGetOperand(call, i);
        ir_replace(call, check_call(pass->unit, function, LLVMTypeOf(call), arguments, count + 1));
    }
}

bool check_races(struct unit *unit)
{
    struct race_pass pass = {.unit = unit, .needs = &unit->code.needs};
    pass.needs->granule_shifts[RACE_GLOBAL] = pass.needs->granule_shifts[RACE_LOCAL] = LARGEST_GRANULE_SHIFT;
    survey(&pass);
    check_position(unit, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(unit->kernel)));
    pass.clock =
        ir_build_variable(unit->builder, LLVMArrayType2(LLVMInt64TypeInContext(unit->context),
                                                        sizeof(struct race_clock) / sizeof(uint64_t)));
    CHECK_CALL(unit, "__weft_race_start", NULL, pass.clock, ir_int32(unit->context, pass.needs->race_traits));
    const struct list *accesses = &unit->checker->accesses;
    for (unsigned i = accesses->count; i-- > 0;) {
        const struct access *access = accesses->items[i];
        if (is_shared(access) && !(access->components && is_subscripted(access->instruction, 0)))
            watch(&pass, access);
    }
    resolve_marks(&pass, CALL_CHECK_FENCE, "__weft_race_barrier");
    resolve_marks(&pass, CALL_CHECK_MEETING, "__weft_race_meeting");
    resolve_marks(&pass, CALL_CHECK_COPY, "__weft_race_copy");
    return true;
}
