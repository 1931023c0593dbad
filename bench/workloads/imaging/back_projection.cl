// Cone-beam tomography: each voxel projects into every view and interpolates the detector by hand.
//: buffer views float 786432 uniform 0 1
//: buffer angles float 48 offsets 1 2
//: buffer volume float 131072 zero check 1e-3 0.001
//: run project 64x64x32 16x4x2 views angles volume int:48 int:128 float:200 float:1.6
kernel void project(global const float *views, constant float *angles, global float *volume, int count, int pixels,
                    float source_distance, float zoom)
{
    int3 voxel = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    int3 size = (int3)(get_global_size(0), get_global_size(1), get_global_size(2));
    float3 p = convert_float3(voxel) - 0.5f * convert_float3(size - 1);
    float sum = 0;
    for (int view = 0; view < count; view++) {
        float c, s = sincos(angles[view] * 2 * M_PI_F / count, &c);
        float gain = source_distance / (source_distance - (p.x * c + p.y * s));
        float u = (p.y * c - p.x * s) * gain * zoom + pixels / 2, v = p.z * gain * zoom + pixels / 2;
        int iu = floor(u), iv = floor(v);
        if (iu < 0 || iv < 0 || iu >= pixels - 1 || iv >= pixels - 1)
            continue;
        global const float *near = views + (view * pixels + iv) * pixels + iu;
        sum += gain * gain * mix(mix(near[0], near[1], u - iu), mix(near[pixels], near[pixels + 1], u - iu), v - iv);
    }
    volume[(voxel.z * size.y + voxel.y) * size.x + voxel.x] = sum;
}
