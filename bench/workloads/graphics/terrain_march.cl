// Marches rays over hills of gradient noise, with a permutation table and a switch for the gradients.
//: buffer permutation uchar 512 uniform 0 256
//: buffer picture float 196608 zero check 2e-2 0.01
//: run march 256x192 8x8 permutation picture
float gradient(int hash, float2 p)
{
    switch (hash & 3) {
    case 0: return p.x + p.y;
    case 1: return p.y - p.x;
    case 2: return p.x - p.y;
    default: return -p.x - p.y;
    }
}

float noise(constant uchar *permutation, float2 p)
{
    float2 corner = floor(p), f = p - corner, s = f * f * (3 - 2 * f);
    int2 cell = convert_int2(corner) & 255;
    int a = permutation[cell.x] + cell.y, b = permutation[cell.x + 1] + cell.y;
    return mix(mix(gradient(permutation[a], f), gradient(permutation[b], f - (float2)(1, 0)), s.x),
               mix(gradient(permutation[a + 1], f - (float2)(0, 1)), gradient(permutation[b + 1], f - 1), s.x), s.y);
}

float height(constant uchar *permutation, float2 p)
{
    float sum = 0, weight = 0.5f;
    for (int octave = 0; octave < 3; octave++, p *= 2.03f, weight *= 0.5f)
        sum += weight * noise(permutation, p);
    return sum;
}

kernel void march(constant uchar *permutation, global float4 *picture)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    float3 eye = (float3)(7, 2, 3), ray = normalize((float3)(x - width / 2, -20 - y, width));
    float travelled = 0;
    for (int step = 0; step < 48; step++) {
        float3 p = eye + travelled * ray;
        float above = p.y - height(permutation, p.xz);
        if (above < 0.01f)
            break;
        travelled += 0.6f * above;
    }
    picture[y * width + x] = (float4)(exp(-travelled * (float3)(0.1f, 0.07f, 0.05f)), 1);
}
