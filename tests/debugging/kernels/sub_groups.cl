kernel void test(global int *out, int n)
{
    int id = get_global_id(0);
    int mine = id * n;
    int sum = sub_group_reduce_add(mine);
    if (id % 2)
        sum += 1000;
    out[id] = sum;
}
