// A store that both arms make to one place is made once, so that a merge has no branch to mispredict.
// What depends on which work-items take an arm stays in it.
// RUN: weftc --options -cl-std=CL3.0 --tuned --print-after reoptimize %s | FileCheck %s

// CHECK-LABEL: @merge
// CHECK: store i32
// CHECK-NOT: store i32
// CHECK: ret void
kernel void merge(global const uint *in, global uint *out, uint count)
{
    for (uint left = get_global_id(0), right = count, next = left; next < count; next++)
        if (in[right] < in[left])
            out[next] = in[right++];
        else
            out[next] = in[left++];
}

// CHECK-LABEL: @votes
// CHECK: br i1
// CHECK-COUNT-2: call {{.*}} @__weft_{{.*}}(i1
kernel void votes(global uint *data)
{
    size_t i = get_global_id(0);
    if (data[i])
        data[i] = sub_group_ballot(1).x;
    else
        data[i] = sub_group_ballot(1).x;
}
