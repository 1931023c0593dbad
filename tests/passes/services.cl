// printf becomes one call through the worker, with each element of a vector as an operand of its own.
// RUN: weftc --print-after services %s | FileCheck %s

// CHECK: @print.types = private addrspace(2) constant [9 x i8] c"\01\04\01\02\04\02\00\00\00"
// CHECK: [[WORKER:%.*]] = call ptr addrspace(1) @__weft_worker()
// CHECK: call i32 (ptr addrspace(1), ptr addrspace(2), ptr addrspace(2), ...)
// CHECK-SAME: [[WORKER]], ptr addrspace(2) @.str, ptr addrspace(2) @print.types, i64 %{{.*}}, i64 %{{.*}},
// i64 %{{.*}}) CHECK-NOT: @printf
kernel void say(int count, float2 point)
{
    printf("%d %v2hlf", count, point);
}
