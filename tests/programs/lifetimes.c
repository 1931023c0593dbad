/* The constructors and destructors of a program's objects: which run, and in what order. */
#include "support/support.h"

#define SHARED                                                          \
    "extern global int trace; extern global int *global report;"        \
    "inline int note(int digit) { return trace = trace * 10 + digit; }" \
    "inline void tell(int digit) { *report = *report * 10 + digit; }"   \
    "template <int n> struct Step { Step() { note(n); } ~Step() { tell(n); } };"
#define MAIN(body)                                        \
    SHARED "global int trace; global int *global report;" \
           "kernel void k(global int *out) { " body " *out = trace; report = out; }"

/* The digits that have been noted after one launch, and then those told by the time that the program is gone.
 */
static void check_digits(const char *first, const char *second, cl_int launched, cl_int released)
{
    cl_program units[] = {make_program(first), make_program(second)};
    for (int i = 0; i < 2; i++)
        assert_ok(clCompileProgram(units[i], 0, NULL, "-cl-std=CLC++2021", 0, NULL, NULL, NULL, NULL));
    cl_int status, value = 0;
    cl_program program = clLinkProgram(context, 0, NULL, "", 2, units, NULL, NULL, &status);
    assert_ok(status);
    cl_kernel kernel = make_kernel(program, "k");
    assert_ok(clSetKernelArgSVMPointer(kernel, 0, &value));
    assert_ok(enqueue_range(kernel, RANGE(1, 1)));
    assert_ok(clFinish(queue));
    assert_int_equal(value, launched);
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseProgram(program));
    assert_int_equal(value, released);
    for (int i = 0; i < 2; i++)
        assert_ok(clReleaseProgram(units[i]));
}

static void constructors_run_in_order_and_destructors_in_reverse(void **state)
{
    (void)state;
    check_digits(MAIN("") "Step<1> first; Step<2> second;", SHARED, 12, 1221);
}

static void priorities_hold_across_units(void **state)
{
    (void)state;
    check_digits(MAIN("") "__attribute__((constructor)) void d() { note(4); }"
                          "__attribute__((constructor(400))) void c() { note(3); }"
                          "__attribute__((constructor(200))) void a() { note(1); }"
                          "__attribute__((destructor(200))) void z() { tell(6); }",
                 SHARED "__attribute__((constructor(300))) void b() { note(2); }"
                        "__attribute__((destructor(300))) void y() { tell(5); }",
                 1234, 123456);
}

#define VARIABLES                                                     \
    "inline global int x = note(1);"                                  \
    "template <int n> struct Holder { static global Step<n> step; };" \
    "template <int n> global Step<n> Holder<n>::step;"                \
    "template struct Holder<2>;"

static void a_variable_of_several_units_is_set_once(void **state)
{
    (void)state;
    check_digits(MAIN("") VARIABLES, SHARED VARIABLES, 12, 122);
}

static void statics_of_functions_go_in_reverse_of_their_first_use(void **state)
{
    (void)state;
    check_digits(
        "template <int n> void use();" MAIN("for (int i = 0; i < 3; i++) i == 9 ? use<4>() : i ? use<2>() : "
                                            "use<3>();") "template <int n> void use() { static global "
                                                         "Step<n> step; } Step<1> first;",
        SHARED, 132, 132231);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constructors_run_in_order_and_destructors_in_reverse),
        cmocka_unit_test(priorities_hold_across_units),
        cmocka_unit_test(a_variable_of_several_units_is_set_once),
        cmocka_unit_test(statics_of_functions_go_in_reverse_of_their_first_use),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
