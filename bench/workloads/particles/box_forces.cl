// Particles in boxes, in doubles: a group takes a box, and copies each neighbouring box to local memory.
//: buffer positions double 51200 uniform 0.1 1
//: buffer charges double 12800 uniform 0.1 1
//: buffer neighbours int 1024 uniform 0 128
//: buffer forces double 51200 zero check 1e-9
//: run interact 16384 128 positions charges neighbours forces double:0.5
#define PER_BOX 100
typedef struct { double v, x, y, z; } Four;

kernel void interact(global const Four *positions, global const double *charges, global const int *neighbours,
                     global Four *forces, double alpha)
{
    local Four home[PER_BOX], other[PER_BOX];
    local double charge[PER_BOX];
    int box = get_group_id(0), size = get_local_size(0);
    for (int i = get_local_id(0); i < PER_BOX; i += size)
        home[i] = positions[box * PER_BOX + i];
    for (int k = 0; k < 8; k++) {
        int first = neighbours[box * 8 + k] * PER_BOX;
        for (int i = get_local_id(0); i < PER_BOX; i += size)
            other[i] = positions[first + i], charge[i] = charges[first + i];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = get_local_id(0); i < PER_BOX; i += size)
            for (int j = 0; j < PER_BOX; j++) {
                double r2 = home[i].v + other[j].v -
                            (home[i].x * other[j].x + home[i].y * other[j].y + home[i].z * other[j].z);
                double energy = charge[j] * exp(-2 * alpha * alpha * r2);
                global Four *force = &forces[box * PER_BOX + i];
                force->v += energy;
                force->x += 2 * energy * (home[i].x - other[j].x);
                force->y += 2 * energy * (home[i].y - other[j].y);
                force->z += 2 * energy * (home[i].z - other[j].z);
            }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
