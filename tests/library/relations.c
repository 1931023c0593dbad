/* Comparisons, classification, votes and shuffles of vectors. */
#include "library/elementwise.h"

static void check_relations(const struct type *type, int width)
{
    static struct elementwise run;
    run = (struct elementwise){type, &types[INT], width,
                               .expressions = {"isequal(x, x)", "isnotequal(x, y)", "isgreater(x, y)",
                                               "isgreaterequal(x, y)", "isless(x, y)", "islessequal(x, y)",
                                               "islessgreater(x, y)", "isordered(x, y)", "isunordered(x, y)",
                                               "isnan(x)", "isinf(x)", "isfinite(x)", "isnormal(x)",
                                               "signbit(x)"}};
    run_elementwise(&run, 4);
    for (int i = 0; i < VALUE_COUNT; i++) {
        long double x = number_of(type, run.inputs[0][i]), y = number_of(type, run.inputs[1][i]);
        bool is_normal = isfinite(x) && fabsl(x) >= ldexpl(1, 1 - largest_exponent(type));
        bool expected[] = {!isnan(x),
                           x != y,
                           isgreater(x, y),
                           x >= y,
                           isless(x, y),
                           x <= y,
                           islessgreater(x, y),
                           !isunordered(x, y),
                           isunordered(x, y),
                           isnan(x),
                           isinf(x),
                           isfinite(x),
                           is_normal,
                           signbit(x)};
        for (size_t relation = 0; relation < COUNT_OF(expected); relation++)
            assert_element(&run, relation, i, width == 1 ? expected[relation] : -expected[relation]);
    }
}

static void truth_is_one_or_all_ones(void **state)
{
    (void)state;
    for (int type = HALF; type <= DOUBLE; type++) {
        check_relations(&types[type], 1);
        check_relations(&types[type], 3);
    }
}

static void check_across_elements(int width)
{
    static struct elementwise run;
    const struct type *type = &types[SHORT];
    run = (struct elementwise){type, type, width,
                               .expressions = {"(T)any(x)", "(T)all(x)", "shuffle(x, NAMED(as_ushort, )(z))",
                                               "shuffle2(x, y, NAMED(as_ushort, )(z))"}};
    run_elementwise(&run, 5);
    for (int i = 0; i < VALUE_COUNT; i++) {
        int first = i - i % width, negatives = 0, choice = (int)run.inputs[2][i] % (2 * width);
        for (int j = first; j < first + width; j++)
            negatives += integer_of(type, run.inputs[0][j]) < 0;
        assert_element(&run, 0, i, negatives > 0);
        assert_element(&run, 1, i, negatives == width);
        assert_element(&run, 2, i, number_of(type, run.inputs[0][first + choice % width]));
        assert_element(&run, 3, i, number_of(type, run.inputs[choice / width][first + choice % width]));
    }
}

static void votes_and_shuffles_see_the_whole_vector(void **state)
{
    (void)state;
    check_across_elements(2);
    check_across_elements(8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(truth_is_one_or_all_ones),
        cmocka_unit_test(votes_and_shuffles_see_the_whole_vector),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
