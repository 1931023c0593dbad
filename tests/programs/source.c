/* The front end: what builds, what is refused, and what the log then says. */
#include "support/support.h"
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define KERNEL(body) "kernel void k(global int *out) { int x = out[0]; " body " out[0] = x; }"

/* Releases the program. */
static int result_of_program(cl_program program)
{
    char *log = build_log(program);
    assert_string_equal(log, "");
    free(log);
    cl_kernel kernel = make_kernel(program, "k");
    cl_int value[] = {5};
    run_kernel(kernel, RANGE(1, 1), ARRAY(value));
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseProgram(program));
    return value[0];
}

static int result_of(const char *source, const char *options)
{
    return result_of_program(build_program(source, options));
}

/* Twice, since a failed build must leave the program as good as new. */
static void check_refusal(const char *source, const char *options, cl_int status, const char *cause)
{
    cl_program program = make_program(source);
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_status(clBuildProgram(program, 0, NULL, options, NULL, NULL), status);
        char *log = build_log(program);
        assert_contains(log, cause);
        free(log);
    }
    assert_ok(clReleaseProgram(program));
}

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\n\n" KERNEL("x = y;"), "program.cl:3:"},
        {"int f(int); " KERNEL("x = f(x);"), "undefined function 'f'"},
        {"extern constant int c; " KERNEL("x = c;"), "undefined variable 'c'"},
        {"int g(int); int f(int x) { return g(x); } int g(int x) { return f(x); }" KERNEL("x = f(x);"),
         "recursion"},
        {KERNEL("__asm__(\"nop\");"), "inline assembly"},
        {"int f(void) __asm__(\"llvm.x86.rdpid\");" KERNEL("x = f();"), "llvm.x86.rdpid"},
        {KERNEL("x = work_group_reduce_mul(x) + y;"), "1 error generated"},
        {"constant int work_group_reduce_mul = 1;" KERNEL("x = y;"), "1 error generated"},
        {KERNEL("if (x) x = *(int *)__builtin_alloca(4);"), "before any branch or loop"},
        {KERNEL("int4 v = x; v.wzy.hi = (int2)1;"), "can only be read"},
        {KERNEL("x = __builtin_allow_sanitize_check();"), "undeclared identifier"},
        {"#include \"/dev/zero\"\n", "/dev/zero"},
        {"constant int t[1L << 33] = {1};" KERNEL("x = t[x];"), "take more than"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_refusal(cases[i][0], "", CL_BUILD_PROGRAM_FAILURE, cases[i][1]);
    check_refusal("#pragma OPENCL EXTENSION cl_made_up : enable\n", "-Werror", CL_BUILD_PROGRAM_FAILURE,
                  "does not offer cl_made_up");
    check_refusal(KERNEL(""), "-load x.so", CL_INVALID_BUILD_OPTIONS, "'-load'");
    check_refusal(KERNEL(""), "-D", CL_INVALID_BUILD_OPTIONS, "needs a value");
    check_refusal(KERNEL(""), "-cl-std=c++", CL_INVALID_BUILD_OPTIONS, "withdrawn");
}

/* From malloc: `start`, then `count` times `part`, then `end`. */
static char *repeated(const char *start, const char *part, size_t count, const char *end)
{
    char *text = malloc(strlen(start) + count * strlen(part) + strlen(end) + 1);
    assert_non_null(text);
    char *next = stpcpy(text, start);
    for (size_t i = 0; i < count; i++)
        next = stpcpy(next, part);
    stpcpy(next, end);
    return text;
}

static void depth_past_a_limit_is_refused(void **state)
{
    (void)state;
    static const char *const parts[] = {"(", "!", "(int)", "x + ", "x, ", "(int){x} + "};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        char *source = repeated("int f(int x) { return ", parts[i], 100000, "x; }");
        check_refusal(source, "", CL_BUILD_PROGRAM_FAILURE, "limit");
        free(source);
    }
}

static void depth_within_the_limits_builds(void **state)
{
    (void)state;
    char *source = repeated("kernel void k(global int *out) { out[0] = ", "1 + ", 30000, "out[0]; }");
    assert_int_equal(result_of(source, ""), 30005);
    free(source);
    source = repeated("kernel void k(global int *out) { out[0] = ", "~", 4001, "out[0]; }");
    assert_int_equal(result_of(source, ""), ~5);
    free(source);
    source = repeated(KERNEL("") "void f(int x) {", "if (x) {}", 33000, "}");
    assert_int_equal(result_of(source, ""), 5);
    free(source);
}

static void commas_are_operators_only_in_statements(void **state)
{
    (void)state;
    char *source = repeated("#define JOIN(n) e##n\n#define NAME(n) JOIN(n)\nenum e {", "NAME(__COUNTER__),",
                            33000, "last };" KERNEL("x = last;"));
    assert_int_equal(result_of(source, "-w"), 33000);
    free(source);
    source = repeated("constant int a[][33001]{{", "1,", 33000, "2}};" KERNEL("x = a[0][x * 6600];"));
    assert_int_equal(result_of(source, "-cl-std=CLC++2021"), 2);
    free(source);
    static const char *const starts[] = {"struct s { auto f(int x) -> int {", "void f(int x) { do {",
                                         "void f(int x) { int a[] = {[&] {"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        source = repeated(starts[i], "x = 1, ", 17000, "x;");
        check_refusal(source, "-cl-std=CLC++2021", CL_BUILD_PROGRAM_FAILURE, "limit");
        free(source);
    }
}

static void names_and_attributes_change_no_result(void **state)
{
    (void)state;
    static const char *const sources[] = {
        "int llvm(int i) { static int used[] = {4, 10}; return used[i]; }" KERNEL("x = llvm(x - 4);"),
        "int weft(int i) { static constant int program_data[] = {4, 5}; return program_data[i]; }"
        "global int g = 5;" KERNEL("x = g + weft(x - 4);"),
        "kernel void llvm(global int *p) { local int a[9]; a[*p] = 10; barrier(1); *p = a[5]; }" KERNEL(
            "llvm(out); x = *out;"),
        "global char c = 1; global int a __attribute__((section(\"s\"), aligned(1))) = 9;" KERNEL(
            "x = a + c;"),
        "__attribute__((const)) int get(global int *p) { return *p; }" KERNEL(
            "x = get(out); *out = 2; x *= get(out);"),
        "__attribute__((target(\"arch=i386\"))) " KERNEL("x = 2 * ceil(sin((float)x) + x);"),
        "__attribute__((noinline, target(\"no-sse2,soft-float\"))) float f(float x) { return 2 * x; }"
        "__attribute__((target(\"arch=unheard-of\"))) " KERNEL("x = f(x);"),
        "__attribute__((noinline, aligned(8192))) int f(int a) { return a + 1; }" KERNEL(
            "x = f(3) + f(get_work_dim() + 4);"),
        "__attribute__((pure)) int set(int *p) { return *p = 10; }" KERNEL("(void)set(&x);"),
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_int_equal(result_of(sources[i], "-cl-std=CL2.0"), 10);
    cl_kernel kernel = build_kernel("kernel void llvm(global int *p) { *p = 7; }", "", "llvm");
    cl_int value[] = {0};
    run_kernel(kernel, RANGE(1, 1), ARRAY(value));
    assert_int_equal(value[0], 7);
    assert_ok(clReleaseKernel(kernel));
}

static void an_embedded_file_keeps_every_byte(void **state)
{
    (void)state;
    static const char bytes[] = "\x1A\xEF\xBB\xBF\0\7";
    char path[] = "/tmp/weft-bytes-XXXXXX", options[64];
    int file = mkstemp(path);
    assert_true(write(file, bytes, sizeof bytes) == sizeof bytes && close(file) == 0);
    (void)sprintf(options, "-w -DPATH=<%s>", path);
    static const char source[] = "#include PATH\nconstant uchar d[] = {\n#embed PATH\n};" KERNEL(
        "x = d[x] + d[x - 1] + d[x - 4] + d[x - 5];");
    assert_int_equal(result_of(source, options), 7 + 0xEF + 0x1A);
    assert_int_equal(unlink(path), 0);
}

static void calls_that_multiply_past_the_limit_are_refused(void **state)
{
    (void)state;
    char source[4096] = "int f0(int x) { return x + 1; }";
    for (int i = 1; i <= 40; i++)
        (void)sprintf(strchr(source, '\0'), "int f%d(int x) { return f%d(f%d(x)); }", i, i - 1, i - 1);
    stpcpy(strchr(source, '\0'), KERNEL("x = f40(x);"));
    check_refusal(source, "", CL_BUILD_PROGRAM_FAILURE, "more instructions than the limit");
}

static void every_spelling_of_a_file_builds_alike(void **state)
{
    (void)state;
    static const char *const sources[] = {
        "#define N \\\n 2\n" KERNEL("x *= N;") "\n",
        "#define N \\\r\n 2\r\n" KERNEL("x *= N;") "\r\n",
        "\xEF\xBB\xBF#define N 2\n" KERNEL("x *= N;"),
        "/* caf\xE9 */ // \xFC\n" KERNEL("x *= sizeof \"\xE9\";"),
        "inline int twice(int x) { return 2 * x; }" KERNEL("x = twice(x);"),
        "extern inline int twice(int x) { return 2 * x; }" KERNEL("x = twice(x);"),
        "__attribute__((noinline, optnone)) int twice(int x) { return 2 * x; }" KERNEL("x = twice(x);"),
        "int memcpy(int x) { return x; } float sinf(float x) { return 2 * x; }" KERNEL(
            "x = sinf(memcpy(x));"),
        "int intel_sub_group_shuffle(int x) { return 2 * x; }" KERNEL("x = intel_sub_group_shuffle(x);"),
        "#pragma OPENCL EXTENSION cl_khr_subgroup_ballot : enable\n#pragma OPENCL EXTENSION all : "
        "disable\n" KERNEL("x *= 2;"),
        "#define N 2\n\xEF\xBB\xBF" KERNEL("x *= N;") "\r\n\x1A",
        "/* it's */\n\xEF\xBB\xBF" KERNEL("x += sizeof \"\\\"\xEF\xBB\xBF\";"),
        "#include <stdint.h>\n#include <stddef.h>\n#include <stdbool.h>\n#include <float.h>\n#include "
        "<limits.h>\n"
        "struct s { int16_t a; uint8_t b; };" KERNEL("x *= offsetof(struct s, b);"),
        "int unused(int x) { __asm__(\"brev.b32 %0, %0;\" : \"+r\"(x)); return x; }" KERNEL("x *= 2;"),
        KERNEL("int y = 1, z = 1; __asm__(\"\" : \"=g\"(y), \"=r\"(z) : \"1\"(x), \"0\"(x)); x = y + z;"),
        KERNEL("register half two = 2; x *= two;"),
        "constant int __weft_launch[] = {2}; int __weft_barrier(int x) { return x; }" KERNEL(
            "barrier(CLK_LOCAL_MEM_FENCE); x *= __weft_barrier(__weft_launch[get_global_size(0) - 1]);"),
        KERNEL("x = dot_4x8packed_uu_uint(x, 1) + dot((char4)(x, 0, 0, 0), (char4)1);"),
        "constant float t[] = {NAN};" KERNEL("x += 5 * isnan(t[x - 5]);"),
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_int_equal(result_of(sources[i], ""), 10);
}

static void each_piece_and_header_may_come_from_a_file(void **state)
{
    (void)state;
    static const char header[] = "\xEF\xBB\xBF#define H 100\r\n\x1A\0\0";
    char path[] = "/tmp/weft-header-XXXXXX", first[128] = {0};
    int file = mkstemp(path);
    assert_true(write(file, header, sizeof header) == sizeof header && close(file) == 0);
    memset(first, '}', sizeof first);
    (void)sprintf(first, "\xEF\xBB\xBF#include \"%s\"\r\nconstant int n = 3;\x1A", path);
    const char *pieces[] = {first, "\xEF\xBB\xBF" KERNEL("x = H + n;")};
    cl_program program = clCreateProgramWithSource(context, 2, pieces, (size_t[]){sizeof first, 0}, NULL);
    assert_ok(clBuildProgram(program, 0, NULL, "-Werror", NULL, NULL));
    assert_int_equal(unlink(path), 0);
    assert_int_equal(result_of_program(program), 103);
}

static void inline_functions_link_however_they_are_declared(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"extern inline int f(int x) { return 2 * x; }", "int f(int);" KERNEL("x = f(x);")},
        {"extern inline __attribute__((noinline)) int f(int x) { return 2 * x; }",
         "int f(int);" KERNEL("x = f(x);")},
        {"inline int f(int x) { return 2 * x; }", "int f(int);" KERNEL("x = f(x);")},
        {"int f(int x) { return 2 * x; }", "inline int f(int x) { return 2 * x; }" KERNEL("x = f(x);")},
        {"inline int f(void) { return 1; } int g(void) { return f(); }",
         "inline int f(void) { return 4; } int g(void);" KERNEL("x += f() + g();")},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(pairs); i++) {
        cl_program units[] = {make_program(pairs[i / 2][i % 2]), make_program(pairs[i / 2][1 - i % 2])};
        for (int k = 0; k < 2; k++)
            assert_ok(clCompileProgram(units[k], 0, NULL, "", 0, NULL, NULL, NULL, NULL));
        cl_int status;
        cl_program program = clLinkProgram(context, 0, NULL, "", 2, units, NULL, NULL, &status);
        assert_ok(status);
        assert_int_equal(result_of_program(program), 10);
        for (int k = 0; k < 2; k++)
            assert_ok(clReleaseProgram(units[k]));
    }
}

static size_t bytes_in_use(void)
{
    return mallinfo2().uordblks + mallinfo2().hblkhd;
}

/* Wherever in the preprocessor it stops. */
static void a_build_past_a_limit_frees_what_it_took(void **state)
{
    (void)state;
    char macros[1024] = "#define SAME(x) x\n#define M0 X\n";
    for (int i = 1; i <= 12; i++)
        (void)sprintf(strchr(macros, '\0'), "#define M%d M%d M%d M%d M%d M%d M%d\n", i, i - 1, i - 1, i - 1,
                      i - 1, i - 1, i - 1);
    static const char *const cases[][2] = {
        {"-DX=+1+1+1+1", "int f(void) { return SAME(SAME(M12)); }"},
        {"-DX=!!!!!!!!", "#if M12 1\n#endif"},
        {"-DX=", "M12"},
    };
    assert_int_equal(result_of(KERNEL(""), ""), 5);
    size_t before = bytes_in_use();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *source = repeated(macros, "", 0, cases[i][1]);
        cl_program program = make_program(source);
        assert_status(clBuildProgram(program, 0, NULL, cases[i][0], NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
        char *log = build_log(program);
        assert_contains(log, "limit");
        free(log);
        free(source);
        assert_ok(clReleaseProgram(program));
        assert_in_range(bytes_in_use(), 0, before + (256 << 10));
    }
}

static void options_may_be_quoted_joined_or_apart(void **state)
{
    (void)state;
    char folder[] = "/tmp/weft with spaces XXXXXX";
    char path[64];
    assert_non_null(mkdtemp(folder));
    (void)snprintf(path, sizeof path, "%s/h.h", folder);
    FILE *header = fopen(path, "w");
    assert_non_null(header);
    assert_true(fputs("#define H 100", header) >= 0 && fclose(header) == 0);
    static const char *const forms[][2] = {
        {"-I \"", "\" -D N=3"},     {"-I\"", "\" -DN=\"1 + 2\""},         {"\t-I'", "'\n-D \"N=(1 + 2)\""},
        {"\"-I", "\" -DN='d'-'a'"}, {"-I '", "' -DN=sizeof(\\\"ab\\\")"},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        char options[128];
        (void)snprintf(options, sizeof options, "%s%s%s", forms[i][0], folder, forms[i][1]);
        assert_int_equal(result_of("#include <h.h>\n" KERNEL("x = H + N;"), options), 103);
    }
    assert_true(unlink(path) == 0 && rmdir(folder) == 0);
}

static void each_language_version_says_which_it_is(void **state)
{
    (void)state;
    static const char source[] = KERNEL("x = __OPENCL_C_VERSION__;");
    assert_int_equal(result_of(source, NULL), 120);
    assert_int_equal(result_of(source, "-cl-std=CL1.1"), 110);
    assert_int_equal(result_of(source, "-cl-std=CL2.0"), 200);
    assert_int_equal(result_of(source, "-cl-std=CL3.0"), 300);
    assert_int_equal(result_of(source, "-cl-std=CL3.1"), 310);
}

/* These crash Clang as it comes. */
static void null_handles_compare(void **state)
{
    (void)state;
    assert_int_equal(result_of(KERNEL("clk_event_t e = CLK_NULL_EVENT; queue_t q = CLK_NULL_QUEUE;"
                                      "x = (e == CLK_NULL_EVENT) + (q == CLK_NULL_QUEUE) + (q != 0);"),
                               "-cl-std=CL2.0"),
                     2);
}

static void events_blocks_and_kernels_take_every_form(void **state)
{
    (void)state;
    static const char *const sources[] = {
        KERNEL("event_t e[2] = {0, 0}; local int a[1]; e[1] = async_work_group_copy(a, out, 1, e[0]);"
               "wait_group_events(2, e); x += *a;"),
        KERNEL("event_t e[3][40] = {{0}, [2][1] = 1 - 1}; wait_group_events(40, e[1]); x = 10;"),
        KERNEL("x = (^{ return (^{ return 2 * x; })(); })();"),
        KERNEL("typedef int (^B)(void); B b = (^{ return x; }), c = (B)(b); x = (b)() + ((B)c)();"),
        KERNEL("x = _Generic(x, int : ^{ return 10; }, default : 0)();"),
        "int (^const twice)(int) = (^(int x) { return 2 * x; });" KERNEL("x = (twice)(x);"),
        KERNEL("x = 9 + (get_kernel_work_group_size((^{ *out = 1; })) > 0);"),
        KERNEL("void (^b)(void) = ^{ *out = 1; }; queue_t q = get_default_queue();"
               "if (!x) enqueue_kernel(q, 0, ndrange_1D(1), (b)), enqueue_kernel(q, 0, ndrange_1D(1), (^{}));"
               "x = 10;"),
        "kernel void (k)(global int *out) { *out *= 2; }",
        "kernel void (k)(global int *);" KERNEL("x = 10;"),
        "typedef void F(global int *); kernel F k;" KERNEL("x = 10;"),
        "typedef void F(global int *); kernel F j;" KERNEL(
            "j(out); x += *out;") "kernel void j(global int *p) {}",
        "__attribute__((cdecl)) " KERNEL("x = 10;"),
        "__attribute__((preserve_most)) " KERNEL("x = 10;"),
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_int_equal(result_of(sources[i], "-cl-std=CL2.0 -w"), 10);
    static const char *const refused[][2] = {
        {KERNEL("int (^b)(void) = b; x = b();"), "its own initializer"},
        {KERNEL("x = get_kernel_work_group_size(({ ^{}; }));"), "must be a literal"},
        {KERNEL("event_t e[2] = {0, 1};"), "error: "},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        check_refusal(refused[i][0], "-cl-std=CL2.0", CL_BUILD_PROGRAM_FAILURE, refused[i][1]);
}

static void old_habits_only_warn(void **state)
{
    (void)state;
    cl_program program =
        build_program("int f(void) { return; }" KERNEL("global float *p = out; x = *p;"), "");
    char *log = build_log(program);
    assert_contains(log, "warning: incompatible pointer types");
    assert_contains(log, "warning: non-void function 'f' should return a value");
    free(log);
    assert_ok(clReleaseProgram(program));
}

static void addresses_in_initializers_are_relocated(void **state)
{
    (void)state;
    static const char source[] = "global int numbers[] = {1, 20, 300}; global int zero;"
                                 "global struct { char c; float3 v; global int *p[2]; } s = {1, (float3)(0, "
                                 "0, 4000), {numbers + 2, &zero}};"
                                 "constant char *constant words[] = {\"a\", \"\\7\"};" KERNEL(
                                     "*s.p[1] = 20; x = *s.p[0] + zero + s.v.z + *words[x - 4];");
    assert_int_equal(result_of(source, "-cl-std=CL2.0"), 4327);
}

static void parts_of_templates_may_subscript_swizzles(void **state)
{
    (void)state;
    static const char source[] =
        "global int4 g; template <class T> T f(T a = g.odd[1] = 20) { return a; }"
        "template <class T> struct S { int4 v = 0; T x = v.odd[1] = 1; static global T y; };"
        "template <class T> global T S<T>::y = g.even[1] = 300;" KERNEL(
            "S<int> s; f<int>(); x = s.v.w + g.w + g.z + 0 * S<int>::y;");
    assert_int_equal(result_of(source, "-cl-std=CLC++2021 -w"), 321);
    static const char lambda[] = KERNEL(
        "int4 v = 1; auto f = [&](auto i) { v.odd[i] += v.lo[1] + i; }; f(0); f(1L); x = v.y * 10 + v.w;");
    assert_int_equal(result_of(lambda, "-cl-std=CLC++2021"), 24);
    static const char shared[] =
        KERNEL("int3 v = 7; auto f = [&](auto i) { return v.hi.x + v.hi.y + (int)i; }; x = f(1) + f(2L);");
    assert_int_equal(result_of(shared, "-cl-std=CLC++2021"), 17);
}

static void each_call_has_its_own_arrays(void **state)
{
    (void)state;
    static const char source[] =
        "int f(int x) { int a[1000]; a[x] = x; return a[5]; }" KERNEL("x = f(f(f(x)));");
    cl_kernel kernel = build_kernel(source, "", "k");
    cl_ulong size = 0;
    assert_ok(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof size, &size, NULL));
    assert_in_range(size, 12000, 12100);
    assert_ok(clReleaseKernel(kernel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(depth_past_a_limit_is_refused),
        cmocka_unit_test(depth_within_the_limits_builds),
        cmocka_unit_test(commas_are_operators_only_in_statements),
        cmocka_unit_test(names_and_attributes_change_no_result),
        cmocka_unit_test(an_embedded_file_keeps_every_byte),
        cmocka_unit_test(calls_that_multiply_past_the_limit_are_refused),
        cmocka_unit_test(every_spelling_of_a_file_builds_alike),
        cmocka_unit_test(each_piece_and_header_may_come_from_a_file),
        cmocka_unit_test(inline_functions_link_however_they_are_declared),
        cmocka_unit_test(a_build_past_a_limit_frees_what_it_took),
        cmocka_unit_test(options_may_be_quoted_joined_or_apart),
        cmocka_unit_test(each_language_version_says_which_it_is),
        cmocka_unit_test(null_handles_compare),
        cmocka_unit_test(events_blocks_and_kernels_take_every_form),
        cmocka_unit_test(old_habits_only_warn),
        cmocka_unit_test(addresses_in_initializers_are_relocated),
        cmocka_unit_test(parts_of_templates_may_subscript_swizzles),
        cmocka_unit_test(each_call_has_its_own_arrays),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
