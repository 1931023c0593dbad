// A transformer's residual add, layer normalization and GELU, with one group for each token.
//: buffer input float 3145728 uniform -2 2
//: buffer residual float 3145728 uniform -1 1
//: buffer gamma float 768 uniform 0.5 1.5
//: buffer beta float 768 uniform -0.2 0.2
//: buffer output float 3145728 zero check 1e-4
//: run normalize_rows 524288 128 input residual gamma beta output local:1024 int:768 float:1e-5
kernel void normalize_rows(global const float *input, global const float *residual, global const float *gamma,
                           global const float *beta, global float *output, local float2 *partial, int hidden,
                           float epsilon)
{
    int lid = get_local_id(0), threads = get_local_size(0), offset = get_group_id(0) * hidden;
    float2 moments = 0;
    for (int i = lid; i < hidden; i += threads) {
        float v = input[offset + i] + residual[offset + i];
        moments += (float2)(v, v * v);
    }
    partial[lid] = moments;
    for (int stride = threads / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < stride)
            partial[lid] += partial[lid + stride];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    float mean = partial[0].x / hidden, scale = rsqrt(partial[0].y / hidden - mean * mean + epsilon);
    for (int i = lid; i < hidden; i += threads) {
        float v = (input[offset + i] + residual[offset + i] - mean) * scale * gamma[i] + beta[i];
        output[offset + i] = 0.5f * v * (1 + tanh(0.7978845608f * (v + 0.044715f * v * v * v)));
    }
}
