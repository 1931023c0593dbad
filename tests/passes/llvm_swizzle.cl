// Clang stores to component 1 here, not 2. When this check fails, Clang is mended, and bridge/swizzles.cpp can go.
// RUN: clang --target=spir64 -O1 -S -emit-llvm -o - %s | FileCheck %s

// CHECK: getelementptr {{.*}} %0, i64 4
void set_z(global int4 *v)
{
    v->xz[1] = 7;
}
