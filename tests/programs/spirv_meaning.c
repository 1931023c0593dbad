/* The corners of SPIR-V that no OpenCL C compiles to: each gives the specified value, or is refused by name.
 */
#include "support/spirv_frame.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 128, GROUP = 32 };

/* Releases the program. */
static cl_kernel kernel_of(cl_program program)
{
    if (clBuildProgram(program, 0, NULL, NULL, NULL, NULL) != CL_SUCCESS)
        fail_msg("%s", build_log(program));
    cl_kernel kernel = make_kernel(program, "k");
    assert_ok(clReleaseProgram(program));
    return kernel;
}

/* `expected` is a C expression of the work-item's number `x`. */
#define assert_gives(program, expected)                     \
    do {                                                    \
        cl_kernel tried = kernel_of(program);               \
        cl_int out[ITEMS] = {0};                            \
        run_kernel(tried, RANGE(ITEMS, GROUP), ARRAY(out)); \
        for (int x = 0; x < ITEMS; x++)                     \
            assert_int_equal(out[x], (cl_int)(expected));   \
        assert_ok(clReleaseKernel(tried));                  \
    } while (0)

static void booleans_have_addresses(void **state)
{
    (void)state;
    assert_gives(MODULE(.declarations =
                            "%four = OpTypeVector %bool 4 %box = OpTypeStruct %bool %four "
                            "%to_box = OpTypePointer Function %box %to_one = OpTypePointer Function %bool "
                            "%yes = OpConstantTrue %bool %no = OpConstantFalse %bool "
                            "%some = OpConstantComposite %four %no %yes %no %no "
                            "%first = OpConstantComposite %box %yes %some",
                        .variables = "%own = OpVariable %to_box Function %first",
                        .body = "%i = OpBitwiseAnd %int %x %c3 %one = OpAccessChain %to_one %own %c1 %i "
                                "%old = OpLoad %bool %one OpStore %one %yes %all = OpLoad %box %own "
                                "%last = OpCompositeExtract %bool %all 1 3 %a = OpSelect %int %old %c1 %c0 "
                                "%r = OpSelect %int %last %c2 %a"),
                 x % 4 == 3 ? 2 : x % 4 == 1);
}

static void dot_products_take_every_width(void **state)
{
    (void)state;
    assert_gives(MODULE(.declarations = "%four = OpTypeVector %float 4 %many = OpTypeVector %float 16 "
                                        "%one = OpConstant %float 1",
                        .body =
                            "%f = OpConvertSToF %float %x %v = OpCompositeConstruct %four %f %one %one %one "
                            "%ones = OpVectorShuffle %four %v %v 1 1 1 1 "
                            "%w = OpCompositeConstruct %many %ones %v %ones %v %d = OpDot %float %w %w "
                            "%r = OpConvertFToS %int %d"),
                 2 * x * x + 14);
    static const char bytes[] = "%a = OpConstant %int 0xff000003 %near = OpConstant %short 32700";
    assert_gives(MODULE(.declarations = bytes,
                        .body =
                            "%b = OpBitwiseOr %int %x %a %d = OpSUDot %long %a %b PackedVectorFormat4x8Bit "
                            "%high = OpShiftRightLogical %long %d %c3 %r = OpUConvert %int %high"),
                 (3 * (x | 3) - 255) >> 3);
    assert_gives(
        MODULE(.declarations = bytes,
               .body =
                   "%d = OpSDotAccSat %short %a %x %near PackedVectorFormat4x8Bit %r = OpSConvert %int %d"),
        x < 23 ? 32700 + 3 * x : 32767);
}

static void undefined_components_are_zero(void **state)
{
    (void)state;
    static const char vectors[] = "%four = OpTypeVector %float 4 %unset = OpUndef %four";
    assert_gives(MODULE(.declarations = vectors,
                        .body = "%f = OpConvertSToF %float %x %v = OpCompositeInsert %four %f %unset 0 "
                                "%d = OpDot %float %v %v %r = OpConvertFToS %int %d"),
                 x * x);
    assert_gives(MODULE(.declarations = vectors,
                        .body = "%f = OpConvertSToF %float %x %all = OpCompositeConstruct %four %f %f %f %f "
                                "%v = OpVectorShuffle %four %all %unset 0 1 5 0xffffffff "
                                "%d = OpDot %float %v %all %r = OpConvertFToS %int %d"),
                 2 * x * x);
}

static void work_groups_fold_narrow_integers(void **state)
{
    (void)state;
    assert_gives(MODULE(.body = "%n = OpUConvert %char %x %m = OpGroupSMin %char %c2 ExclusiveScan %n "
                                "%r = OpSConvert %int %m"),
                 x % GROUP ? x - x % GROUP : 127);
    assert_gives(MODULE(.body = "%n = OpUConvert %char %c3 %m = OpGroupIMulKHR %char %c2 Reduce %n "
                                "%r = OpUConvert %int %m"),
                 1853020188851841 % 256);
}

static void constants_are_computed_as_instructions_are(void **state)
{
    (void)state;
    static const struct {
        const char *opcode, *operands;
        float result;
    } cases[] = {
        {"FRem", "%minus %four", -3},     {"FMod", "%minus %four", 1},   {"FMod", "%four %minus", -3},
        {"FMod", "%minus %minus", -0.0F}, {"QuantizeToF16", "%fine", 1}, {"QuantizeToF16", "%tiny", -0.0F},
        {"Bitcast", "%pair", 2},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        char declarations[512], body[128];
        char *end = stpcpy(declarations,
                           "%minus = OpSpecConstant %float -7 %four = OpConstant %float 4 "
                           "%fine = OpConstant %float 1.0001 %tiny = OpConstant %float -0.00001 "
                           "%two = OpTypeVector %short 2 %low = OpConstant %short 0 "
                           "%high = OpConstant %short 0x4000 %pair = OpConstantComposite %two %low %high ");
        *body = '\0';
        (void)sprintf(i % 2 ? end : body,
                      i % 2 ? "%%f = OpSpecConstantOp %%float %s %s" : "%%f = Op%s %%float %s",
                      cases[i / 2].opcode, cases[i / 2].operands);
        stpcpy(strchr(body, '\0'), " %r = OpBitcast %int %f");
        cl_int bits;
        memcpy(&bits, &cases[i / 2].result, sizeof bits);
        assert_gives(MODULE(.declarations = declarations, .body = body), bits);
    }
}

static void undefined_results_are_the_same_for_constants(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"ShiftLeftLogical %int %c3", "%far", "%hidden_far"},
        {"VectorExtractDynamic %int %pair", "%far", "%hidden_far"},
        {"SDiv %int %c3", "%c0", "%zero"},
        {"ConvertFToS %int", "%huge", "%hidden_huge"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char body[512];
        (void)snprintf(body, sizeof body,
                       "%%zero = OpLoad %%int %%place %%hidden_far = OpIAdd %%int %%far %%zero "
                       "%%f = OpConvertSToF %%float %%zero %%hidden_huge = OpFAdd %%float %%huge %%f "
                       "%%a = Op%s %s %%b = Op%s %s %%same = OpIEqual %%bool %%a %%b %%r = OpSelect %%int "
                       "%%same %%c1 %%c2",
                       cases[i][0], cases[i][1], cases[i][0], cases[i][2]);
        assert_gives(MODULE(.declarations =
                                "%far = OpConstant %int 33 %huge = OpConstant %float 1e20 "
                                "%two = OpTypeVector %int 2 %pair = OpConstantComposite %two %c2 %c3",
                            .body = body),
                     1);
    }
}

static void constant_operations_have_the_defined_values(void **state)
{
    (void)state;
    static const struct {
        const char *type, *opcode, *operands;
        cl_long result;
    } cases[] = {
        {"int", "UDiv", "%c3 %c0", 3},
        {"int", "SRem", "%c3 %c0", 0},
        {"int", "SMod", "%least %minus", 0},
        {"int", "SDiv", "%least %minus", CL_INT_MIN},
        {"int", "SDiv", "%c3 %minus", -3},
        {"int", "ShiftLeftLogical", "%c3 %far", 6},
        {"int", "ShiftRightArithmetic", "%least %minus", -1},
        {"int", "ConvertFToS", "%huge", CL_INT_MAX},
        {"int", "ConvertFToS", "%deep", CL_INT_MIN},
        {"int", "ConvertFToS", "%nan", 0},
        {"int", "ConvertFToU", "%huge", -1},
        {"int", "ConvertFToU", "%deep", 0},
        {"char", "ConvertFToU", "%some", 44},
        {"short", "ConvertFToS", "%huge", -1},
        {"long", "ConvertFToS", "%huge", CL_LONG_MAX},
        {"long", "ConvertFToU", "%huge", -1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char declarations[512], body[256];
        (void)snprintf(declarations, sizeof declarations,
                       "%%far = OpSpecConstant %%int 33 %%minus = OpConstant %%int 0xffffffff "
                       "%%least = OpConstant %%int 0x80000000 %%huge = OpConstant %%float 1e20 "
                       "%%deep = OpConstant %%float -1e20 %%nan = OpConstant %%float 0x1.8p+128 "
                       "%%some = OpConstant %%float 300.5 %%it = OpSpecConstantOp %%%s %s %s "
                       "%%wanted = OpConstant %%long %#llx",
                       cases[i].type, cases[i].opcode, cases[i].operands,
                       (unsigned long long)cases[i].result);
        (void)snprintf(body, sizeof body,
                       "%%whole = Op%s %%long %%it %%same = OpIEqual %%bool %%whole %%wanted "
                       "%%r = OpSelect %%int %%same %%c1 %%c2",
                       strcmp(cases[i].type, "long") == 0 ? "CopyObject" : "SConvert");
        assert_gives(MODULE(.declarations = declarations, .body = body), 1);
    }
}

static void an_entry_point_may_have_any_name(void **state)
{
    (void)state;
    static const char *const names[] = {".Lk",    "\1k",    "a@@b", "a b",     "llvm.k",
                                        "weft.k", "memcpy", "k.1",  "\xc3\xa9"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char filter[128];
        (void)snprintf(filter, sizeof filter,
                       "| spirv-dis | sed '/OpEntryPoint/s/\"k\"/\"%s\"/' | spirv-as -o - -", names[i]);
        size_t size;
        char *module = assemble((struct parts){0}, filter, &size);
        cl_program program = clCreateProgramWithIL(context, module, size, NULL);
        assert_ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
        cl_kernel kernel = make_kernel(program, names[i]);
        cl_int out[ITEMS] = {0};
        run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(out));
        assert_int_equal(out[ITEMS - 1], ITEMS - 1);
        assert_ok(clReleaseKernel(kernel) | clReleaseProgram(program));
        free(module);
    }
}

static void constants_that_do_not_fold_are_computed(void **state)
{
    (void)state;
    assert_gives(
        MODULE(.annotations = "OpDecorate %most SaturatedConversion OpDecorate %up FPRoundingMode RTP "
                              "OpDecorate %ids BuiltIn GlobalInvocationId",
               .declarations = "%huge = OpConstant %float 1e20 %some = OpConstant %float 1.5 "
                               "%most = OpSpecConstantOp %char ConvertFToS %huge "
                               "%up = OpSpecConstantOp %int ConvertFToS %some "
                               "%wider = OpSpecConstantOp %int UConvert %most "
                               "%sum = OpSpecConstantOp %int IAdd %up %wider "
                               "%three = OpTypeVector %long 3 %to_three = OpTypePointer Input %three "
                               "%ids = OpVariable %to_three Input "
                               "%first = OpSpecConstantOp %input InBoundsAccessChain %ids %c0",
               .body = "%a = OpLoad %long %first %b = OpUConvert %int %a %r = OpIAdd %int %b %sum"),
        x + 129);
}

static void a_constant_chain_follows_its_types(void **state)
{
    (void)state;
    assert_gives(MODULE(.declarations =
                            "%box = OpTypeStruct %int %char %to_box = OpTypePointer CrossWorkgroup %box "
                            "%bytes = OpTypePointer CrossWorkgroup %char %one = OpConstant %long 1 "
                            "%nine = OpConstant %char 9 %first = OpConstantComposite %box %c3 %nine "
                            "%v = OpVariable %to_box CrossWorkgroup %first "
                            "%p = OpSpecConstantOp %bytes InBoundsPtrAccessChain %v %c0 %one",
                        .body = "%b = OpLoad %char %p %r = OpUConvert %int %b"),
                 9);
}

/* Taken apart member by member, these would build for hours. */
#define LARGE_TYPES                                                                         \
    "%n = OpConstant %int 50000 %row = OpTypeArray %int %n %box = OpTypeStruct %char %row " \
    "%to_row = OpTypePointer Function %row %to_int = OpTypePointer Function %int "          \
    "%zeros = OpConstantNull %row %empty = OpConstantNull %box "

static void large_values_are_passed_and_selected(void **state)
{
    (void)state;
    assert_gives(
        MODULE(.declarations =
                   "%n = OpConstant %int 16 %wider = OpTypeVector %int 16 %row = OpTypeArray %wider %n "
                   "%zeros = OpConstantNull %row %f = OpTypeFunction %row %row "
                   "%made = OpSpecConstantOp %row CompositeInsert %c3 %zeros 1 0",
               .body = "%a = OpCompositeInsert %row %x %zeros 1 0 %is = OpULessThan %bool %x %c2 "
                       "%b = OpSelect %row %is %made %a OpBranchConditional %is %then %join "
                       "%then = OpLabel %c = OpFunctionCall %row %move %b OpBranch %join "
                       "%join = OpLabel %d = OpPhi %row %c %then %b %start "
                       "%e = OpCompositeExtract %int %d 1 0 %g = OpCompositeExtract %int %d 15 5 %r = OpIAdd "
                       "%int %e %g",
               .ending = "%move = OpFunction %row None %f %p = OpFunctionParameter %row %l = OpLabel "
                         "%h = OpCompositeExtract %int %p 1 0 %i = OpCompositeInsert %row %h %p 15 5 "
                         "OpReturnValue %i OpFunctionEnd"),
        x < 2 ? 6 : x);
    assert_gives(
        MODULE(.declarations = LARGE_TYPES,
               .body =
                   "%a = OpCompositeInsert %row %x %zeros 0 %is = OpULessThan %bool %x %c3 %b = OpSelect "
                   "%row %is %zeros %a "
                   "OpBranch %loop %loop = OpLabel %p = OpPhi %row %b %start %q %loop %q = OpPhi %row %zeros "
                   "%start %p %loop "
                   "%i = OpPhi %int %c0 %start %j %loop %j = OpIAdd %int %i %c1 %more = OpULessThan %bool %i "
                   "%x "
                   "OpBranchConditional %more %loop %end %end = OpLabel %r = OpCompositeExtract %int %p 0"),
        x < 3 || x % 2 ? 0 : x);
    assert_gives(MODULE(.declarations = LARGE_TYPES "%unused = OpTypeFunction %row"), x);
}

static void a_large_constant_holds_a_local_address(void **state)
{
    (void)state;
    assert_gives(
        MODULE(.declarations = LARGE_TYPES
               "%shared = OpTypePointer Workgroup %int %g = OpVariable %shared Workgroup "
               "%pair = OpTypeStruct %shared %row %to_pair = OpTypePointer Function %pair "
               "%to_shared = OpTypePointer Function %shared %both = OpSpecConstantComposite %pair %g %zeros",
               .variables = "%v = OpVariable %to_pair Function",
               .body = "OpStore %g %c3 OpStore %v %both %q = OpAccessChain %to_shared %v %c0 %p = OpLoad "
                       "%shared %q %r = OpLoad %int %p"),
        3);
}

static void large_values_are_values(void **state)
{
    (void)state;
    assert_gives(
        MODULE(.declarations = LARGE_TYPES, .variables = "%v = OpVariable %to_row Function %zeros",
               .body =
                   "%p = OpAccessChain %to_int %v %x OpStore %p %c3 %old = OpLoad %row %v "
                   "%new = OpCompositeInsert %row %x %old 7 %newer = OpCompositeInsert %row %c2 %new 8 "
                   "%boxed = OpCompositeInsert %box %newer %empty 1 OpStore %v %zeros "
                   "%changed = OpCompositeInsert %box %c1 %boxed 1 9 "
                   "%taken = OpCompositeExtract %row %changed 1 OpStore %v %taken "
                   "%a = OpLoad %int %p %b = OpCompositeExtract %int %old 7 "
                   "%c = OpCompositeExtract %int %boxed 1 9 %d = OpIAdd %int %a %b %r = OpIAdd %int %d %c"),
        x == 7   ? 10
        : x == 8 ? 2
        : x == 9 ? 4
                 : 3);
}

static void debug_information_refuses_nothing(void **state)
{
    (void)state;
    size_t size;
    char *module = assemble((struct parts){0}, "", &size);
    /* A source language, and a DebugTypePointer's storage class, that no grammar has. */
    uint32_t quirks[] = {3 << 16 | 3,  999, 1,   5 << 16 | 11, 900, 0, 0,   0,
                         8 << 16 | 12, 2,   901, 900,          3,   2, ~0U, 0};
    strcpy((char *)(quirks + 5), "DebugInfo");
    memcpy(module + size, quirks, sizeof quirks);
    assert_gives(clCreateProgramWithIL(context, module, size + sizeof quirks, NULL), x);
    free(module);
}

static void a_local_variable_starts_anew_in_each_group(void **state)
{
    (void)state;
    static const char body[] = "%i = OpBitwiseAnd %int %x %c1 %one = OpAccessChain %to_one %v %i "
                               "%r = OpLoad %int %one OpControlBarrier %c2 %c2 %fence "
                               "%ignored = OpAtomicIIncrement %int %one %c2 %c0";
#define LOCAL_PAIR(initializer)                                                                           \
    "%pair = OpTypeArray %int %c2 %to_pair = OpTypePointer Workgroup %pair %fence = OpConstant %int 272 " \
    "%to_one = OpTypePointer Workgroup %int %first = " initializer                                        \
    " %v = OpVariable %to_pair Workgroup %first"
    assert_gives(MODULE(.declarations = LOCAL_PAIR("OpConstantComposite %pair %c2 %c3"), .body = body),
                 2 + x % 2);
    assert_gives(MODULE(.declarations = LOCAL_PAIR("OpConstantNull %pair"), .body = body), 0);
}

static void decorations_come_through_ids_and_groups(void **state)
{
    (void)state;
    cl_program program =
        MODULE(.annotations = "OpDecorateId %aligned AlignmentId %late OpDecorate %special SpecId 5 "
                              "OpDecorate %out MaxByteOffset 4096 OpDecorateId %place MaxByteOffsetId %late "
                              "%aligned = OpDecorationGroup %special = OpDecorationGroup "
                              "OpGroupDecorate %aligned %a %b OpGroupDecorate %special %n",
               .declarations = "%a = OpVariable %ints CrossWorkgroup %b = OpVariable %ints CrossWorkgroup "
                               "%late = OpConstant %int 8192 %n = OpSpecConstant %int 1",
               .body =
                   "%p = OpConvertPtrToU %int %a %q = OpConvertPtrToU %int %b %both = OpBitwiseOr %int %p %q "
                   "%rest = OpUMod %int %both %late %r = OpIAdd %int %rest %n");
    assert_ok(clSetProgramSpecializationConstant(program, 5, 4, &(cl_int){42}));
    assert_gives(program, 42);
}

static void a_max_byte_offset_limits_the_argument(void **state)
{
    (void)state;
    const char *const forms[] = {"OpDecorate %out MaxByteOffset 512",
                                 "OpDecorateId %out MaxByteOffsetId %limit"};
    cl_mem fitting = make_buffer(512, NULL), larger = make_buffer(513, NULL);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        cl_kernel kernel =
            kernel_of(MODULE(.annotations = forms[i], .declarations = "%limit = OpConstant %int 512"));
        assert_ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&fitting));
        assert_status(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&larger),
                      CL_MAX_SIZE_RESTRICTION_EXCEEDED);
        assert_ok(clReleaseKernel(kernel));
    }
    assert_ok(clReleaseMemObject(fitting) | clReleaseMemObject(larger));
}

static void volatile_accesses_stay_so(void **state)
{
    (void)state;
    static const char box[] = "%box = OpTypeStruct %int %int %to_box = OpTypePointer CrossWorkgroup %box";
    static const char through_member[] =
        "%b = OpBitcast %to_box %out %m = OpAccessChain %ints %b %c1 %r = OpLoad %int %m";
    static const struct parts cases[] = {
        {.annotations = "OpDecorate %out Volatile", .body = "%r = OpLoad %int %place"},
        {.body = "OpCopyMemory %out %place Volatile %r = OpCopyObject %int %x"},
        {.annotations = "OpMemberDecorate %box 1 Volatile", .declarations = box, .body = through_member},
        {.annotations = "OpDecorate %g Volatile %g = OpDecorationGroup OpGroupMemberDecorate %g %box 1",
         .declarations = box,
         .body = through_member},
        {.annotations = "OpDecorate %out Volatile",
         .declarations = "%to_ints = OpTypePointer Function %ints",
         .variables = "%slot = OpVariable %to_ints Function",
         .body = "OpStore %slot %out %p = OpLoad %ints %slot %r = OpLoad %int %p"},
        {.annotations = "OpDecorate %out Volatile",
         .declarations = "%pair = OpTypeStruct %ints %int %to_pair = OpTypePointer Function %pair "
                         "%to_ints = OpTypePointer Function %ints",
         .variables = "%slot = OpVariable %to_pair Function",
         .body = "%m = OpAccessChain %to_ints %slot %c0 OpStore %m %out %whole = OpLoad %pair %slot "
                 "%p = OpCompositeExtract %ints %whole 0 %r = OpLoad %int %p"},
        {.annotations = "OpDecorate %out Volatile",
         .declarations = "%passing = OpTypeFunction %ints %ints",
         .body = "%p = OpFunctionCall %ints %pass %out %r = OpLoad %int %p",
         .ending =
             "%pass = OpFunction %ints None %passing %given = OpFunctionParameter %ints %first = OpLabel "
             "OpReturnValue %given OpFunctionEnd"},
        {.annotations = "OpDecorate %out Volatile",
         .declarations = "%nowhere = OpConstantNull %ints",
         .body = "OpBranch %before %before = OpLabel OpBranch %loop %loop = OpLabel "
                 "%p = OpPhi %ints %nowhere %before %next %loop %r = OpLoad %int %p "
                 "%next = OpCopyObject %ints %out %again = OpIEqual %bool %r %c0 "
                 "OpBranchConditional %again %loop %after %after = OpLabel"},
        {.annotations = "OpMemberDecorate %box 0 Volatile", .declarations = box, .body = through_member},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t size;
        char *ir = assemble(cases[i], "| " BUILD_FOLDER "/weftc --print-after copies - 2>&1", &size);
        assert_int_equal(strstr(ir, "load volatile") != NULL, i + 1 < COUNT_OF(cases));
        free(ir);
    }
}

/* Neither the module's own, nor one that it is linked with. */
static void no_export_replaces_an_instruction(void **state)
{
    (void)state;
    static const char root[] = "%s = OpIMul %int %x %x %f = OpConvertUToF %float %s "
                               "%root = OpExtInst %float %std sqrt %f %r = OpConvertFToU %int %root";
    assert_gives(MODULE(.annotations = "OpDecorate %own LinkageAttributes \"_Z4sqrtf\" Export",
                        .declarations = "%unary = OpTypeFunction %float %float", .body = root,
                        .ending = "%own = OpFunction %float None %unary %p = OpFunctionParameter %float "
                                  "%l = OpLabel OpReturnValue %p OpFunctionEnd"),
                 x);
    cl_program units[] = {MODULE(.body = root),
                          make_program("__attribute__((overloadable)) float sqrt(float x) { return x; }")};
    for (int i = 0; i < 2; i++)
        assert_ok(clCompileProgram(units[i], 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    cl_program linked = clLinkProgram(context, 0, NULL, "", 2, units, NULL, NULL, NULL);
    cl_kernel kernel = make_kernel(linked, "k");
    cl_int out[4] = {0};
    run_kernel(kernel, RANGE(4, 4), ARRAY(out));
    assert_memory_equal(out, ((cl_int[]){0, 1, 2, 3}), sizeof out);
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseProgram(linked));
    for (int i = 0; i < 2; i++)
        assert_ok(clReleaseProgram(units[i]));
}

static size_t sub_group_answer(cl_kernel kernel, cl_kernel_sub_group_info name, size_t input)
{
    size_t answer;
    assert_ok(
        clGetKernelSubGroupInfo(kernel, device, name, sizeof input, &input, sizeof answer, &answer, NULL));
    return answer;
}

static void a_block_says_how_many_sub_groups_it_can_have(void **state)
{
    (void)state;
    struct parts parts = {
        .declarations = "%bytes = OpTypePointer Generic %int %invoked = OpTypeFunction %void %bytes",
        .body = "%p = OpPtrCastToGeneric %bytes %out %r = OpGetKernelMaxNumSubgroups %int %child %p %c1 %c1",
        .ending = "%child = OpFunction %void None %invoked %q = OpFunctionParameter %bytes %l = OpLabel "
                  "OpReturn OpFunctionEnd"};
    cl_kernel plain = kernel_of(MODULE(.body = NULL));
    size_t size = sub_group_answer(plain, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, ITEMS);
    size_t most = sub_group_answer(plain, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0);
    assert_gives(program_of(parts), most);
    parts.body = "%p = OpPtrCastToGeneric %bytes %out %n = OpIMul %int %x %x "
                 "%r = OpGetKernelLocalSizeForSubgroupCount %int %n %child %p %c1 %c1";
    assert_gives(program_of(parts), (size_t)x * x <= most ? size * x * x : 0);
    assert_ok(clReleaseKernel(plain));
}

static void a_required_number_of_sub_groups_binds_the_launch(void **state)
{
    (void)state;
    static const char *const modes[] = {
        "OpExecutionMode %main SubgroupsPerWorkgroup 3",
        "OpExecutionModeId %main SubgroupsPerWorkgroupId %c3 OpExecutionMode %main SubgroupSize 4",
        "OpExecutionMode %main SubgroupsPerWorkgroup 3 OpExecutionMode %main LocalSize 6 4 1",
    };
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        char annotations[256];
        (void)snprintf(annotations, sizeof annotations, "%s OpDecorate %%count BuiltIn NumSubgroups",
                       modes[i]);
        cl_kernel kernel =
            kernel_of(MODULE(.annotations = annotations,
                             .declarations = "%in = OpTypePointer Input %int %count = OpVariable %in Input",
                             .body = "%r = OpLoad %int %count"));
        assert_int_equal(sub_group_answer(kernel, CL_KERNEL_COMPILE_NUM_SUB_GROUPS, 0), 3);
        assert_int_equal(sub_group_answer(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 2), 0);
        cl_int out[6 * 16] = {0};
        run_kernel(kernel, ((struct range){.global = {6, 16}}), ARRAY(out));
        for (size_t k = 0; k < COUNT_OF(out); k++)
            assert_int_equal(out[k], 3);
        cl_mem buffer = make_buffer(sizeof out, NULL);
        assert_ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer));
        assert_status(enqueue_range(kernel, RANGE(8, 2)), CL_INVALID_WORK_GROUP_SIZE);
        assert_ok(clReleaseMemObject(buffer));
        assert_ok(clReleaseKernel(kernel));
    }
}

static void a_read_without_a_sampler_has_a_level(void **state)
{
    (void)state;
    cl_program program =
        MODULE(.annotations = "OpEntryPoint Kernel %reads \"reads\"",
               .declarations =
                   "%image = OpTypeImage %void 1D 0 0 0 0 Unknown ReadOnly %texel = OpTypeVector %int 4 "
                   "%reading = OpTypeFunction %void %ints %image",
               .ending = "%reads = OpFunction %void None %reading %to = OpFunctionParameter %ints "
                         "%from = OpFunctionParameter %image %l = OpLabel %level = OpLoad %int %to "
                         "%t = OpImageRead %texel %from %c1 Lod %level %red = OpCompositeExtract %int %t 0 "
                         "OpStore %to %red OpReturn OpFunctionEnd");
    assert_ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = make_kernel(program, "reads");
    cl_mem image = clCreateImage(context, 0, &(cl_image_format){CL_R, CL_SIGNED_INT32},
                                 &(cl_image_desc){CL_MEM_OBJECT_IMAGE1D, 8, .num_mip_levels = 3}, NULL, NULL);
    for (size_t level = 0; level < 3; level++)
        assert_ok(clEnqueueWriteImage(queue, image, true, (size_t[]){1, level, 0, 0}, (size_t[]){1, 1, 1}, 0,
                                      0, &(cl_int){70 + (int)level}, 0, NULL, NULL));
    for (int level = 0; level < 3; level++) {
        cl_int value[] = {level};
        run_kernel(kernel, RANGE(1, 1), ARRAY(value), VALUE(image));
        assert_int_equal(*value, 70 + level);
    }
    assert_ok(clReleaseMemObject(image));
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseProgram(program));
}

/* Each also with a fault before it that is forgiven, and at which the validator stops. */
static void what_would_be_dropped_is_refused(void **state)
{
    (void)state;
#define KERNEL_WITH(type)                                                                             \
    {.annotations = "OpEntryPoint Kernel %other \"other\"",                                           \
     .declarations = "%t = " type " %f = OpTypeFunction %void %t",                                    \
     .ending = "%other = OpFunction %void None %f %p = OpFunctionParameter %t %l = OpLabel OpReturn " \
               "OpFunctionEnd"}
    static const struct {
        struct parts parts;
        const char *cause;
    } cases[] = {
        {{.annotations = "OpExecutionMode %main Initializer"}, "no parameter"},
        {{.annotations = "OpExecutionMode %main LocalSize 0 0 0"}, "LocalSize"},
        {{.annotations = "OpExecutionMode %main SubgroupsPerWorkgroup 5000"}, "5000 sub-groups"},
        {{.annotations = "OpDecorate %r FPRoundingMode RTZ"}, "FPRoundingMode"},
        {{.annotations = "OpDecorate %r SaturatedConversion"}, "SaturatedConversion"},
        {{.annotations = "OpDecorate %c1 BuiltIn WorkgroupSize"}, "BuiltIn"},
        {{.annotations = "OpMemberDecorate %s 0 Offset 8", .declarations = "%s = OpTypeStruct %int"},
         "Offset"},
        {{.annotations = "OpMemberDecorate %s 0 Alignment 8", .declarations = "%s = OpTypeStruct %int"},
         "Alignment"},
        {{.annotations = "OpDecorate %v Alignment 8192",
          .declarations = "%p = OpTypePointer Function %int",
          .variables = "%v = OpVariable %p Function"},
         "aligned"},
        {{.annotations = "OpDecorate %v LinkageAttributes \"k\" Export",
          .declarations = "%v = OpVariable %ints CrossWorkgroup"},
         "'k'"},
        {{.body = "%r = OpLoad %int %place MakePointerVisible %c1"}, "MakePointerVisible"},
        {{.body = "%r = OpConvertFToS %int %x"}, "OpConvertFToS"},
        {{.declarations = "%image = OpTypeImage %void 1D 0 0 0 0 Unknown ReadOnly %i = OpUndef %image",
          .body = "%r = OpImageRead %int %i %x ConstOffset %c1"},
         "ConstOffset"},
        {{.declarations = "%v = OpVariable %ints CrossWorkgroup OpStore %v %c1"}, "Store"},
        {{.ending = "OpDecorate %c1 SpecId 1"}, "Decorate"},
        {KERNEL_WITH("OpTypePointer Function %int"), "parameter 0"},
        {KERNEL_WITH("OpTypePointer Generic %int"), "parameter 0"},
        {{.declarations = "%longs = OpTypePointer CrossWorkgroup %long",
          .body = "%p = OpPtrAccessChain %longs %out %x %r = OpCopyObject %int %x"},
         "the indices reach"},
        {{.body = "OpGroupWaitEvents %c3 %c1 %out %r = OpCopyObject %int %x"}, "must be Workgroup"},
        {{.body = "%r = OpGroupAsyncCopy %int %c3 %out %out %c1 %c1 %c0"}, "must be Workgroup"},
        {{.declarations = LARGE_TYPES "%a = OpSpecConstantOp %row CompositeInsert %c1 %zeros 0"},
         "256 scalars"},
        {{.declarations =
              "%n = OpConstant %int 257 %text = OpTypeArray %char %n %blank = OpConstantNull %text "
              "%one = OpConstant %char 1 %a = OpSpecConstantOp %text CompositeInsert %one %blank 0"},
         "256 scalars"},
        {{.declarations =
              "%box = OpTypeStruct %short %char %char %to_box = OpTypePointer CrossWorkgroup %box "
              "%bytes = OpTypePointer CrossWorkgroup %char %two = OpConstant %long 2 "
              "%v = OpVariable %to_box CrossWorkgroup "
              "%p = OpSpecConstantOp %bytes InBoundsPtrAccessChain %v %c0 %two"},
         "64-bit index"},
        {{.declarations = LARGE_TYPES "%f = OpTypeFunction %void %row",
          .ending = "%g = OpFunction %void None %f %p = OpFunctionParameter %row %l = OpLabel OpReturn "
                    "OpFunctionEnd"},
         "OpFunctionParameter"},
        {KERNEL_WITH("OpTypeEvent"), "parameter 0"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        struct parts parts = cases[i / 2].parts;
        char annotations[256];
        (void)snprintf(annotations, sizeof annotations, "%s %s", parts.annotations ?: "",
                       i % 2 ? "OpDecorate %undefined Restrict" : "");
        parts.annotations = annotations;
        cl_program program = program_of(parts);
        assert_status(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
        char *log = build_log(program);
        assert_contains(strsep(&(char *){log}, "\n"), cases[i / 2].cause);
        free(log);
        assert_ok(clReleaseProgram(program));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(booleans_have_addresses),
        cmocka_unit_test(dot_products_take_every_width),
        cmocka_unit_test(undefined_components_are_zero),
        cmocka_unit_test(work_groups_fold_narrow_integers),
        cmocka_unit_test(constants_are_computed_as_instructions_are),
        cmocka_unit_test(undefined_results_are_the_same_for_constants),
        cmocka_unit_test(constant_operations_have_the_defined_values),
        cmocka_unit_test(an_entry_point_may_have_any_name),
        cmocka_unit_test(constants_that_do_not_fold_are_computed),
        cmocka_unit_test(a_constant_chain_follows_its_types),
        cmocka_unit_test(large_values_are_values),
        cmocka_unit_test(large_values_are_passed_and_selected),
        cmocka_unit_test(a_large_constant_holds_a_local_address),
        cmocka_unit_test(debug_information_refuses_nothing),
        cmocka_unit_test(a_local_variable_starts_anew_in_each_group),
        cmocka_unit_test(decorations_come_through_ids_and_groups),
        cmocka_unit_test(a_max_byte_offset_limits_the_argument),
        cmocka_unit_test(volatile_accesses_stay_so),
        cmocka_unit_test(no_export_replaces_an_instruction),
        cmocka_unit_test(a_block_says_how_many_sub_groups_it_can_have),
        cmocka_unit_test(a_required_number_of_sub_groups_binds_the_launch),
        cmocka_unit_test(a_read_without_a_sampler_has_a_level),
        cmocka_unit_test(what_would_be_dropped_is_refused),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
