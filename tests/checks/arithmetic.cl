// clang-format off
#define ID ((int)get_global_id(0))

kernel void division(global int *out, global const int *in, int zero)
{
    int id = ID, sum = 0;
    sum ^= 100 / in[id]; // FINDS division-by-zero
    sum ^= 100 / (in[id] + 1);
    sum ^= id % zero; // FINDS division-by-zero
    sum ^= zero ? id % zero : 0;
    sum ^= 7u / (uint)(id - 77); // FINDS division-by-zero
    sum ^= id != 77 ? 7u / (uint)(id - 77) : 0;
    sum ^= ((int4)(9) / (int4)(1, 2, id, 4)).x; // FINDS division-by-zero
    sum ^= ((int3)(9) / (int3)(1, 2, id + 1)).z;
    sum ^= (int)(5L % (long)(127 - id)); // FINDS division-by-zero
    sum ^= isinf(1.0f / in[id]);
    out[id] = sum;
}

int share(int total, int parts)
{
    return total / parts; // FINDS division-by-zero
}

int safe_share(int total, int parts)
{
    return total / max(parts, 1);
}

kernel void division_in_a_call(global int *out)
{
    out[ID] = share(12, ID % 5) + safe_share(12, ID % 5);
}

kernel void overflow(global int *out, int one)
{
    int id = ID, sum = 0;
    sum ^= INT_MAX - 126 + id; // FINDS signed-overflow
    sum ^= INT_MAX - 127 + id;
    sum ^= INT_MIN + 126 - id; // FINDS signed-overflow
    sum ^= INT_MIN + 127 - id;
    sum ^= id * 20000000; // FINDS signed-overflow
    sum ^= id * 16000000;
    sum ^= (uint)id * 2654435761u + UINT_MAX;
    sum ^= (INT_MIN + id) / -one; // FINDS signed-overflow
    sum ^= (INT_MIN + 1 + id) / -one;
    sum ^= (int)((long)id * (1L << 57)); // FINDS signed-overflow
    sum ^= (int)((long)-id * (1L << 56));
    sum ^= (char)(id + 100) + (id << 30 >> 20) + mul24(id, id) + add_sat(INT_MAX, id) / 4;
    out[id] = sum;
}

kernel void conversion(global int *out, float zero)
{
    float x = ID;
    int sum = 0;
    sum ^= (int)(x * 1e8f); // FINDS out-of-range-conversion
    sum ^= (int)(x * 1e7f);
    sum ^= (uint)(x - 1); // FINDS out-of-range-conversion
    sum ^= (uint)(x - 0.75f);
    sum ^= (int)(zero / zero); // FINDS out-of-range-conversion
    sum ^= (int)(zero - 0x1p31f);
    sum ^= convert_uchar4((float4)(1, 2, x * 3, 4)).z; // FINDS out-of-range-conversion
    sum ^= convert_uchar4_sat((float4)(1, 2, x * 3, 4)).z;
    sum ^= convert_char(x) + (int)exp(x / 100) + (int)sin(x * 1e30f);
    out[ID] = sum;
}
