// What a tensor compiler emits: a permute, a broadcast, a pad and pointwise maths, on 64-bit indices.
//: buffer data1 float 1966080 uniform -3 3
//: buffer data2 float 96 uniform 0.5 1.5
//: buffer data3 float 96 uniform -1 1
//: buffer data4 float 2119680 uniform -1 1
//: buffer data0 float 2119680 zero check 1e-4
//: run fused_permute_pad_mul_add_silu 529920 32 data0 data1 data2 data3 data4
#define ELEMENT(k)                                                                          \
    long alu##k = idx0 * 4 + k;                                                             \
    long w##k = alu##k % 69, h##k = (alu##k / 69) % 40, c##k = (alu##k / 2760) % 96;        \
    long n##k = alu##k / 264960;                                                            \
    bool gate##k = (1 < w##k) & (w##k < 66);                                                \
    float val##k = gate##k ? *(data1 + (n##k * 245760 + h##k * 6144 + (w##k + -2) * 96 + c##k)) : 0.0f; \
    float acc##k = ((val##k * (*(data2 + c##k))) + (*(data3 + c##k)));                      \
    float out##k = (acc##k * (1 / (1.0f + exp2((acc##k * -1.4426950408889634f)))));

kernel void fused_permute_pad_mul_add_silu(global float *restrict data0, global const float *restrict data1,
                                           global const float *restrict data2, global const float *restrict data3,
                                           global const float *restrict data4)
{
    long gidx0 = get_group_id(0), lidx0 = get_local_id(0), idx0 = (gidx0 << 5) + lidx0;
    ELEMENT(0) ELEMENT(1) ELEMENT(2) ELEMENT(3)
    float4 val4 = *((global const float4 *)(data4 + alu0));
    *((global float4 *)(data0 + alu0)) = (float4)(out0 + val4.x, out1 + val4.y, out2 + val4.z, out3 + val4.w);
}
