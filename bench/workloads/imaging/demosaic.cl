// A camera's pipeline: Bayer interpolation that branches on pixel parity, white balance, gamma, packed RGB.
//: buffer raw uchar 4147200 uniform 0 256
//: buffer picture uchar 6220800 zero check 1
//: run develop 1920x1088 32x8 raw picture int:1920 int:1080 float:1.9 float:1.4
int mirrored(int i, int size)
{
    return i < 0 ? -i : i >= size ? 2 * size - 2 - i : i;
}

#define AT(dx, dy) (float)raw[mirrored(y + dy, height) * width + mirrored(x + dx, width)]
kernel void develop(global const ushort *raw, global uchar *picture, int width, int height, float red_gain,
                    float blue_gain)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float centre = AT(0, 0), across = (AT(-1, 0) + AT(1, 0)) / 2, down = (AT(0, -1) + AT(0, 1)) / 2;
    float3 colour;
    if ((x & 1) == (y & 1)) {
        float corners = (AT(-1, -1) + AT(1, -1) + AT(-1, 1) + AT(1, 1)) / 4;
        float green = fabs(AT(-1, 0) - AT(1, 0)) < fabs(AT(0, -1) - AT(0, 1)) ? across : down;
        colour = y & 1 ? (float3)(corners, green, centre) : (float3)(centre, green, corners);
    } else if (y & 1) {
        colour = (float3)(down, centre, across);
    } else {
        colour = (float3)(across, centre, down);
    }
    colour = clamp(colour * (float3)(red_gain, 1, blue_gain) / 65535, 0.0f, 1.0f);
    vstore3(convert_uchar3_sat_rte(255 * powr(colour, 1 / 2.2f)), y * width + x, picture);
}
