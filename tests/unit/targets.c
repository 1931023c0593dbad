/* The table of targets, and a made-up target that is one more row, as docs/contributing.md describes. */
#include "runtime/objects/features.h"
#include "runtime/store/compiler_library.h"
#include "runtime/variants/native.h"
#include "support/support.h"
#include <stdlib.h>

static const struct isa made_up = {
    .name = "made-up",
    .triple = "aarch64-unknown-linux-gnu",
    .register_bytes = 32,
};

#define KERNEL(OUT, IN, ...)                                                                      \
    "kernel void k(global " #OUT " *out, global const " #IN " *in, global const int *indices) { " \
    "size_t i = get_global_id(0); " #__VA_ARGS__ " }"

/* Each takes a way of its own on AVX-512, as the instruction shows. */
static const struct {
    const char *source, *instruction;
} samples[] = {
    {KERNEL(float, float, out[i] = in[i] + 1;), "sfence"},
    {"constant int table[32] = {3, 1, 4, 1, 5, 9, 2, 6, [31] = 5};" KERNEL(int, int,
                                                                           out[i] = table[in[i] & 31];),
     "vperm"},
    {KERNEL(float, float, out[i] = sqrt(in[indices[i]]) / in[i];), "vgather"},
    {KERNEL(int, int, if (indices[i] > 0) out[i] = in[i];), "{%k"},
    {KERNEL(float, int, out[i] = convert_float_rtp(in[i]);), "{ru-sae}"},
    {KERNEL(long, long, out[i] = in[i] / indices[i];), "vpmullq"},
    {KERNEL(float, float, out[i] = exp(in[i]) + pow(in[i], 1.7f) + fma(in[i], in[i], 3);), "vscalef"},
    {KERNEL(double, double, out[i] = log(in[i]) + ldexp(in[i], indices[i]);), "vgetmant"},
    {KERNEL(float, float, out[i] = rsqrt(in[i]) + half_recip(in[i]);), "vrsqrt14"},
};

struct build {
    const struct isa *isa;
    const char *source;
    enum build_status status;
    unsigned lanes;
    char *log; /* the IR after each pass, and the assembly */
};

#define KNOW(field, value)                                                                                  \
    (record->field = (value), memset(known_words + offsetof(struct launch, field) / sizeof(record_word), 1, \
                                     sizeof record->field / sizeof(record_word)))

/* The launch that allows the most. */
static void describe_launch(struct launch *record, uint8_t *known_words)
{
    KNOW(work_dim, 1);
    KNOW(local_size[0], 64);
    KNOW(local_size[1], 1);
    KNOW(local_size[2], 1);
    KNOW(narrow, 1);
    KNOW(even, 1);
    KNOW(padded, 1);
    KNOW(streaming, 1);
    KNOW(distinct_arguments, UINT64_MAX);
    KNOW(unwatched_arguments, UINT64_MAX);
}

static enum build_status run_build(const struct compiler_api *compiler, void *data)
{
    struct build *build = data;
    const struct compile_request source = {.source = {"k.cl", build->source, strlen(build->source)},
                                           .options = "",
                                           .extensions = DEVICE_EXTENSIONS_AND_FEATURES,
                                           .device_version = 310};
    struct build_result program = {0};
    struct blob info = {0}, code = {0};
    enum build_status status = compiler->compile(&source, &program);
    if (status == BUILD_OK)
        status = compiler->describe(program.ir, &info, &build->log);
    struct {
        struct launch launch;
        uint64_t arguments[32];
    } record = {0};
    uint8_t known_words[sizeof record / sizeof(record_word)] = {0};
    describe_launch(&record.launch, known_words);
    const struct generate_request request = {
        .ir = program.ir,
        .program = info.data,
        .target = {.isa = build->isa},
        .record = &record.launch,
        .known_words = known_words,
        .tuned = true,
        .trace = {.print_after = "all", .verify = true, .assembly = true}};
    if (status == BUILD_OK)
        status = compiler->generate(&request, &code, &build->log);
    if (status == BUILD_OK)
        build->lanes = ((const struct code_info *)code.data)->lanes;
    free(code.data);
    free(info.data);
    free(program.ir.data);
    free(program.file_list.data);
    free(program.log);
    return status;
}

static struct build build_for(const struct isa *isa, const char *source)
{
    struct build build = {.isa = isa, .source = source};
    build.status = compiler_run(run_build, &build, &build.log);
    return build;
}

static const char *assembly_of(const struct build *build)
{
    assert_int_equal(build->status, BUILD_OK);
    assert_contains(build->log, "\t.text\n");
    return strstr(build->log, "\t.text\n");
}

/* AArch64 names a vector register with the layout of its lanes. */
static bool has_aarch64_vectors(const struct build *build)
{
    return strstr(assembly_of(build), ".4s") || strstr(assembly_of(build), ".2d");
}

static void a_bare_row_gets_vectors_and_nothing_of_x86(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        struct build build = build_for(&made_up, samples[i].source);
        if (!has_aarch64_vectors(&build))
            fail_msg("no vectors for %s", samples[i].source);
        assert_null(strstr(build.log, "x86"));
        assert_null(strstr(build.log, "nontemporal"));
        assert_int_equal(build.lanes, made_up.register_bytes / sizeof(float));
        free(build.log);
    }
}

static void the_samples_reach_what_a_full_row_offers(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        struct build build = build_for(isa_named("avx512"), samples[i].source);
        if (!strstr(assembly_of(&build), samples[i].instruction))
            fail_msg("no %s for %s", samples[i].instruction, samples[i].source);
        free(build.log);
    }
}

static void gamma_needs_a_row_that_names_sleef(void **state)
{
    (void)state;
    struct build build = build_for(&made_up, KERNEL(double, double, out[i] = tgamma(in[i]);));
    assert_int_equal(build.status, BUILD_FAILED);
    assert_contains(build.log, "this instruction set has no form of '__weft_lanewise_sleef_tgamma");
    free(build.log);
}

static void a_rows_timings_steer_the_cost_model(void **state)
{
    (void)state;
    const struct timing quick = {0.3, 2, 0, 1};
    const char *source = KERNEL(float, float, float x = in[indices[i]]; out[i] = x * x * x + 1;);
    struct isa isa = made_up;
    struct timings timings = {quick, quick, quick, quick, .shuffle = 1, .far_gathered_lane = 0.01};
    isa.timings = &timings;
    struct build with_quick_gathers = build_for(&isa, source);
    timings.far_gathered_lane = 1000;
    struct build with_slow_gathers = build_for(&isa, source);
    assert_true(has_aarch64_vectors(&with_quick_gathers));
    assert_false(has_aarch64_vectors(&with_slow_gathers));
    free(with_quick_gathers.log);
    free(with_slow_gathers.log);
}

static bool native_code_runs(const struct isa *made_for, const struct isa *host)
{
    struct program_info program = {0};
    struct native_code native = {.target = {.isa = made_for, .lanes = 4},
                                 .description = {&program, sizeof program}};
    struct blob bytes = native_pack(&native);
    native.target = (struct target){0};
    bool runs = native_read(&native, bytes, host);
    assert_true(!runs || (native.target.isa == made_for && native.target.lanes == 4));
    free(bytes.data);
    return runs;
}

static void code_runs_on_its_own_row_and_wider_ones(void **state)
{
    (void)state;
    const struct isa *sse = isa_named("sse4.2"), *avx512 = isa_named("AVX512"), *neon = isa_named("neon");
    assert_true(native_code_runs(sse, avx512));
    assert_false(native_code_runs(avx512, sse));
    assert_false(native_code_runs(sse, neon));
    assert_false(native_code_runs(neon, avx512));
    for (const struct isa *isa = isas; isa->name; isa++) {
        assert_true(native_code_runs(isa, isa));
        assert_false(native_code_runs(&made_up, isa));
    }
}

static void every_row_keeps_its_promises(void **state)
{
    (void)state;
    for (const struct isa *isa = isas; isa->name; isa++) {
        assert_in_range(isa->register_bytes, 16, MAX_REGISTER_BYTES);
        assert_true(!isa->also_runs || isa_named(isa->also_runs));
        assert_true(!isa->has_fine_estimates || (isa->has_estimates && isa->has_fma));
        assert_true(!isa->has_math_tables ||
                    (isa->has_fine_estimates && isa->has_exponent_instructions && isa->register_bytes == 64));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bare_row_gets_vectors_and_nothing_of_x86),
        cmocka_unit_test(the_samples_reach_what_a_full_row_offers),
        cmocka_unit_test(gamma_needs_a_row_that_names_sleef),
        cmocka_unit_test(a_rows_timings_steer_the_cost_model),
        cmocka_unit_test(code_runs_on_its_own_row_and_wider_ones),
        cmocka_unit_test(every_row_keeps_its_promises),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
