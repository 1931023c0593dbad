/* Each planted bug is found at its line, and the near misses beside it are not. */
#include "support/planted.h"

static void finds_arithmetic(void **state)
{
    (void)state;
    check_planted("arithmetic.cl", "");
}

static void finds_bad_addresses(void **state)
{
    (void)state;
    check_planted("bounds.cl", "-cl-std=CL3.0");
}

static void finds_races(void **state)
{
    (void)state;
    check_planted("races.cl", "-cl-std=CL3.0");
}

static void finds_divergent_barriers(void **state)
{
    (void)state;
    check_planted("barriers.cl", "-cl-std=CL3.0");
}

static void finds_unset_values(void **state)
{
    (void)state;
    check_planted("unset.cl", "-cl-std=CL3.0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_arithmetic),   cmocka_unit_test(finds_bad_addresses),
        cmocka_unit_test(finds_races),        cmocka_unit_test(finds_divergent_barriers),
        cmocka_unit_test(finds_unset_values),
    };
    return cmocka_run_group_tests(tests, open_checking_device, close_device);
}
