// A kept function is vectorized once for each pattern of shapes, up to a cap, and gets a mask only if it needs one.
// RUN: weftc --isa avx2 --lanes 8 --local 8 --even --narrow --print-after context --kernel patterns %s | FileCheck %s --check-prefix=PATTERNS
// RUN: weftc --isa avx2 --lanes 8 --local 8 --even --narrow --print-after context --kernel many %s | FileCheck %s --check-prefix=MANY
// RUN: weftc --isa avx2 --lanes 8 --print-after private-arrays --kernel rows %s | FileCheck %s --check-prefix=ROWS
// RUN: weftc --isa avx2 --lanes 8 --print-after private-arrays --kernel mid_element %s | FileCheck %s --implicit-check-not=!weft.interleaved
// RUN: weftc --isa avx2 --lanes 8 --print-after private-arrays --options -cl-std=CL3.0 --kernel either_space %s | FileCheck %s --implicit-check-not=!weft.interleaved
// CHECK: define {{.*}}@own.

#define STAYS __attribute__((noinline))

STAYS uint cube(uint x)
{
    return x * x * x;
}

// PATTERNS: call i32 @own.cube(i32 %
// PATTERNS: call [1 x <8 x i32>] [[AFFINE:@own.cube.tile[.0-9]*]](i32 %{{[0-9a-z.]+}})
// PATTERNS: call [1 x <8 x i32>] [[AFFINE]](i32 %{{[0-9a-z.]+}})
// PATTERNS: call [1 x <8 x i32>] @own.cube.tile{{.*}}(<8 x i32> %{{[0-9a-z.]+}})
// PATTERNS: call [1 x <8 x i32>] @own.cube.tile{{.*}}(<8 x i32> %{{.*}}, <8 x i1> %
kernel void patterns(global uint *p, uint n)
{
    uint id = get_global_id(0), x = cube(n);
    x += cube(id);
    x += cube(id + 1);
    x = cube(x);
    if (x & 1)
        p[id] = cube(x);
}

// MANY-COUNT-5: define {{.*}}@own.cube.tile
// MANY-NOT: define {{.*}}@own.cube.tile
kernel void many(global uint *p)
{
    uint id = get_global_id(0);
    p[id] = cube(id) + cube(2 * id) + cube(3 * id) + cube(4 * id) + cube(5 * id) + cube(6 * id) + cube(7 * id);
}

STAYS uint pick(const uchar *bytes, uint i)
{
    return bytes[i];
}

// ROWS-LABEL: define internal i32 @own.pick(
// ROWS: load i8, {{.*}} !weft.interleaved
kernel void rows(global uint *p)
{
    uint words[40] = {p[0]};
    words[p[1]] = 1;
    *p = pick((uchar *)words, p[2]) + pick((uchar *)(words + 3), p[3]);
}

kernel void mid_element(global uint *p)
{
    uint words[40] = {p[0]};
    words[p[1]] = 1;
    *p = pick((uchar *)words, p[2]) + pick((uchar *)words + 3, p[3]);
}

#ifdef __opencl_c_generic_address_space
kernel void either_space(global uint *p)
{
    uint words[40] = {p[0]};
    words[p[1]] = 1;
    *p = pick((uchar *)words, p[2]) + pick((uchar *)p, p[3]);
}
#endif
