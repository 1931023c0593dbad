// Turns a frame of NV12 video into packed RGB, and shrinks that with a bicubic filter.
//: buffer frame uchar 3110400 uniform 16 235
//: buffer colour uchar 6220800 zero
//: buffer small uchar 2764800 zero check 2
//: run to_rgb 960x540 auto frame colour int:1920 int:1080
//: run shrink 1280x720 32x8 colour small int:1920 int:1080 int:1280 float:1.5
kernel void to_rgb(global const uchar *frame, global uchar *colour, int width, int height)
{
    int x = 2 * get_global_id(0), y = 2 * get_global_id(1);
    float u = frame[(height + y / 2) * width + x] - 128.0f, v = frame[(height + y / 2) * width + x + 1] - 128.0f;
    for (int down = 0; down < 2; down++)
        for (int across = 0; across < 2; across++) {
            int at = mad24(y + down, width, x + across);
            float luma = 1.164f * max(0, frame[at] - 16);
            colour[3 * at] = convert_uchar_sat_rte(luma + 1.596f * v);
            colour[3 * at + 1] = convert_uchar_sat_rte(luma - 0.813f * v - 0.391f * u);
            colour[3 * at + 2] = convert_uchar_sat_rte(luma + 2.018f * u);
        }
}

float cubic(float distance)
{
    float d = fabs(distance);
    return d <= 1 ? (1.5f * d - 2.5f) * d * d + 1 : ((2.5f - 0.5f * d) * d - 4) * d + 2;
}

kernel void shrink(global const uchar *colour, global uchar *small, int width, int height, int new_width, float step)
{
    int x = get_global_id(0), y = get_global_id(1);
    float from_x = (x + 0.5f) * step - 0.5f, from_y = (y + 0.5f) * step - 0.5f;
    int column = floor(from_x), row = floor(from_y);
    float3 sum = 0;
    for (int j = -1; j <= 2; j++)
        for (int i = -1; i <= 2; i++) {
            int at = clamp(row + j, 0, height - 1) * width + clamp(column + i, 0, width - 1);
            sum += cubic(column + i - from_x) * cubic(row + j - from_y) * convert_float3(vload3(at, colour));
        }
    vstore3(convert_uchar3_sat_rte(sum), y * new_width + x, small);
}
