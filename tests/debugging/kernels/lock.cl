kernel void test(global int *out, int n)
{
    local int turn;
    turn = 3;
    barrier(CLK_LOCAL_MEM_FENCE);
    int mine = get_local_id(0), tag = n * get_global_id(0);
    while (atomic_or(&turn, 0) != mine) {
    }
    out[get_global_id(0)] = tag;
    atomic_dec(&turn);
}
