#include "compiler/cost/timings.h"
#include "compiler/analysis/objects.h"
#include "compiler/analysis/steps.h"
#include "compiler/bridge/analysis.h"
#include "compiler/vectorize/memory/tables.h"
#include <math.h>
#include <stdlib.h>

/* For a target that gives none of its own. */
enum { TYPICAL_SPARE_REGISTERS = 14 };
static const struct timings TYPICAL = {
    .simple = {0.3, 2, 0, 1},
    .arithmetic = {0.45, 4.5, 0, 1},
    .division = {5, 18, 0, 1},
    .integer_division = {12, 30, 0, 8},
    .shuffle = 0.7,
    .gathered_lane = 1.5,
    .far_gathered_lane = 2.2,
};

static const struct timing FREE = {0};
static const struct timing LIBRARY_CALL = {30, 40, 0, 12};
static const struct timing SCALAR_ACCESS = {0.45, 5, 0, 1};
static const struct timing STRETCH = {6, 35, 0, 24}; /* finding and loading one, and the gather beside it */
static const struct timing LOCAL_ATOMIC = {1.2, 6, 0, 1};
static const struct timing GLOBAL_ATOMIC = {20, 20, 0, 1};

static const double CONTENDED_ATOMIC_CYCLES = 200;
static const double NEW_RUN_CYCLES = 30;
static const double FAR_GATHER_LATENCY = 60;               /* that of its slowest lane */
static const double GUESS_SIZE = 8, MASK_SHUFFLE_SIZE = 5; /* in instructions */
static const double VECTOR_ACCESS_LATENCY = 8;
static const double FAR_WINDOW_CYCLES = 2; /* a vector of global memory seldom comes from the first cache */

static const struct timings *timings_of(const struct unit *unit)
{
    return unit_isa(unit)->timings ?: &TYPICAL;
}

static double register_bytes(const struct unit *unit)
{
    return unit_isa(unit)->register_bytes;
}

double timing_registers(const struct unit *unit, LLVMTypeRef type, unsigned lanes)
{
    if (!LLVMTypeIsSized(type))
        return 0;
    if (ir_is_integer(type) && LLVMGetIntTypeWidth(type) == 1)
        return unit_isa(unit)->has_mask_registers ? 0.25 : 1;
    return ceil((double)LLVMStoreSizeOfType(unit->layout, type) * lanes / register_bytes(unit));
}

double timing_register_count(const struct unit *unit)
{
    return unit_isa(unit)->spare_registers ?: TYPICAL_SPARE_REGISTERS;
}

static bool is_local(LLVMValueRef pointer)
{
    unsigned space = ir_pointer_space(pointer);
    return space == SPACE_LOCAL || space == SPACE_PRIVATE;
}

static struct timing time_call(const struct timings *timings, LLVMValueRef call)
{
    if (ir_calls_prefix(call, CALL_FLUSH))
        return FREE;
    if (ir_calls_prefix(call, "llvm.sqrt"))
        return timings->division;
    if (ir_calls_prefix(call, "llvm.") || ir_calls_prefix(call, CALL_LANEWISE))
        return ir_is_integer(LLVMTypeOf(call)) ? timings->simple : timings->arithmetic;
    if (ir_calls_prefix(call, CALL_CROSS_LANE))
        return timings->division;
    return ir_calls_prefix(call, INTRINSIC_PREFIX) &&
                   (!bridge_has_side_effects(call) || !LLVMGetNumArgOperands(call))
               ? FREE
               : LIBRARY_CALL;
}

static struct timing time_operation(const struct timings *timings, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
    case LLVMBr:
    case LLVMRet:
    case LLVMFreeze:
    case LLVMBitCast:
    case LLVMAlloca:
    case LLVMGetElementPtr:
    case LLVMExtractValue:
        return FREE;
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMMul:
    case LLVMSIToFP:
    case LLVMUIToFP:
    case LLVMFPToSI:
    case LLVMFPToUI:
        return timings->arithmetic;
    case LLVMFDiv:
        return timings->division;
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
        return LLVMIsAConstant(LLVMGetOperand(instruction, 1)) ? (struct timing){2, 8, 0, 5}
                                                               : timings->integer_division;
    case LLVMLoad:
    case LLVMStore:
        return SCALAR_ACCESS;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return is_local(LLVMGetOperand(instruction, 0)) ? LOCAL_ATOMIC : GLOBAL_ATOMIC;
    case LLVMCall:
        return time_call(timings, instruction);
    default:
        return timings->simple;
    }
}

/* Memory serves one long run faster than many short ones. */
static double new_run_cycles(const struct shapes *shapes, LLVMValueRef access)
{
    const struct loop *loop = flow_node_of(shapes->flow, access)->loop;
    int64_t step = loop ? llabs(step_of_address(shapes->flow, loop, ir_access_pointer(access))) : 0;
    return step >= DISTANT_STRIDE_BYTES ? NEW_RUN_CYCLES : step >= FAR_STRIDE_BYTES ? FAR_WINDOW_CYCLES : 0;
}

struct timing timing_scalar(const struct shapes *shapes, LLVMValueRef instruction)
{
    struct timing timing = time_operation(timings_of(shapes->unit), instruction);
    if (ir_access_pointer(instruction))
        timing.issue += new_run_cycles(shapes, instruction);
    if (timing.issue <= timings_of(shapes->unit)->simple.issue)
        return (struct timing){timing.issue * 0.7, timing.latency / 2, 0, timing.size};
    return timing;
}

static bool runs_lane_by_lane(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return !ir_calls_prefix(instruction, CALL_LANEWISE) &&
               !ir_calls_prefix(instruction, CALL_CROSS_LANE) && !ir_calls_prefix(instruction, "llvm.") &&
               !ir_calls(instruction, CALL_BARRIER);
    return ir_access_pointer(instruction);
}

struct timing timing_vector(const struct shapes *shapes, LLVMValueRef instruction)
{
    unsigned lanes = shapes->tile->lanes;
    struct timing timing = time_operation(timings_of(shapes->unit), instruction);
    if (LLVMIsAAtomicRMWInst(instruction) && is_uniform(shapes, LLVMGetOperand(instruction, 0)))
        return (struct timing){5, 12, is_local(LLVMGetOperand(instruction, 0)) ? 1 : CONTENDED_ATOMIC_CYCLES,
                               10};
    if (runs_lane_by_lane(instruction))
        return (struct timing){(timing.issue + SCALAR_ACCESS.issue) * lanes, 0, 2, 4};
    LLVMTypeRef type = LLVMTypeOf(LLVMIsACmpInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction);
    double registers = fmax(1, timing_registers(shapes->unit, type, lanes));
    return (struct timing){timing.issue * registers, timing.latency, 0, timing.size * registers};
}

/* Roughly how many accesses cover one vector's rows. */
static double count_windows(const struct shapes *shapes, const struct bundle *bundle)
{
    const struct shape *shape = shape_of(shapes, bundle->pointer);
    double reach = fmin(register_bytes(shapes->unit), (double)shapes->tile->lanes * bundle->element_size);
    double windows = ceil((double)bundle->length * bundle->element_size / reach);
    int64_t start = 0;
    for (unsigned lane = 1; lane < shapes->tile->lanes; lane++)
        if ((double)llabs(shape_offset(shape, lane) - start) >= reach) {
            start = shape_offset(shape, lane);
            windows += ceil((double)bundle->length * bundle->element_size / reach);
        }
    return windows;
}

static double registers_per_column(const struct shapes *shapes, const struct bundle *bundle)
{
    return ceil((double)shapes->tile->lanes * bundle->element_size / register_bytes(shapes->unit));
}

static double count_transposing_shuffles(const struct shapes *shapes, const struct bundle *bundle)
{
    return registers_per_column(shapes, bundle) * bundle->length * ceil(log2(bundle->length));
}

/* A work-item's own table may fit the first cache where those of all lanes do not. */
static bool stays_near(const struct shapes *shapes, LLVMValueRef pointer)
{
    struct object object = object_of(shapes->unit, pointer);
    bool is_own = object.kind == OBJECT_PRIVATE && LLVMIsAAllocaInst(object.root);
    return is_local(pointer) && !(is_own && object.bound * shapes->tile->lanes > FIRST_CACHE_BYTES);
}

static struct timing time_gather(const struct shapes *shapes, const struct bundle *bundle)
{
    const struct timings *timings = timings_of(shapes->unit);
    double lanes = shapes->tile->lanes;
    bool is_near = stays_near(shapes, bundle->pointer);
    double shuffles = count_transposing_shuffles(shapes, bundle);
    double cycles = lanes * (is_near ? timings->gathered_lane : timings->far_gathered_lane);
    return (struct timing){cycles + shuffles * timings->shuffle,
                           cycles + (is_near ? VECTOR_ACCESS_LATENCY : FAR_GATHER_LATENCY), 0,
                           bundle->length > 1 ? 2 * lanes + shuffles : 4};
}

static double window_cycles(const struct shapes *shapes, const struct bundle *bundle, bool is_dense)
{
    if (is_local(bundle->pointer))
        return SCALAR_ACCESS.issue;
    bool walks_far_rows = flow_node_of(shapes->flow, bundle->anchor)->loop &&
                          llabs(shape_offset(shape_of(shapes, bundle->pointer), 1)) >= FAR_STRIDE_BYTES;
    /* Many rows at once overtax the caches' sets and prefetchers. */
    return (is_dense ? FAR_WINDOW_CYCLES : SCALAR_ACCESS.issue) *
           (walks_far_rows ? shapes->tile->vectors : 1);
}

static struct timing time_windows(const struct shapes *shapes, const struct bundle *bundle, bool is_masked)
{
    const struct timings *timings = timings_of(shapes->unit);
    const struct shape *shape = shape_of(shapes, bundle->pointer);
    double registers = registers_per_column(shapes, bundle) * bundle->length;
    double windows = count_windows(shapes, bundle);
    double shuffles = count_transposing_shuffles(shapes, bundle);
    if (bundle_runs_across_vectors(shapes, bundle)) {
        windows = fmax(registers, windows / shapes->tile->vectors);
        shuffles = registers * log2(shapes->tile->vectors);
    }
    shuffles += fmax(0, windows - registers);

    int64_t last = shape_offset(shape, shapes->tile->lanes - 1);
    bool reorders_mask = is_masked && last != (int64_t)(shapes->tile->lanes - 1) * bundle->element_size;
    double extra =
        (shape->kind == SHAPE_GUESSED ? GUESS_SIZE : 0) + (reorders_mask ? MASK_SHUFFLE_SIZE * windows : 0);
    return (struct timing){
        .issue = windows * window_cycles(shapes, bundle, last && windows <= 2 * registers) +
                 shuffles * timings->shuffle + extra * timings->simple.issue,
        .latency = VECTOR_ACCESS_LATENCY + shuffles / 2,
        .once = last ? new_run_cycles(shapes, bundle->anchor) : 0,
        .size = windows + shuffles + extra,
    };
}

static struct timing time_look_up(const struct timings *timings, const struct bundle *bundle,
                                  struct table_plan table)
{
    double permutes = table.pieces * bundle->length;
    struct timing timing = {permutes * (timings->shuffle + timings->simple.issue), VECTOR_ACCESS_LATENCY,
                            table.pieces, 3 * permutes};
    if (table.is_stretch)
        timing =
            (struct timing){timing.issue + STRETCH.issue, STRETCH.latency, 0, timing.size + STRETCH.size};
    return timing;
}

struct timing timing_bundle(const struct shapes *shapes, const struct bundle *bundle)
{
    if (!shape_has_base(shape_of(shapes, bundle->pointer))) {
        struct table_plan table = table_plan(shapes, bundle);
        return table.pieces ? time_look_up(timings_of(shapes->unit), bundle, table)
                            : time_gather(shapes, bundle);
    }
    bool is_masked = shapes->divergence[flow_node_of(shapes->flow, bundle->anchor)->index].is_partial;
    bool is_sparse = count_windows(shapes, bundle) > masked_window_limit(shapes->tile->lanes, bundle->length);
    return is_masked && is_sparse ? time_gather(shapes, bundle) : time_windows(shapes, bundle, is_masked);
}

bool has_distant_lanes(const struct shape *shape)
{
    return !shape_has_base(shape) || llabs(shape_offset(shape, 1)) >= CACHE_LINE / 2;
}
