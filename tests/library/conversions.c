/* Every conversion, in every rounding mode, against exact arithmetic. */
#include "library/elementwise.h"
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *suffix;
    long double (*round)(long double);
} modes[] = {{"_rte", rintl}, {"_rtz", truncl}, {"_rtp", ceill}, {"_rtn", floorl}, {"", NULL}};
enum { MODE_COUNT = COUNT_OF(modes) };

static long double round_to_float(const struct type *type, long double x, long double (*round)(long double))
{
    if (x == 0 || !isfinite(x))
        return x;
    int top = largest_exponent(type), exponent = ilogbl(x) < 1 - top ? 1 - top : ilogbl(x);
    long double unit = ldexpl(1, exponent - type->precision + 1), rounded = round(x / unit) * unit;
    long double largest = ldexpl(2 - ldexpl(2, -type->precision), top);
    if (fabsl(rounded) <= largest)
        return rounded;
    bool rounds_away = round(copysignl(0.75, x)) != 0;
    return copysignl(rounds_away ? INFINITY : largest, x);
}

static void check_to_float(const struct elementwise *run, int mode, int i)
{
    long double x = number_of(run->operand, run->inputs[0][i]);
    assert_element(run, mode, i, round_to_float(run->result, x, modes[mode].round ?: rintl));
}

static void check_to_integer(const struct elementwise *run, int mode, int i)
{
    long double x = number_of(run->operand, run->inputs[0][i]);
    long double whole = (modes[mode].round ?: truncl)(x) + 0.0L;
    long double low = (long double)smallest_integer(run->result),
                high = (long double)largest_integer(run->result);
    assert_element(run, MODE_COUNT + mode, i, isnan(x) ? 0 : whole < low ? low : whole > high ? high : whole);
    if (run->operand->precision == 0)
        assert_element(run, mode, i, number_of(run->result, (uint64_t)(__int128)x & all_bits(run->result)));
    else if (whole >= low && whole <= high)
        assert_element(run, mode, i, whole);
}

static void check_pair(const struct type *from, const struct type *to, int width)
{
    static struct elementwise run;
    char expressions[2 * MODE_COUNT][64];
    run = (struct elementwise){.operand = from, .result = to, .width = width};
    for (int i = 0; i < (to->precision ? MODE_COUNT : 2 * MODE_COUNT); i++) {
        snprintf(expressions[i], sizeof expressions[i], "NAMED(convert_%s, %s%s)(x)", to->name,
                 i < MODE_COUNT ? "" : "_sat", modes[i % MODE_COUNT].suffix);
        run.expressions[i] = expressions[i];
    }
    run_elementwise(&run, 1);
    for (int mode = 0; mode < MODE_COUNT; mode++)
        for (int i = 0; i < VALUE_COUNT; i++)
            (to->precision ? check_to_float : check_to_integer)(&run, mode, i);
}

static void scalars_round_and_saturate(void **state)
{
    (void)state;
    for (int from = 0; from < TYPE_COUNT; from++)
        for (int to = 0; to < TYPE_COUNT; to++)
            check_pair(&types[from], &types[to], 1);
}

static void vectors_convert_each_element(void **state)
{
    (void)state;
    for (size_t i = 1; i < COUNT_OF(widths); i++)
        check_pair(&types[FLOAT], &types[i % 2 ? UCHAR : HALF], widths[i]);
}

static void stepping_rounds_as_the_instructions_do(void **state)
{
    (void)state;
    for (int from = INT; from <= ULONG; from++) {
        check_pair(&types[from], &types[FLOAT], 1);
        check_pair(&types[from], &types[DOUBLE], 1);
    }
    check_pair(&types[DOUBLE], &types[FLOAT], 1);
    check_pair(&types[DOUBLE], &types[HALF], 1);
}

/* Only AVX-512 has instructions with a rounding of their own. The driver reads its settings once. */
static bool passes_without_avx512(void)
{
    pid_t child = fork();
    if (child == 0) {
        setenv("WEFT_ISA", "sse4.2", true);
        const struct CMUnitTest tests[] = {cmocka_unit_test(stepping_rounds_as_the_instructions_do)};
        exit(cmocka_run_group_tests(tests, open_device, close_device));
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_round_and_saturate),
        cmocka_unit_test(vectors_convert_each_element),
    };
    bool stepping_passed = passes_without_avx512();
    return cmocka_run_group_tests(tests, open_device, close_device) != 0 || !stepping_passed;
}
