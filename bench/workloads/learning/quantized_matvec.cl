// A language model's matrix-vector product on 4-bit weights, packed in structs of 32 with a half scale.
//: buffer weights uchar 9437184 uniform 0 60
//: buffer input float 4096 uniform -1 1
//: buffer output float 4096 zero check 2e-3
//: run multiply 131072 32 weights input output local:128 int:4096
typedef struct { ushort scale; uchar nibbles[16]; } Block;

kernel void multiply(global const Block *weights, global const float *input, global float *output,
                     local float *partial, int columns)
{
    int row = get_group_id(0), lid = get_local_id(0), blocks = columns / 32;
    float sum = 0;
    for (int b = lid; b < blocks; b += get_local_size(0)) {
        global const Block *block = weights + row * blocks + b;
        global const float *x = input + b * 32;
        float inner = 0;
        for (int i = 0; i < 16; i++) {
            uchar pair = block->nibbles[i];
            inner += ((pair & 15) - 8) * x[i] + ((pair >> 4) - 8) * x[i + 16];
        }
        sum += inner * vload_half(0, (global const half *)&block->scale);
    }
    partial[lid] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = get_local_size(0) / 2; s > 0; s >>= 1) {
        if (lid < s)
            partial[lid] += partial[lid + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == 0)
        output[row] = partial[0];
}
