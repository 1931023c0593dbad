// JPEG's forward path: an 8x8 cosine transform in local memory, quantization and a zigzag store of shorts.
//: buffer picture uchar 4194304 uniform 0 256
//: buffer basis float 64 uniform -0.5 0.5
//: buffer steps int 64 uniform 8 100
//: buffer coefficients uchar 8388608 zero check 0 0.001
//: run encode 2048x2048 8x8 picture basis steps coefficients int:2048
constant uchar zigzag[64] = {0,  1,  5,  6,  14, 15, 27, 28, 2,  4,  7,  13, 16, 26, 29, 42, 3,  8,  12, 17, 25, 30,
                             41, 43, 9,  11, 18, 24, 31, 40, 44, 53, 10, 19, 23, 32, 39, 45, 52, 54, 20, 22, 33, 38,
                             46, 51, 55, 60, 21, 34, 37, 47, 50, 56, 59, 61, 35, 36, 48, 49, 57, 58, 62, 63};

kernel void encode(global const uchar *picture, constant float *basis, constant int *steps,
                   global short *coefficients, uint width)
{
    local float pixels[64], rows[64];
    uint i = get_local_id(0), j = get_local_id(1);
    pixels[j * 8 + i] = picture[get_global_id(1) * width + get_global_id(0)] - 128.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0;
    for (uint k = 0; k < 8; k++)
        sum += basis[i * 8 + k] * pixels[j * 8 + k];
    rows[j * 8 + i] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    sum = 0;
    for (uint k = 0; k < 8; k++)
        sum += basis[j * 8 + k] * rows[k * 8 + i];
    uint block = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    coefficients[block * 64 + zigzag[j * 8 + i]] = convert_short_sat_rte(sum / steps[j * 8 + i]);
}
