/* The instruction set follows from feature bits alone. */
#include "devices/cpu/isa.h"
#include "support/support.h"

#ifdef __x86_64__
/* As CPUID gives them. */
static const struct x86_features qemu64 = {0x80002001, 0, 0x00000005, 0},
                                 nehalem = {0x00982201, 0, 0x00000001, 0},
                                 sandy_bridge = {0x1fbae3ff, 0, 0x00000001, 0x07},
                                 haswell = {0x7ffafbff, 0x000027ab, 0x00000021, 0x07},
                                 knights_landing = {0x7ff8f3bf, 0x1c0d23ab, 0x00000121, 0xe7},
                                 skylake_server = {0x7ffefbff, 0xd39ffffb, 0x00000121, 0xe7};

static void known_processors_have_their_levels(void **state)
{
    (void)state;
    assert_int_equal(x86_level(qemu64), 1);
    assert_int_equal(x86_level(nehalem), 2);
    assert_int_equal(x86_level(sandy_bridge), 2);
    assert_int_equal(x86_level(haswell), 3);
    assert_int_equal(x86_level(knights_landing), 3);
    assert_int_equal(x86_level(skylake_server), 4);
}

/* A hypervisor or an operating system may withhold any one thing. */
static void one_missing_feature_lowers_the_level(void **state)
{
    (void)state;
    static const struct {
        struct x86_features hidden;
        unsigned level;
    } cases[] = {
        {{.basic = 1 << 20}, 1},      {{.basic = 1 << 23}, 1},    {{.basic = 1 << 12}, 2},
        {{.basic = 1 << 29}, 2},      {{.basic = 1 << 22}, 2},    {{.structured = 1 << 8}, 2},
        {{.extended = 1 << 5}, 2},    {{.saved_state = 0x04}, 2}, {{.structured = 1U << 31}, 3},
        {{.structured = 1 << 30}, 3}, {{.saved_state = 0x80}, 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct x86_features all = skylake_server, hidden = cases[i].hidden;
        assert_int_equal(x86_level((struct x86_features){
                             all.basic & ~hidden.basic, all.structured & ~hidden.structured,
                             all.extended & ~hidden.extended, all.saved_state & ~hidden.saved_state}),
                         cases[i].level);
    }
}
#endif

static void this_machine_is_served(void **state)
{
    (void)state;
    assert_true(host_is_supported());
#ifdef __x86_64__
    const char *least = __builtin_cpu_supports("x86-64-v4")   ? "avx512"
                        : __builtin_cpu_supports("x86-64-v3") ? "avx2"
                                                              : "sse4.2";
    assert_true(isa_runs(host_isa(), isa_named(least)));
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifdef __x86_64__
        cmocka_unit_test(known_processors_have_their_levels),
        cmocka_unit_test(one_missing_feature_lowers_the_level),
#endif
        cmocka_unit_test(this_machine_is_served),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
