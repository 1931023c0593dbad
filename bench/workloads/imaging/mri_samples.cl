// Non-Cartesian MRI reconstruction: each voxel sums a sine and a cosine over structs in constant memory.
//: buffer samples float 2048 uniform -0.5 0.5
//: buffer x float 16384 uniform -16 16
//: buffer y float 16384 uniform -16 16
//: buffer z float 16384 uniform -16 16
//: buffer real float 16384 zero check 2e-3
//: buffer imaginary float 16384 zero check 2e-3
//: run accumulate 16384 256 samples int:512 x y z real imaginary
typedef struct { float kx, ky, kz, magnitude; } Sample;

kernel void accumulate(constant Sample *samples, int count, global const float *x, global const float *y,
                       global const float *z, global float *real, global float *imaginary)
{
    int voxel = get_global_id(0);
    float px = x[voxel], py = y[voxel], pz = z[voxel], re = real[voxel], im = imaginary[voxel];
    for (int k = 0; k < count; k++) {
        float phase = 2 * M_PI_F * (samples[k].kx * px + samples[k].ky * py + samples[k].kz * pz);
        re += samples[k].magnitude * cos(phase);
        im += samples[k].magnitude * sin(phase);
    }
    real[voxel] = re;
    imaginary[voxel] = im;
}
