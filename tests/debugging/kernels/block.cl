kernel void test(global int *out, int n)
{
    int base = 70 + get_global_id(0);
    int (^shifted)(int) = ^(int by) {
        return base + n * by;
    };
    out[get_global_id(0)] = shifted(2);
}
