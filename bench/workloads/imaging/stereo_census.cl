// Depth from two pictures: a census of each pixel's window, then the shift with the least Hamming distance.
//: buffer left uchar 307200 uniform 0 256
//: buffer right uchar 307200 uniform 0 256
//: buffer left_census long 307200 zero
//: buffer right_census long 307200 zero
//: buffer shifts uchar 307200 zero check 0
//: run census 640x480 16x16 left left_census int:640 int:480
//: run census 640x480 16x16 right right_census int:640 int:480
//: run match 640x480 32x4 left_census right_census shifts int:640 int:64
kernel void census(global const uchar *picture, global ulong *result, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    ulong bits = 0;
    if (x >= 4 && y >= 3 && x < width - 4 && y < height - 3)
        for (int j = -3; j <= 3; j++)
            for (int i = -4; i <= 4; i++)
                bits = bits << 1 | (picture[(y + j) * width + x + i] < picture[y * width + x]);
    result[y * width + x] = bits;
}

kernel void match(global const ulong *left, global const ulong *right, global uchar *shifts, int width, int range)
{
    int x = get_global_id(0), at = get_global_id(1) * width + x, least = INT_MAX, best = 0;
    for (int shift = 0; shift < range && shift <= x; shift++) {
        int distance = popcount(left[at] ^ right[at - shift]);
        if (distance < least)
            least = distance, best = shift;
    }
    shifts[at] = best;
}
