// Smoothed particles: the density at each, from the particles of the 27 cells around it.
//: buffer jitter float 262144 uniform 0 1
//: buffer starts int 4097 offsets 4 16
//: buffer particles float 262144 zero
//: buffer densities float 65536 zero check 1e-3
//: run scatter 4096 64 starts jitter particles int:16
//: run density 36864 128 starts particles densities int:16 float:1
kernel void scatter(global const int *starts, global const float4 *jitter, global float4 *particles, int side)
{
    int cell = get_global_id(0);
    for (int i = starts[cell]; i < starts[cell + 1]; i++)
        particles[i] = (float4)(cell % side, cell / side % side, cell / side / side, 1) + 0.999f * jitter[i];
}

kernel void density(global const int *starts, global const float4 *particles, global float *densities, int side, float reach)
{
    float3 here = particles[get_global_id(0)].xyz;
    int3 home = convert_int3(here / reach);
    float sum = 0;
    for (int z = max(home.z - 1, 0); z <= min(home.z + 1, side - 1); z++)
        for (int y = max(home.y - 1, 0); y <= min(home.y + 1, side - 1); y++)
            for (int x = max(home.x - 1, 0); x <= min(home.x + 1, side - 1); x++) {
                int cell = (z * side + y) * side + x;
                for (int j = starts[cell]; j < starts[cell + 1]; j++) {
                    float q = 2 * distance(here, particles[j].xyz) / reach;
                    if (q < 1)
                        sum += particles[j].w * (1 - 1.5f * q * q + 0.75f * q * q * q);
                    else if (q < 2)
                        sum += particles[j].w * 0.25f * pown(2 - q, 3);
                }
            }
    densities[get_global_id(0)] = sum * 8 / (M_PI_F * reach * reach * reach);
}
