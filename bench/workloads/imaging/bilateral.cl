// Smooths a picture but keeps its edges: each neighbour counts by its distance in space and in colour.
//: buffer picture uchar 1228800 uniform 0 255
//: buffer smooth uchar 1228800 zero check 1
//: run bilateral 640x480 16x16 picture smooth int:640 int:480 int:3 float:-0.08 float:-0.0002
kernel void bilateral(global const uchar4 *picture, global uchar4 *smooth, int width, int height, int radius,
                      float space_scale, float colour_scale)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float4 centre = convert_float4(picture[y * width + x]), sum = 0;
    float total = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++) {
            int at = clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1);
            float4 colour = convert_float4(picture[at]);
            float3 change = colour.xyz - centre.xyz;
            float weight = exp(space_scale * (dx * dx + dy * dy) + colour_scale * dot(change, change));
            sum += weight * colour;
            total += weight;
        }
    smooth[y * width + x] = convert_uchar4_sat_rte(sum / total);
}
