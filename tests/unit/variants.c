/* Which variants a kernel gets, and the facts that guard them. Heat is added by hand, so no test waits for
 * a kernel to become hot. */
#define range pool_range /* the test support has a struct of the same name */
#include "runtime/program/dispatch.h"
#include "runtime/variants/tuning.h"
#include "util/clock.h"
#undef range
#undef COUNT_OF
#include "support/child.h"
#include <stdio.h>
#include <unistd.h>

enum { ITEMS = 64, GROUP = 16 };

static cl_mem input, output;

/* Programs with different tags share nothing in the cache. */
static cl_kernel make_scale(int tag)
{
    char options[32];
    (void)sprintf(options, "-DTAG=%d", tag);
    cl_kernel kernel = build_kernel(SOURCE(kernel void scale(global int *out, global int *in, int factor) {
                                        out[get_global_id(0)] = in[get_global_id(0)] * factor;
                                        out[get_global_id(0)] ^= factor < 0 ? TAG : 0;
                                    }),
                                    options, "scale");
    assert_ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), &output));
    assert_ok(clSetKernelArg(kernel, 1, sizeof(cl_mem), &input));
    return kernel;
}

static struct dispatch *dispatch_of(cl_kernel kernel, size_t offset, size_t items)
{
    const struct ndrange range = {1, {offset}, {items, 1, 1}, {GROUP, 1, 1}};
    return dispatch_create(kernel, kernel->compiled, &kernel->arguments, &range);
}

/* Launches and checks the kernel, heats its variant if asked, and gives the one that would run next. */
static struct variant *launch(cl_kernel kernel, int factor, bool heat)
{
    int results[ITEMS];
    assert_ok(clSetKernelArg(kernel, 2, sizeof factor, &factor));
    kernel->compiled->is_tuning = true; /* or a launch that is preempted could count as hot */
    assert_ok(enqueue_range(kernel, RANGE(ITEMS, GROUP)));
    read_buffer(output, sizeof results, results);
    kernel->compiled->is_tuning = false;
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(results[i], i * factor);

    struct compiled_kernel *compiled = kernel->compiled;
    struct dispatch *dispatch = dispatch_of(kernel, 0, ITEMS);
    const struct launch *record = dispatch->grid.launch;
    if (heat && !variants_select(compiled, record)->is_final)
        tuning_add_heat(compiled, variants_select(compiled, record), record, (uint64_t)1000 * SECOND);
    while (compiled->is_tuning)
        usleep(1000);
    struct variant *variant = variants_select(compiled, record);
    command_destroy(&dispatch->command);
    return variant;
}

static bool knows_factor(cl_kernel kernel, const struct variant *variant)
{
    for (uint32_t i = 0; i < variant->recipe->word_count; i++)
        if (variant->recipe->words[i].index * sizeof(uint32_t) == kernel->arguments.infos[2].offset)
            return true;
    return false;
}

static void a_hot_kernel_is_tuned_and_a_later_program_starts_tuned(void **state)
{
    (void)state;
    cl_kernel kernel = make_scale(1);
    assert_false(launch(kernel, 3, false)->recipe->is_tuned);
    struct variant *tuned = launch(kernel, 3, true);
    assert_true(tuned->recipe->is_tuned && knows_factor(kernel, tuned));
    assert_true(launch(kernel, 3, false)->is_final);
    assert_ptr_not_equal(launch(kernel, 4, false), tuned);

    cl_kernel later = make_scale(1);
    assert_true(recipe_equals(launch(later, 3, false)->recipe, tuned->recipe));
    assert_false(launch(later, 5, false)->recipe->is_tuned);
    assert_ok(clReleaseKernel(later));
    assert_ok(clReleaseKernel(kernel));
}

static void alternating_values_share_a_variant_and_then_get_one_each(void **state)
{
    (void)state;
    cl_kernel kernel = make_scale(2);
    launch(kernel, 1, false);
    struct variant *shared = launch(kernel, 2, true);
    assert_true(shared->recipe->is_tuned && !knows_factor(kernel, shared));
    assert_ptr_equal(launch(kernel, 1, false), shared);
    struct variant *one = launch(kernel, 1, true), *two = launch(kernel, 2, true);
    assert_true(one != two && knows_factor(kernel, one) && knows_factor(kernel, two));
    assert_ok(clReleaseKernel(kernel));
}

static void a_changing_value_stops_costing_variants(void **state)
{
    (void)state;
    cl_kernel kernel = make_scale(3);
    for (int factor = 0; factor < 8; factor++)
        launch(kernel, factor, true);
    struct variant *newest = kernel->compiled->variants, *general = launch(kernel, 8, true);
    assert_true(general->recipe->is_tuned && general->is_final && !knows_factor(kernel, general));
    for (int factor = 9; factor < 40; factor++)
        assert_ptr_equal(launch(kernel, factor, true), general);
    assert_ptr_equal(kernel->compiled->variants, newest);
    assert_ok(clReleaseKernel(kernel));
}

static struct variant *find_challenger(struct compiled_kernel *compiled, struct variant *incumbent)
{
    tuning_seek_challenger(compiled, incumbent, (uint64_t)1000 * SECOND);
    while (compiled->is_tuning)
        usleep(1000);
    struct variant *challenger = incumbent->challenger;
    assert_non_null(challenger);
    assert_false(recipe_equals(challenger->recipe, incumbent->recipe));
    return challenger;
}

/* Brings about a trial, and runs pairs of the given times until it is decided. Returns the challenger. */
static struct variant *hold_trial(struct compiled_kernel *compiled, struct variant *incumbent,
                                  uint64_t incumbent_time, uint64_t challenger_time)
{
    struct variant *challenger = find_challenger(compiled, incumbent);
    while (incumbent->challenger)
        tuning_add_pair(compiled, challenger, incumbent_time, challenger_time);
    return challenger;
}

static void a_challenger_takes_over_only_if_it_is_clearly_faster(void **state)
{
    (void)state;
    cl_kernel kernel = make_scale(5);
    launch(kernel, 3, true);
    struct variant *incumbent = launch(kernel, 3, false);
    incumbent->code.info.challengers = 1 << TILING_WIDER | 1 << TILING_NARROWER;
    hold_trial(kernel->compiled, incumbent, 1000, 990);
    assert_ptr_equal(launch(kernel, 3, false), incumbent);
    struct variant *winner = hold_trial(kernel->compiled, incumbent, 1000, 800);
    assert_ptr_equal(launch(kernel, 3, false), winner);

    cl_kernel later = make_scale(5);
    assert_true(recipe_equals(launch(later, 3, false)->recipe, winner->recipe));
    assert_ok(clReleaseKernel(later));
    assert_ok(clReleaseKernel(kernel));
}

/* Returns how many of the launches the challenger ran. Their sizes take `sizes` values in turn. */
static unsigned take_turns(struct compiled_kernel *compiled, struct variant *incumbent, unsigned sizes,
                           double challenger_slowdown)
{
    unsigned count = 0;
    for (unsigned i = 0; i < 1000; i++) {
        struct whole_turn turn = tuning_begin_turn(compiled, incumbent, 100 + i % sizes);
        uint64_t time = (uint64_t)((MILLISECOND + i) * (turn.challenger ? challenger_slowdown : 1));
        count += turn.challenger != NULL;
        trial_budget_earn(&compiled->launches.budget, turn.challenger ? 0 : time);
        tuning_end_turn(compiled, incumbent, turn, time);
    }
    return count;
}

static void whole_launches_hold_a_trial_within_the_budget(void **state)
{
    (void)state;
    cl_kernel kernel = make_scale(11);
    launch(kernel, 3, true);
    struct variant *incumbent = launch(kernel, 3, false);
    incumbent->code.info.challengers = 1 << TILING_WIDER | 1 << TILING_NARROWER;
    find_challenger(kernel->compiled, incumbent);
    assert_int_equal(take_turns(kernel->compiled, incumbent, 2, 0.5), 0);
    kernel->compiled->launches.budget.balance = 0;
    assert_in_range(take_turns(kernel->compiled, incumbent, 1, 11), 1, 3);
    while (incumbent->challenger)
        take_turns(kernel->compiled, incumbent, 1, 11);
    assert_ptr_equal(launch(kernel, 3, false), incumbent);

    struct variant *winner = find_challenger(kernel->compiled, incumbent);
    take_turns(kernel->compiled, incumbent, 1, 0.8);
    assert_ptr_equal(launch(kernel, 3, false), winner);
    assert_ok(clReleaseKernel(kernel));
}

static void wins_in_different_choices_combine(void **state)
{
    (void)state;
    enum { DIRECT = 1 << TILING_DIRECT, DENSER = 1 << TILING_DENSER, WIDER = 1 << TILING_WIDER };
    cl_kernel kernel = make_scale(7);
    launch(kernel, 3, true);
    struct variant *estimated = launch(kernel, 3, false);
    estimated->code.info.challengers = DIRECT | DENSER | WIDER;
    struct variant *first = hold_trial(kernel->compiled, estimated, 1000, 800);
    assert_int_equal(tiling_options(first->recipe->tiling), DIRECT);
    first->code.info.challengers = DIRECT | DENSER | WIDER;
    struct variant *loser = hold_trial(kernel->compiled, first, 1000, 1200);
    assert_int_equal(tiling_options(loser->recipe->tiling), DIRECT | DENSER);
    struct variant *second = hold_trial(kernel->compiled, first, 1000, 800);
    assert_int_equal(tiling_options(second->recipe->tiling), DIRECT | WIDER);
    assert_ptr_equal(launch(kernel, 3, false), second);

    /* No option is tried twice, by the winner or by those that it beat. */
    second->code.info.challengers = DIRECT | DENSER | WIDER;
    for (struct variant **variant = (struct variant *[]){estimated, first, second, NULL}; *variant;
         variant++) {
        tuning_seek_challenger(kernel->compiled, *variant, (uint64_t)1000 * SECOND);
        assert_false(kernel->compiled->is_tuning || (*variant)->challenger);
    }

    /* A later program starts from both wins, and may give up one and keep the other. */
    cl_kernel later = make_scale(7);
    struct variant *stored = launch(later, 3, false);
    assert_true(recipe_equals(stored->recipe, second->recipe));
    launch(later, 3, false);
    stored->code.info.challengers = DIRECT;
    assert_int_equal(tiling_options(hold_trial(later->compiled, stored, 1000, 800)->recipe->tiling), WIDER);
    assert_ok(clReleaseKernel(later));
    assert_ok(clReleaseKernel(kernel));
}

static void tilings_are_read_from_lists_of_names(void **state)
{
    (void)state;
    struct tiling tiling;
    for (enum tiling_option option = 0; option < TILING_OPTION_COUNT; option++) {
        assert_true(tiling_parse(tiling_option_name(option), &tiling));
        assert_int_equal(tiling_options(tiling), option ? 1 << option : 0);
    }
    assert_true(tiling_parse("denser,narrower,direct,unrolled", &tiling));
    assert_true(tiling.tile == TILING_NARROWER && tiling.unrolling == TILING_UNROLLED &&
                tiling.atomics == TILING_DIRECT && tiling.lanes == TILING_DENSER);
    static const char *const bad[] = {"",
                                      "auto",
                                      "wide",
                                      "widerr",
                                      "wider,",
                                      ",wider",
                                      "wider,wider",
                                      "wider,direct,switched",
                                      "rolled,unrolled"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(tiling_parse(bad[i], &tiling));
}

static void a_few_heavy_pairs_outweigh_many_light_ones(void **state)
{
    (void)state;
    const struct trial_rules rules = {24, -24, 256};
    struct trial trial = {0};
    enum trial_outcome outcome = TRIAL_OPEN;
    for (unsigned pair = 0; outcome == TRIAL_OPEN; pair++)
        outcome =
            pair % 8 ? trial_add_pair(&trial, rules, 100, 80) : trial_add_pair(&trial, rules, 10000, 15000);
    assert_int_equal(outcome, TRIAL_LOST);
}

static cl_kernel inherited;

static void tune_inherited(void)
{
    struct dispatch *dispatch = dispatch_of(inherited, 0, ITEMS);
    struct compiled_kernel *compiled = inherited->compiled;
    const struct launch *record = dispatch->grid.launch;
    tuning_add_heat(compiled, variants_select(compiled, record), record, (uint64_t)1000 * SECOND);
    while (tuning_is_running(compiled))
        usleep(1000);
    assert_true(variants_select(compiled, record)->recipe->is_tuned);
}

static void a_child_that_was_forked_during_tuning_tunes_for_itself(void **state)
{
    (void)state;
    if (IS_SANITIZED)
        skip();
    inherited = make_scale(6);
    launch(inherited, 3, false);
    assert_true(tuning_begin(inherited->compiled));
    assert_true(succeeds_in_child(tune_inherited));
    assert_ok(clReleaseKernel(inherited));
}

static void baselines_know_a_few_image_formats_and_then_none(void **state)
{
    (void)state;
    static const cl_channel_type types[] = {CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32};
    static const cl_channel_order orders[] = {CL_R, CL_RG, CL_RGBA};
    cl_kernel kernel = build_kernel(
        "kernel void red(global uint *out, read_only image1d_t in) { *out = read_imageui(in, 0).x; }", NULL,
        "red");
    kernel->compiled->is_tuning = true;
    for (cl_uint i = 0; i < COUNT_OF(types) * COUNT_OF(orders); i++) {
        cl_uint pixel[4] = {i + 1}, red[1];
        const cl_image_format format = {orders[i / COUNT_OF(types)], types[i % COUNT_OF(types)]};
        const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 1};
        cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixel, NULL);
        run_kernel(kernel, RANGE(1, 1), ARRAY(red), VALUE(image));
        assert_int_equal(red[0], i + 1);
        assert_int_equal(kernel->compiled->variants->recipe->word_count > 1, i < 4);
        assert_ok(clReleaseMemObject(image));
    }
    assert_ok(clReleaseKernel(kernel));
}

static void the_integers_of_a_struct_are_known_and_guarded(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(
        SOURCE(
            typedef struct {
                float unused;
                long sides[2];
            } Shape;
            kernel void area(global int *out, Shape shape) { *out = shape.sides[0] * shape.sides[1]; }),
        NULL, "area");
    struct {
        float unused;
        cl_long sides[2];
    } shape = {0, {1009, 1013}};
    int area[1];
    kernel->compiled->is_tuning = true;
    run_kernel(kernel, RANGE(1, 1), ARRAY(area), VALUE(shape));
    assert_ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), &output));
    struct dispatch *dispatch = dispatch_create(kernel, kernel->compiled, &kernel->arguments,
                                                &(struct ndrange){1, {0}, {1, 1, 1}, {1, 1, 1}});
    tuning_run_now(kernel->compiled, dispatch->grid.launch);
#ifdef __x86_64__
    const struct loaded_code *code = &variants_select(kernel->compiled, dispatch->grid.launch)->code;
    assert_non_null(memmem(code->image, code->info.image_size, area, sizeof area)); /* the product, folded */
#endif
    command_destroy(&dispatch->command);

    shape.sides[1] = 2;
    run_kernel(kernel, RANGE(1, 1), ARRAY(area), VALUE(shape));
    assert_int_equal(*area, 2018);
    assert_ok(clReleaseKernel(kernel));
}

static struct launch facts_of(cl_kernel kernel, size_t offset, size_t items)
{
    struct dispatch *dispatch = dispatch_of(kernel, offset, items);
    struct launch facts = *dispatch->grid.launch;
    command_destroy(&dispatch->command);
    return facts;
}

static void the_record_tells_the_truth(void **state)
{
    (void)state;
    cl_kernel kernel = make_scale(4);
    struct launch facts = facts_of(kernel, 0, ITEMS);
    assert_true(facts.narrow && facts.even && !facts.streaming && (facts.distinct_arguments & 3) == 3);
    assert_int_equal(small_buffer_bytes(facts.small_buffers, 1), ITEMS * sizeof(int));
    assert_false(facts_of(kernel, 0, ITEMS + 1).even);
    assert_false(facts_of(kernel, NARROW_LAUNCH_LIMIT - 1, ITEMS).narrow);

    const cl_buffer_region half = {ITEMS * sizeof(int) / 2, sizeof(int)};
    cl_mem part = clCreateSubBuffer(output, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, NULL);
    assert_ok(clSetKernelArg(kernel, 1, sizeof(cl_mem), &part));
    assert_int_equal(facts_of(kernel, 0, ITEMS).distinct_arguments & 3, 0);

    assert_ok(clSetKernelArgSVMPointer(kernel, 1, &facts));
    facts = facts_of(kernel, 0, ITEMS);
    assert_true(!facts.narrow && (facts.distinct_arguments & 3) == 0);
    assert_ok(clReleaseMemObject(part));
    assert_ok(clReleaseKernel(kernel));
}

static int set_up(void **state)
{
    int values[ITEMS], result = open_device(state);
    for (int i = 0; i < ITEMS; i++)
        values[i] = i;
    input = make_buffer(sizeof values, values);
    output = make_buffer(sizeof values, NULL);
    return result;
}

static bool is_work_bounded(const char *statement)
{
    char source[256];
    snprintf(source, sizeof source, "kernel void test(global int *p) { %s }", statement);
    cl_kernel kernel = build_kernel(source, "", "test");
    assert_ok(clSetKernelArg(kernel, 0, sizeof output, &output));
    struct dispatch *dispatch = dispatch_of(kernel, 0, ITEMS);
    assert_ok(grid_prepare(&dispatch->grid, context));
    bool is_bounded =
        variants_select(dispatch->grid.kernel, dispatch->grid.launch)->code.info.most_instructions;
    command_destroy(&dispatch->command);
    assert_ok(clReleaseKernel(kernel));
    return is_bounded;
}

static void only_straight_code_has_a_bound_on_its_work(void **state)
{
    (void)state;
    assert_true(is_work_bounded("if (p[0]) p[1]++;"));
    assert_false(is_work_bounded("while (*p) p += *p;"));
    assert_false(is_work_bounded("if (*p) goto b; a: p += 2; b: p += *p; if (*p) goto a; *p = 1;"));
    assert_false(is_work_bounded("if (*p) printf(\"%d\", *p);"));
    assert_false(is_work_bounded("__builtin_memset(p, 0, *p);"));
}

static int tear_down(void **state)
{
    assert_ok(clReleaseMemObject(input));
    assert_ok(clReleaseMemObject(output));
    return close_device(state);
}

static void unoptimized_code_from_weftc_is_not_tuned(void **state)
{
    (void)state;
    static unsigned char bytes[1 << 20];
    static const char command[] =
        "cd \"$XDG_CACHE_HOME\" && '" BUILD_FOLDER "/weftc' -o plain.bin '" TESTS_FOLDER
        "/programs/fixtures/rotate.cl' --options=-cl-opt-disable && cat plain.bin";
    FILE *pipe = popen(command, "r"); /* NOLINT(bugprone-command-processor,cert-env33-c): a fixed command */
    assert_non_null(pipe);
    size_t size = fread(bytes, 1, sizeof bytes, pipe);
    assert_int_equal(pclose(pipe), 0);
    cl_program program =
        clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char *[]){bytes}, NULL, NULL);
    assert_ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = make_kernel(program, "rotate_group");
    assert_non_null(kernel->compiled->variants);
    for (const struct variant *variant = kernel->compiled->variants; variant; variant = variant->next)
        assert_true(variant_is_final(variant) && !(variant->code.info.challengers & ~variant->tried_options));
    assert_ok(clReleaseKernel(kernel) | clReleaseProgram(program));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hot_kernel_is_tuned_and_a_later_program_starts_tuned),
        cmocka_unit_test(alternating_values_share_a_variant_and_then_get_one_each),
        cmocka_unit_test(a_changing_value_stops_costing_variants),
        cmocka_unit_test(a_challenger_takes_over_only_if_it_is_clearly_faster),
        cmocka_unit_test(whole_launches_hold_a_trial_within_the_budget),
        cmocka_unit_test(wins_in_different_choices_combine),
        cmocka_unit_test(tilings_are_read_from_lists_of_names),
        cmocka_unit_test(a_few_heavy_pairs_outweigh_many_light_ones),
        cmocka_unit_test(a_child_that_was_forked_during_tuning_tunes_for_itself),
        cmocka_unit_test(baselines_know_a_few_image_formats_and_then_none),
        cmocka_unit_test(the_integers_of_a_struct_are_known_and_guarded),
        cmocka_unit_test(unoptimized_code_from_weftc_is_not_tuned),
        cmocka_unit_test(the_record_tells_the_truth),
        cmocka_unit_test(only_straight_code_has_a_bound_on_its_work),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
