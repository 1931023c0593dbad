// Arguments come from the launch record, after inlining and once `restrict` is forgotten.
// RUN: weftc --print-after simplify %s | FileCheck %s --implicit-check-not=alias.scope --implicit-check-not=spir_func

struct weights {
    int values[32];
};

__attribute__((noinline)) int pick(global int *restrict from)
{
    return *from;
}

// CHECK-LABEL: define void @reads.kernel()
// CHECK-NOT: alloca
// CHECK-DAG: call ptr addrspace(1) @__weft_buffer.p1(i32 0)
// CHECK-DAG: call ptr addrspace(3) @__weft_local_memory(i32 2, i64 %
// CHECK-DAG: call ptr addrspace(3) @__weft_local_memory(i32 3, i64 0)
// CHECK-DAG: call ptr addrspace(3) @__weft_local_memory(i32 4, i64 64)
// CHECK-NOT: @pick
kernel void reads(global int *restrict out, struct weights weights, local int *given)
{
    local int one;
    local int many[100];
    one = many[*given] = weights.values[pick(out)];
}

// CHECK-LABEL: define void @writes.kernel()
// CHECK: alloca %struct.weights
kernel void writes(global int *out, struct weights weights)
{
    weights.values[out[0]] = 1;
    out[1] = weights.values[out[1]];
}

__attribute__((noinline)) int look_up(const struct weights *weights, int index)
{
    return weights->values[index];
}

__attribute__((noinline)) void reset(struct weights *weights, int index)
{
    weights->values[index] = 0;
}

// CHECK-LABEL: define void @callee_reads.kernel()
// CHECK-NOT: alloca
// CHECK: ret void
kernel void callee_reads(global int *out, struct weights weights)
{
    *out = look_up(&weights, look_up(&weights, *out));
}

// CHECK-LABEL: define void @callee_writes.kernel()
// CHECK: alloca %struct.weights
kernel void callee_writes(global int *out, struct weights weights)
{
    reset(&weights, out[0]);
    reset(&weights, out[1]);
    *out = weights.values[3];
}
