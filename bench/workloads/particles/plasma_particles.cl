// Particle-in-cell: interpolate the field, push each particle, and deposit charge with compare-exchange adds.
//: buffer particles float 2097152 uniform 0 1 check 1e-4 0.0001
//: buffer field float 132098 uniform -1 1
//: buffer charge float 66049 zero check 2e-3
//: run push 524288 128 particles field charge int:256 float:0.01
typedef struct { float2 position, velocity; } Particle;

void add_float(volatile global float *target, float amount)
{
    union { uint bits; float value; } seen, wanted;
    do {
        seen.value = *target;
        wanted.value = seen.value + amount;
    } while (atomic_cmpxchg((volatile global uint *)target, seen.bits, wanted.bits) != seen.bits);
}

int locate(float2 position, int cells, float4 *weights)
{
    float2 corner, f = fract(position * cells, &corner);
    *weights = (float4)((1 - f.x) * (1 - f.y), f.x * (1 - f.y), (1 - f.x) * f.y, f.x * f.y);
    int2 cell = min(convert_int2(corner), cells - 1);
    return cell.y * (cells + 1) + cell.x;
}

kernel void push(global Particle *particles, global const float2 *field, global float *charge, int cells, float dt)
{
    Particle p = particles[get_global_id(0)];
    float4 w;
    int at = locate(p.position, cells, &w), row = cells + 1;
    p.velocity += dt * (w.x * field[at] + w.y * field[at + 1] + w.z * field[at + row] + w.w * field[at + row + 1]);
    p.position += dt * p.velocity;
    p.position -= floor(p.position);
    particles[get_global_id(0)] = p;

    at = locate(p.position, cells, &w);
    add_float(charge + at, w.x);
    add_float(charge + at + 1, w.y);
    add_float(charge + at + row, w.z);
    add_float(charge + at + row + 1, w.w);
}
