// Lanewise primitives fill whole registers, whether they are wider, narrower or scalar.
// RUN: weftc --print-after lower-lanewise --isa sse4.2 --lanes 8 %s 2>&1 | FileCheck %s --check-prefix=SPLIT --implicit-check-not=__weft_lanewise
// RUN: weftc --print-after lower-lanewise --isa avx512 --lanes 4 %s 2>&1 | FileCheck %s --check-prefix=PADDED
// RUN: weftc --print-after lower-lanewise --isa avx2 --lanes 1 %s 2>&1 | FileCheck %s --check-prefix=SCALAR
// RUN: weftc -S --isa neon %s 2>&1 | FileCheck %s --check-prefix=NEON

// SPLIT-COUNT-4: call <2 x double> @Sleef_cinz_tgammad2_u10sse4(
// PADDED: call <8 x double> @Sleef_finz_tgammad8_u10avx512f(
// SCALAR: call <4 x double> @Sleef_finz_tgammad4_u10avx2(
// NEON: bl Sleef_finz_tgammad2_u10advsimd
kernel void wave(global double *data)
{
    data[get_global_id(0)] = tgamma(data[get_global_id(0)]);
}
