// Look-ups in different tables are never packed together, though exp2's and powr's line up in this pair.
// RUN: weftc --print-after lower-lanewise --isa avx512 --tuned --narrow --distinct --even --local 64 %s | FileCheck %s
// CHECK-DAG: load {{.*}}@table_of_logs_high
// CHECK-DAG: load {{.*}}@table_of_powers

#define EIGHT(k) q *= s[i + (k) * n], q *= s[i + (k + 1) * n], q *= s[i + (k + 2) * n], q *= s[i + (k + 3) * n], \
                 q *= s[i + (k + 4) * n], q *= s[i + (k + 5) * n], q *= s[i + (k + 6) * n], q *= s[i + (k + 7) * n];

kernel void pair(global float2 *out, global const float2 *s, int n)
{
    int i = get_global_id(0);
    float2 base = s[i], power = s[i + n], q = power;
    float rounded = (base.x + 0x1.8p18f) - 0x1.8p18f, like_log = fma(1.5f, fma(base.x, rounded, -1.f), 3.f);
    float2 result = {fma(like_log + 2.f, power.x, 7.f) + exp2(base.x), powr(base.y, power.y)};
    /* These make a pack worth its transposes. */
    EIGHT(2) EIGHT(10) EIGHT(18) EIGHT(26) EIGHT(34) EIGHT(42) EIGHT(50)
    out[i] = result;
    out[i + n] = q;
}
