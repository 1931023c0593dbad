void put(global int *to, int value)
{
    *to = value;
}

kernel void test(global int *out, int n)
{
    int id = get_global_id(0);
    if (id == 0)
        printf("the last words\n");
    out[id] = id * n;
    put((global int *)(size_t)(n - 5) + id, id);
}
