/* What C leaves undefined has one value, also where a tuned variant knows the operands. */
#include "support/support.h"
#include <stdio.h>
#include <string.h>

enum { ITEMS = 256, GROUP = 64 };

/* Runs statements that set `result` from `id` and the argument `n`. */
static void run_statements(const char *statements, const char *options, int32_t n, int64_t results[ITEMS])
{
    char source[2048];
    snprintf(source, sizeof source,
             "kernel void test(global long *out, int n) {"
             "int id = get_global_id(0); long result = 0; %s out[id] = result; }",
             statements);
    cl_kernel kernel = build_kernel(source, options, "test");
    memset(results, 0x55, ITEMS * sizeof *results);
    run_kernel(kernel, RANGE(ITEMS, GROUP), BYTES(results, ITEMS * sizeof *results), VALUE(n));
    assert_ok(clReleaseKernel(kernel));
}

/* `expected` is an expression of the host's, in `id`. */
#define assert_results_with(options, statements, n, expected) \
    do {                                                      \
        int64_t results[ITEMS];                               \
        run_statements(statements, options, n, results);      \
        for (uint32_t id = 0; id < ITEMS; id++)               \
            assert_int_equal(results[id], expected);          \
    } while (0)
#define assert_results(statements, n, expected) assert_results_with("-w", statements, n, expected)

static uint32_t scrambled(uint32_t value, int rounds)
{
    return rounds ? scrambled(value * 747796405U + 1891336453U, rounds - 1) : value;
}

static void signed_arithmetic_wraps(void **state)
{
    (void)state;
    assert_results("int h = id; for (int i = 0; i < n; i++) h = h * 747796405 + 1891336453; result = h % 97;",
                   5, (int32_t)scrambled(id, 5) % 97);
    assert_results("result = id + n > id;", INT32_MAX - 9, id <= 9);
    assert_results("result = -(id + n) < 0;", INT32_MIN, id == 0);
    assert_results("result = (long)(id * n) / 4;", 1 << 30, (int32_t)(id << 30) / 4);
    assert_results("for (int i = n + id % 4; i > 0; i++) result++;", INT32_MAX - 3, 4 - id % 4);
}

static void conversions_saturate(void **state)
{
    (void)state;
    assert_results("result = (int)((id - 1.0f) / n);", 0, id == 0 ? INT32_MIN : id == 1 ? 0 : INT32_MAX);
    assert_results("result = (uint)((id - 1.0) / n);", 0, id <= 1 ? 0 : UINT32_MAX);
    assert_results("result = convert_long_rtn((id - 1.0f) / n);", 0,
                   id == 0   ? INT64_MIN
                   : id == 1 ? 0
                             : INT64_MAX);
    assert_results("result = (ulong)((id - 1.0) / n);", 0, id <= 1 ? 0 : UINT64_MAX);
    assert_results("result = (uint)(0x1p24f * id + 0x1p24f * n);", 1, id < 255 ? (id + 1) << 24 : UINT32_MAX);
    assert_results("result = (uchar)(float)(id * n);", -3, (uint8_t)(id * -3U));
    assert_results("result = (ushort)((float)n * id);", 1 << 30, id < 2 ? 0 : 0xffff);
    assert_results("result = (uchar)((double)n * id - 1);", -(1 << 30), id < 2 ? 0xff : 0);
    assert_results("result = (uchar)(as_float(n) + id);", 0x7fc00000, 0);
    assert_results("result = (short)(1e10f * (id + n));", 1, -1);
    assert_results("result = (int)1e20f + (long)(uint)-5.0f;", 0, INT32_MAX);
}

static void a_conversion_there_and_back_saturates(void **state)
{
    (void)state;
    assert_results("result = (double)(int)((id - 1.0) / n);", 0,
                   id == 0   ? INT32_MIN
                   : id == 1 ? 0
                             : INT32_MAX);
    assert_results("result = (float)(uint)((id - 1.0f) / n);", 0, id <= 1 ? 0 : 1LL << 32);
    assert_results("result = as_long((double)(int)(n / (id + 2.0)));", -1, 0);
    assert_results("result = (float)(long)(0.75f * id * n);", -1, -(int)(3 * id / 4));
}

/* Programs keep integers in the fourth component, and some of those are signalling NaNs. */
static void a_copied_component_keeps_its_bits(void **state)
{
    (void)state;
    static const char source[] = SOURCE(kernel void test(global float4 * out, global const float4 *in) {
        float4 point = *in;
        point.xyz *= (float3)(2, 3, 5);
        *out = point;
    });
    uint32_t in[4] = {0, 0, 0, 0xff830201}, out[4] = {1, 1, 1, 1};
    cl_kernel kernel = build_kernel(source, "", "test");
    run_kernel(kernel, RANGE(1, 1), ARRAY(out), ARRAY(in));
    assert_memory_equal(out, in, sizeof out);
    assert_ok(clReleaseKernel(kernel));
}

static void halves_overflow(void **state)
{
    (void)state;
    assert_results("result = isinf((float)(half)((uchar)id * n));", 1024, id >= 64);
    assert_results("result = convert_float(convert_half((char)id * n)) < -7e4f;", 1024,
                   id >= 128 && id <= 192);
}

static void a_choice_keeps_its_zero(void **state)
{
    (void)state;
    assert_results("float x = as_float(id << 31 | (int)out[id] & 2), least = as_float(n);"
                   "result = as_long(x < least ? (double)least : (double)x);",
                   0, (uint64_t)id << 63);
    assert_results("double x = as_double((long)id << 63 | out[id] & 2), most = n;"
                   "result = as_uint(x > most ? (float)most : (float)x);",
                   0, id << 31);
}

static void counts_and_subscripts_wrap(void **state)
{
    (void)state;
    assert_results("result = 1U << (id + n);", 30, 1U << (id + 30) % 32);
    assert_results("int4 v = (int4)(id, 1, 2, 3); result = v[n];", 4, id);
    assert_results("local int4 v[128]; int at = id % 64 * 2; v[at] = v[at + 1] = 0; v[at][n] = 7;"
                   "result = v[at].y - v[at + 1].y;",
                   5, 7);
    assert_results("result = __builtin_clz(n) + id;", 0, 32 + id);
    assert_results("__builtin_assume(n > 0); result = n > 0;", 0, 0);
}

static void constant_operands_give_the_same_values(void **state)
{
    (void)state;
    assert_results("result = id + 7 / 0 + 5 % 0 + 20U / 0U;", 0, id + 27);
    assert_results("long a[4] = {0}; a[2 / 0] = id; result = a[2];", 0, id);
    assert_results("const int zero = 0; result = id > 9 / zero;", 0, id > 9);
    assert_results("result = INT_MIN / -1 + (long)(INT_MIN % -1);", 0, INT32_MIN);
    assert_results("result = as_long((int2)(8, 9) / (int2)(2, 0));", 0, (9LL << 32) + 4);
    assert_results("result = (1 << 33) + (64 >> -30) + ((int2)1 << (int2)(35, 0)).x;", 0, 2 + 16 + 8);
    assert_results("result = __builtin_convertvector((float2)(1e20f, 1), int2).x + (long)(char)300.0f;", 0,
                   INT32_MAX + 44LL);
    assert_results("const int4 c = (int4)(1, 2, 3, 4); result = c[5] * 10 + (c + c)[-2] + id;", 0, 26 + id);
    assert_results("uchar8 v = 0; v.odd[7] = n; result = as_long(v) + v.odd[11];", 7, (7LL << 56) + 7);
}

static void a_vector_of_3_has_no_fourth_component(void **state)
{
    (void)state;
    static const char *const stores[] = {"V.hi.y = 9", "V.odd[1] = 9", "V.hi[n] = 9", "V[n + 2] = 9",
                                         "V[7]++"};
    static const char *const places[] = {
        "ushort4 all = (ushort4)(1, 2, 3, 4); ushort3 own = all.xyz;\n#define V own\n#define ALL "
        "(ushort4)(own, 4)\n",
        "out[id] = 0x4000300020001;\n#define V ((global ushort3 *)out)[id]\n#define ALL out[id]\n",
    };
    for (size_t i = 0; i < 2 * COUNT_OF(stores); i++) {
        char statements[256];
        snprintf(statements, sizeof statements, "%s %s; result = as_long(ALL) + V.hi[n] + V.odd.y;",
                 places[i % 2], stores[i / 2]);
        assert_results(statements, 1, 0x4000300020001);
    }
    assert_results("out[id] = 0; ((global ushort3 *)out)[id][id] = n; result = out[id];", 7,
                   id % 4 == 3 ? 0 : 7LL << id % 4 * 16);
    assert_results("int3 v = id; int2 w = v.hi + n; result = w.x * w.y;", 2, 2 * id + 4);
    assert_results("int4 v = (int4)(1, id, 3, 4); result = v.wzy.hi.x + v.wzy.odd[0] + v.wzy.hi.y;", 0,
                   id + 3);
    assert_results("int4 v = id; __typeof__(v.xyz.hi) w = n; result = as_long(v.xyz.hi) + w.y;", 2, id + 2);
}

static void the_fourth_component_reads_as_zero(void **state)
{
    (void)state;
    static const char *const reads[] = {
        "int4 w = v.hi.xyxy + 1; result = w.y + w.z;",
        "int4 w = (&v)->odd.yyxx + 1; result = w.x + w.z + 1;",
        "int4 w = (n++, (v + 0).hi).xyxy + 1; result = w.w + w.x;",
        "const int3 c = (int3)(1, 2, 3); const int2 h = c.hi; const int y = h.y; result = h.x + y + 2;",
        "const int2 h = ((int3)(1, 5, 3)).odd; int2 copy = h; result = copy.x + copy.y;",
        "int4 w = (v.hi = (int2)2).xyxy; result = w.y + w.w + 1 + v.hi.y;", /* what was assigned */
        "int4 w = (int4)(v.zyx.hi, 2, 2); int2 a[] = {v.zyx.hi}; result = w.x + w.y + a[0].y + 4;",
        "int4 w = as_int4(v) * (int4)(0, 1, 1, 0); int a[8] = {0}; a[w.y + w.z + w.w] = 5; result = a[5];",
        "float3 f = convert_float3(v); result = dot(*(float4 *)&f, (float4)(0, 1, 1, 7));",
        "int *p = (int *)&v; result = p[1] + p[2] + p[3];",
        "local int4 w[64]; w[id % 64] = 9; w[id % 64] = as_int4(v); result = w[id % 64].w + 5;",
    };
    for (size_t i = 0; i < 2 * COUNT_OF(reads); i++) {
        char statements[256];
        snprintf(statements, sizeof statements, "int3 v = (int3)(n, 2, 3); %s", reads[i / 2]);
        assert_results_with(i % 2 ? "-w -cl-std=CLC++2021" : "-w", statements, 1, 5);
    }
}

static void true_has_all_bits_in_a_constant_vector(void **state)
{
    (void)state;
    assert_results("const char4 c = (char4)(2, 0, 2, 0) && (char4)(1, 1, 0, 0); result = as_uint(c);", 0,
                   0xff);
    assert_results("constant int2 c = (float2)(NAN, -0.0f) || 0.0f; result = as_long(c);", 0, UINT32_MAX);
    assert_results_with("-w -cl-std=CLC++2021",
                        "auto both = [](auto a) { return a && ((int2)(4, 0) || 0); };"
                        "constexpr int2 c = both((int2)2); static_assert(c.x == -1); result = as_long(c);",
                        0, UINT32_MAX);
}

static void wide_integers_keep_their_offsets(void **state)
{
    (void)state;
    assert_results("_Pragma(\"pack(8)\") struct { long a; long long b; long c; } s[2];"
                   "s[n].b = id; s[n].c = 1000; result = ((long *)s)[5] + ((long *)s)[id % 2 + 6];",
                   1, id + id % 2 * 1000);
    assert_results("_Pragma(\"pack(8)\") constant struct { long a; long long b; } s[] = {{1, 2}, {3, 4}};"
                   "result = ((constant long *)s)[id % 6] * 10 + s[n].b;",
                   1, (id % 3 == 2 ? 0 : id % 6 - id % 6 / 3 + 1) * 10 + 4);
}

/* Whether it is cleared again is settled before the variants part. */
static void an_array_that_is_declared_again_keeps_its_elements(void **state)
{
    (void)state;
    assert_results("for (int i = 0; i < n; i++) { int a[4]; result += a[n % 4]; a[n % 4] = id + i; }", 3,
                   2 * id + 1);
    assert_results("for (int i = 0; i < n; i++) { int a[4]; result += a[3]; a[3] = id + i; }", 3, 0);
}

static void relaxed_maths_keeps_infinities(void **state)
{
    (void)state;
    assert_results_with("-cl-fast-relaxed-math -w",
                        "float best = INFINITY, distance = id + n; result = distance < best ? 7 : 9;", 1, 7);
}

static void casts_may_alias(void **state)
{
    (void)state;
    assert_results("ulong w[4] = {0}; for (int i = 0; i < n; i++) ((uint *)w)[(i + id) % 8] = i + 1;"
                   "w[1] += 1; result = ((uint *)w)[2];",
                   8, (10 - id % 8) % 8 + 2);
    /* Not a multiple of the word's size. */
    assert_results("uint w[8]; for (int i = 0; i < 8; i++) w[i] = 0x01010101 * (i + n);"
                   "result = *(uint *)((uchar *)w + id % 7 * 4 + 2);",
                   1, 0x01010101 * (id % 7 + 1) + 0x01010000);
    assert_results("local float f[68]; f[id % 64] = id; barrier(CLK_LOCAL_MEM_FENCE);"
                   "result = ((local float4 *)(f + id % 64 / 4 * 4 + n))->x;",
                   1, id / 4 * 4 + 1);
}

static void unset_elements_are_zero(void **state)
{
    (void)state;
    assert_results("int few[4], many[300]; few[n] = many[id] = id + 1; result = few[id % 4] + many[id ^ n];",
                   2, id % 4 == 2 ? id + 1 : 0);
    assert_results("uint2 pairs[2]; pairs[1].y = id; result = as_ulong(pairs[1]) + n;", 1,
                   ((int64_t)id << 32) + 1);
    assert_results(
        "struct { int sum, list[2]; } s; s.sum += 9; if (id == n) s.list[1] = 5; result = s.sum + s.list[1];",
        1, id == 1 ? 14 : 9);
    assert_results("for (int i = 0; i < n; i++) { union { struct { char a; int b; } apart; long whole; } u;"
                   "result += u.whole; u.whole = -1; }",
                   3, 0);
    assert_results("for (int i = 0; i < n; i++) { union { int3 xyz; struct { long xy, zw; } pairs; } u;"
                   "result += u.pairs.zw; u.pairs.zw = -1; }",
                   3, 0);
    assert_results("result = as_uint((uchar3)(id, n, n));", 1, id + 0x10100);
    assert_results("struct { int many[100]; } whole; whole = whole; result = whole.many[id % 100];", 0, 0);
    assert_results_with(
        "-cl-fast-relaxed-math -w",
        "float unset[9]; result = n * 0.5f; if (unset[id % 9] > 0) out[0] = 0; else result++;", 4, 3);
}

static void constants_have_no_gaps(void **state)
{
    (void)state;
    static const char source[] = SOURCE(
        union word {
            uint first;
            uint both[2];
        };
        constant word words[2] = {{1}, {3}}; kernel void test(global int *out, int which) {
            if (words[which].both[1])
                out[0] = 1;
            else
                out[1] = 2;
        });
    int out[2] = {0}, which = 1;
    cl_kernel kernel = build_kernel(source, "-cl-std=CLC++", "test");
    run_kernel(kernel, RANGE(1, 1), ARRAY(out), VALUE(which));
    assert_int_equal(out[1] - out[0], 2);
    assert_ok(clReleaseKernel(kernel));
}

static void components_are_stored_alone(void **state)
{
    (void)state;
    static const char source[] = SOURCE(kernel void test(global int4 * by_index, global int4 * by_name) {
        local short8 shared[8];
        int id = get_global_id(0), lid = get_local_id(0);
        shared[lid / 8][lid % 8] = id;
        barrier(CLK_LOCAL_MEM_FENCE);
        by_index[id / 4][id % 4] += ((local short *)shared)[lid];
        if (id % 4 == 0)
            by_name[id / 4].wx = (int2)(id + 3, id);
        else if (id % 4 == 1)
            by_name[id / 4].y = id;
        else if (id % 4 == 2)
            ((volatile global int4 *)by_name)[id / 4].hi.x = id;
    });
    int32_t by_index[ITEMS] = {0}, by_name[ITEMS] = {0};
    cl_kernel kernel = build_kernel(source, "", "test");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(by_index), ARRAY(by_name));
    for (int i = 0; i < ITEMS; i++) {
        assert_int_equal(by_index[i], i);
        assert_int_equal(by_name[i], i);
    }
    assert_ok(clReleaseKernel(kernel));
}

/* The first lane alone stores, and narrows its value. */
static void a_narrow_store_spares_its_neighbours(void **state)
{
    (void)state;
    static const char source[] =
        SOURCE(kernel void test(global uchar * bytes, global ushort * shorts, uint n) {
            size_t id = get_global_id(0);
            if (get_local_id(0) == 0)
                bytes[id] = (uint)id * n + 1, shorts[id] = id * n + 1;
        });
    uint8_t bytes[ITEMS] = {0};
    uint16_t shorts[ITEMS] = {0};
    uint32_t n = 0x12345679;
    cl_kernel kernel = build_kernel(source, "", "test");
    run_kernel(kernel, RANGE(ITEMS, 16), ARRAY(bytes), ARRAY(shorts), VALUE(n));
    for (uint32_t i = 0; i < ITEMS; i++) {
        assert_int_equal(bytes[i], i % 16 ? 0 : (uint8_t)(i * n + 1));
        assert_int_equal(shorts[i], i % 16 ? 0 : (uint16_t)(i * n + 1));
    }
    assert_ok(clReleaseKernel(kernel));
}

/* The pairs of neighbouring work-items overlap, and only every other one stores. */
static void an_inactive_lane_stores_nothing(void **state)
{
    (void)state;
    static const char source[] = SOURCE(kernel void test(global int *pairs, global const int *stores) {
        int id = get_global_id(0), at = id % 2 * 4 + id / 8 * 8 + id % 8 / 2;
        if (stores[id])
            pairs[at] = id + 1, pairs[at + 1] = -id - 1;
    });
    int32_t pairs[ITEMS + 1] = {0}, stores[ITEMS], expected[ITEMS + 1] = {0};
    for (int id = 0; id < ITEMS; id++) {
        int at = id % 2 * 4 + id / 8 * 8 + id % 8 / 2;
        if ((stores[id] = at % 2 == 0))
            expected[at] = id + 1, expected[at + 1] = -id - 1;
    }
    cl_kernel kernel = build_kernel(source, "", "test");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(pairs), ARRAY(stores));
    assert_memory_equal(pairs, expected, sizeof expected);
    assert_ok(clReleaseKernel(kernel));
}

static void a_vector_of_3_spares_what_follows_it(void **state)
{
    (void)state;
    assert_results("int4 v = id; *(int3 *)&v = n; result = v.w + v.z;", 2, id + 2);
    assert_results("union { int3 xyz; int4 all; } u; u.all = id; u.xyz += n; result = u.all.z + u.all.w;", 5,
                   2 * id + 5);
}

static void a_returned_structure_starts_at_zero(void **state)
{
    (void)state;
    static const char source[] = SOURCE(
        struct pair { int a, b; }; struct pair make(int i) {
            struct pair p;
            p.a = i;
            if (i == 0)
                p.b = 5;
            return p;
        } int second(struct pair p) { return p.b; } kernel void test(global int *out) {
            for (int i = 0; i < 2; i++)
                out[i] = second(make(i));
        });
    int32_t out[2] = {9, 9};
    cl_kernel kernel = build_kernel(source, "", "test");
    run_kernel(kernel, RANGE(1, 1), ARRAY(out));
    assert_memory_equal(out, ((int32_t[]){5, 0}), sizeof out);
    assert_ok(clReleaseKernel(kernel));
}

static void an_empty_result_spares_the_member_beneath_it(void **state)
{
    (void)state;
    assert_results_with("-cl-std=CLC++2021",
                        "struct none {}; struct both { int x; [[no_unique_address]] none e; };"
                        "both b{id, [] { return none{}; }()}; result = b.x;",
                        0, id);
}

static void a_swizzle_may_have_a_subscript(void **state)
{
    (void)state;
    assert_results("uchar8 v = 0; v.odd[id] = n; result = as_long(v);", 7, 7LL << (id % 4 * 16 + 8));
    assert_results("uchar8 v = 0, *p = &v; (p->hi.wzyx)[id] += n; result = as_long(v);", 7,
                   7LL << (56 - id % 4 * 8));
    assert_results("uchar4 v = (uchar4)(1, 2, 3, 4); result = v.wzx[id % 3];", 0,
                   id % 3 == 2 ? 1 : 4 - id % 3);
    assert_results_with(
        "-cl-std=CLC++2021",
        "auto set = [](auto &v, int i) { v.odd[i] = 7; }; uchar8 v = 0; set(v, id); result = as_long(v);", 0,
        7LL << (id % 4 * 16 + 8));
    static const char *const stores[] = {
        "(n++, v.odd)[id] = 7;",
        "uchar8 *p = &v; ((p++)->odd = (uchar4)0)[id] = 7; v *= (uchar)(p - &v);",
        "v.odd = (uchar4)255; (++v.odd.xyzw)[id] = 7;",
        "v = [](auto i) { struct S { int i; uchar8 w; int x = w.odd[i] = 7; }; return S{i}.w; }(id);",
    };
    for (size_t i = 0; i < COUNT_OF(stores); i++) {
        char statements[256];
        snprintf(statements, sizeof statements, "uchar8 v = 0; %s result = as_long(v);", stores[i]);
        assert_results_with("-cl-std=CLC++2021 -w", statements, 0, 7LL << (id % 4 * 16 + 8));
    }
}

static void an_endless_loop_that_nobody_enters_does_no_harm(void **state)
{
    (void)state;
    assert_results("result = id; if (!out[id]) for (int i = 0; i < 64; i += n) result += out[i];", 0, id);
    assert_results("result = id; if (!out[id]) { *(global int *)(size_t)n = id; for (;;) {} }", 8, id);
    assert_results("if (!out[id]) while (n) result++; barrier(CLK_LOCAL_MEM_FENCE); result += id;", 1, id);
}

static void components_have_their_own_divisors(void **state)
{
    (void)state;
    static const char source[] = SOURCE(kernel void test(global int2 * points, int width) {
        if (get_global_id(0) % 3 == 0)
            points[get_global_id(0)] /= (int2)(width, 480);
    });
    int32_t points[2 * ITEMS], width = 640;
    for (int i = 0; i < 2 * ITEMS; i++)
        points[i] = 1000 * i;
    cl_kernel kernel = build_kernel(source, "", "test");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(points), VALUE(width));
    for (int i = 0; i < 2 * ITEMS; i++)
        assert_int_equal(points[i], 1000 * i / (i / 2 % 3 ? 1 : i % 2 ? 480 : 640));
    assert_ok(clReleaseKernel(kernel));
}

/* Every label can be entered from outside the cycle that it is in. */
#define MACHINE                       \
    int left = 40;                    \
    unsigned word = id * 2654435761U; \
    if (word & 64)                    \
        goto third;                   \
    if (word & 128)                   \
        goto second;                  \
    first:                            \
    word = word * 5 + 1;              \
    if (--left < 0)                   \
        goto end;                     \
    if (word & 16)                    \
        goto third;                   \
    second:                           \
    word = word * 9 + 7;              \
    if (--left > 0 && word & 32)      \
        goto second;                  \
    if (word & 256)                   \
        goto first;                   \
    third:                            \
    word ^= word >> 7;                \
    if (word & 2)                     \
        goto first;                   \
    if (--left > 0)                   \
        goto second;                  \
    end:

static uint32_t machine(uint32_t id)
{
    MACHINE return word;
}

static void cycles_may_have_several_entries(void **state)
{
    (void)state;
    assert_results(SOURCE_WITH_MACROS(MACHINE result = word;), 0, machine(id));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signed_arithmetic_wraps),
        cmocka_unit_test(conversions_saturate),
        cmocka_unit_test(a_conversion_there_and_back_saturates),
        cmocka_unit_test(a_copied_component_keeps_its_bits),
        cmocka_unit_test(halves_overflow),
        cmocka_unit_test(a_choice_keeps_its_zero),
        cmocka_unit_test(an_inactive_lane_stores_nothing),
        cmocka_unit_test(counts_and_subscripts_wrap),
        cmocka_unit_test(constant_operands_give_the_same_values),
        cmocka_unit_test(a_vector_of_3_has_no_fourth_component),
        cmocka_unit_test(the_fourth_component_reads_as_zero),
        cmocka_unit_test(true_has_all_bits_in_a_constant_vector),
        cmocka_unit_test(wide_integers_keep_their_offsets),
        cmocka_unit_test(an_array_that_is_declared_again_keeps_its_elements),
        cmocka_unit_test(relaxed_maths_keeps_infinities),
        cmocka_unit_test(casts_may_alias),
        cmocka_unit_test(unset_elements_are_zero),
        cmocka_unit_test(constants_have_no_gaps),
        cmocka_unit_test(components_are_stored_alone),
        cmocka_unit_test(a_vector_of_3_spares_what_follows_it),
        cmocka_unit_test(a_returned_structure_starts_at_zero),
        cmocka_unit_test(an_empty_result_spares_the_member_beneath_it),
        cmocka_unit_test(a_swizzle_may_have_a_subscript),
        cmocka_unit_test(an_endless_loop_that_nobody_enters_does_no_harm),
        cmocka_unit_test(components_have_their_own_divisors),
        cmocka_unit_test(a_narrow_store_spares_its_neighbours),
        cmocka_unit_test(cycles_may_have_several_entries),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
