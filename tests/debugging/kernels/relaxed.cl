typedef struct {
    float weight;
    int count;
} sample;

kernel void test(global int *out, int n)
{
    int id = get_global_id(0);
    float x = 1.0f + (id + 1) * 0x1p-13f;
    sample s = {x, n};
    float square = s.weight * x;
    float rest = square - 1.0f;
    out[id] = as_int(rest / s.count);
}
