// What a tuned variant makes of the facts of its launch.
// RUN: weftc --print-after clean-up --isa avx512 --tuned --narrow --even --local 64 --global 4096 --arg 1=4096 --kernel guarded %s 2>&1 | FileCheck %s --check-prefix=GUARDED
// RUN: weftc --report --isa avx512 --tuned --narrow --even --distinct --local 16x16 --global 512x512 --arg 3=512 --kernel product %s 2>&1 | FileCheck %s --check-prefix=PRODUCT --implicit-check-not=gathers
// RUN: weftc --report --isa avx512 --tuned --narrow --even --distinct --local 16x16 --global 512x512 --arg 2=512 --kernel by_columns %s 2>&1 | FileCheck %s --check-prefix=COLUMNS
// RUN: weftc --print-after clean-up --isa avx512 --tuned --narrow --even --distinct --local 64 --global 1024 --arg 2=1024 --kernel row_sums %s 2>&1 | FileCheck %s --check-prefix=ROW_SUMS --implicit-check-not=gather
// RUN: weftc -S --isa avx512 --tuned --narrow --even --padded --local 64 --global 1024 --kernel look_up %s 2>&1 | FileCheck %s --check-prefix=PADDED --implicit-check-not=gather
// RUN: weftc -S --isa avx2 --tuned --narrow --even --distinct --streaming --local 64 --global 65536 --kernel copy %s 2>&1 | FileCheck %s --check-prefix=STREAMING
// RUN: weftc -S --isa avx2 --narrow --kernel count %s 2>&1 | FileCheck %s --check-prefix=COUNT
// RUN: weftc --print-after clean-up --isa avx512 --tuned --narrow --even --distinct --local 64 --kernel elementwise %s 2>&1 | FileCheck %s --check-prefix=PACKED --implicit-check-not="shufflevector <16 x float> %{{[0-9]+}}, <16 x float> %"
// RUN: weftc --report --isa avx512 --tuned --narrow --even --distinct --local 64 --global 4096 --arg 2=300 --kernel own_chunk %s 2>&1 | FileCheck %s --check-prefix=CHUNK --implicit-check-not=differently --implicit-check-not=gathers
// RUN: weftc --print-after addresses --tuned --narrow --even --distinct --local 64 --arg 2=300 --kernel own_chunk %s 2>&1 | FileCheck %s --check-prefix=MAY_WRAP
// RUN: weftc -S --isa avx512 --tuned --narrow --even --distinct --padded --local 64 --kernel resize %s 2>&1 | FileCheck %s --check-prefix=STRETCH
// RUN: weftc -S --isa avx512 --tuned --narrow --even --distinct --padded --local 64 --kernel modulo %s 2>&1 | FileCheck %s --check-prefix=LONG
// RUN: weftc --report --isa avx512 --tuned --narrow --even --distinct --padded --local 64 --tiling switched --kernel chase %s 2>&1 | FileCheck %s --check-prefix=SWITCHED
// RUN: weftc --report --isa avx512 --tuned --narrow --even --distinct --padded --local 64 --tiling switched --kernel copy %s 2>&1 | FileCheck %s --check-prefix=CERTAIN
// RUN: weftc -S --isa avx512 --tuned --narrow --even --distinct --padded --local 16x16 --kernel first_in_row %s 2>&1 | FileCheck %s --check-prefix=SHARED
// RUN: weftc --report --isa avx512 --tuned --narrow --even --distinct --local 64 --global 4096 --arg 2=128 --kernel smooth_row %s 2>&1 | FileCheck %s --check-prefix=SWITCHED
// RUN: weftc --report --isa avx512 --tuned --narrow --even --distinct --local 64 --global 4096 --arg 1=128 --kernel running_sums %s 2>&1 | FileCheck %s --check-prefix=CERTAIN
// RUN: weftc --report --isa avx512 --tuned --narrow --even --distinct --local 16x16 --kernel row_leader %s 2>&1 | FileCheck %s --check-prefix=SWITCHED
// RUN: weftc --print-after prefetch --report --isa avx512 --tuned --narrow --even --distinct --local 64 --global 65536 --arg 1=65536 --kernel planes %s 2>&1 | FileCheck %s --check-prefix=PLANES
// RUN: weftc --print-after prefetch --isa avx512 --tuned --narrow --even --distinct --local 64 --global 64 --arg 1=64 --kernel planes %s 2>&1 | FileCheck %s --check-prefix=NEAR --implicit-check-not=llvm.prefetch
// RUN: weftc --print-after packs --isa avx512 --tuned --narrow --even --distinct --local 64 --kernel forces %s 2>&1 | FileCheck %s --check-prefix=NEAR --implicit-check-not=__weft_transpose
// RUN: weftc --only sink-in-regions --print-after sink-in-regions --narrow --local 64 --kernel clamped_neighbour %s 2>&1 | FileCheck %s --check-prefix=SUNK

// The guard is gone: the first access is an unmasked one.
// GUARDED-NOT: masked.load
// GUARDED: load <16 x float>
kernel void guarded(global float *data, int count)
{
    int i = get_global_id(0);
    if (i < count)
        data[i] += 1;
}

// Rows of the tile share their loads.
// PRODUCT: runs {{[0-9]+}} x {{2|4|8|16}} work-items
kernel void product(global const float *a, global const float *b, global float *c, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    for (int k = 0; k < n; k++)
        c[y * n + x] += a[y * n + k] * b[k * n + x];
}

// Memory is consecutive in dimension 1, so that is where the lanes lie.
// COLUMNS: runs {{1|2|4}} x {{16|32|64|128|256}} work-items
kernel void by_columns(global const float *in, global float *out, int n)
{
    int at = get_global_id(0) * n + get_global_id(1);
    out[at] = in[at] * 2;
}

// ROW_SUMS-COUNT-16: load <16 x float>
kernel void row_sums(global const float *matrix, global float *sums, int n)
{
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += matrix[get_global_id(0) * n + k];
    sums[get_global_id(0)] = sum;
}

// PADDED: vperm{{[it]}}2d
kernel void look_up(global uint *data, global const uint *table)
{
    uint value = data[get_global_id(0)];
    data[get_global_id(0)] = table[value & 63] * value * value * (value + 7) + value / 7;
}

// STREAMING: vmovnt
// STREAMING: sfence
kernel void copy(global float *out, global const float *in)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}

// The local atomic takes no lock, and the global one takes one for the whole vector.
// COUNT-COUNT-1: lock
// COUNT-NOT: lock
kernel void count(global const uchar *data, global int *total, local int *bins)
{
    atomic_add(total, atomic_inc(&bins[data[get_global_id(0)]]));
}

// No element meets another, so the rows are never transposed.
// PACKED: @llvm.fma.v16f32
kernel void elementwise(global const float4 *x, global float4 *y, float a)
{
    y[get_global_id(0)] += a * x[get_global_id(0)];
}

// The bounds differ between work-items, but the number of trips does not.
// CHUNK: 16 lanes
// Where `begin + length` may wrap, that is tested once, before the loop.
// MAY_WRAP: icmp slt i32 %{{.*}}, 2147483348
// MAY_WRAP: icmp eq i32
kernel void own_chunk(global const float *data, global float *out, int length)
{
    int begin = get_global_id(0) * length;
    float value = 0;
    for (int i = begin; i < begin + length; i++)
        value = value * data[i] + 1;
    out[get_global_id(0)] = value;
}

// Neighbours read near each other, so a permute is tried before the gather.
// STRETCH-DAG: vperm{{[it]}}2
// STRETCH-DAG: vgather
kernel void resize(global const float *in, global float *out, float scale)
{
    out[get_global_id(0)] = exp(in[(int)(get_global_id(0) * scale)]);
}

// LONG: vcvttpd2uqq
kernel void modulo(global ulong *data)
{
    data[get_global_id(0)] %= 998244353;
}

// Only the data says whether vectors pay here. For `copy` there is no such doubt.
// SWITCHED: one at a time
// CERTAIN: 16 lanes
kernel void chase(global const int *next, global float *lengths)
{
    float length = 0;
    for (int i = get_global_id(0); i >= 0; i = next[i])
        length += i;
    lengths[get_global_id(0)] = length;
}

// One store for each row, not one for each work-item.
// SHARED-COUNT-16: movl $7,
// SHARED-NOT: movl $7,
kernel void first_in_row(global int *out, local int *unused)
{
    unused[get_local_id(0)] = 1;
    if (get_local_id(0) == 0)
        out[get_global_id(1) * 100] = 7;
}

// The lanes lie along a work-item's row, unless each step there needs the last.
kernel void smooth_row(global const float *in, global float *out, int n)
{
    int row = get_global_id(0) * n;
    float pairs[128];
    for (int x = 1; x < n; x++)
        pairs[x] = in[row + x - 1] + in[row + x];
    for (int x = 2; x < n; x++)
        out[row + x] = pairs[x - 1] * pairs[x];
}

kernel void running_sums(global float *data, int n)
{
    float sum = 0;
    for (int x = 0; x < n; x++)
        data[get_global_id(0) * n + x] = sum = 0.9f * sum + data[get_global_id(0) * n + x];
}

// One lane of each vector would work.
kernel void row_leader(global const int *labels, global float *sums, local int *rows)
{
    int first = get_local_id(1) * 16;
    rows[first + get_local_id(0)] = labels[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0)
        return;
    for (int i = 0; i < 16 && rows[first + i]; i++)
        sums[get_global_id(0) * 64 + rows[first + i]] += i;
}

// So many streams are fetched ahead, and each gets a long run. Planes that lie side by side are few streams.
// PLANES-COUNT-40: call void @llvm.prefetch
// PLANES: runs {{64|128|256}} x 1
// NEAR: store float
kernel void planes(global float *data, int size)
{
    float x = data[get_global_id(0)];
    for (int k = 0; k < 48; k += 8)
        for (int i = 0; i < 8; i++)
            data[(k + i) * size + get_global_id(0)] = x *= 1.5f;
}

// Rows would save two transposes, and cost one on each trip.
kernel void forces(global float4 *totals, global const float *masses, int count)
{
    float x = get_global_id(0);
    float4 total = totals[get_global_id(0)];
    for (int k = 0; k < count; k++)
        total += masses[k] * (float4)(x / k, x + k, x * k, k / x);
    totals[get_global_id(0)] = total;
}

// SUNK: define void @region.
// SUNK: br i1
// SUNK-NOT: define
// SUNK: llvm.smax
kernel void clamped_neighbour(global int *out, local int *row, int least)
{
    int x = get_local_id(0), left = max(x - 1, least);
    row[x] = out[left];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x > least)
        out[get_global_id(0)] = row[left];
}
