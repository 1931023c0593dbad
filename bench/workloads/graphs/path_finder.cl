// Dynamic programming down a grid, several rows for each launch, with a halo that shrinks at every step.
//: buffer wall int 6553600 uniform 0 10
//: buffer first int 65536 uniform 0 10
//: buffer best int 65536 zero check 0
//: repeat 5 descend 77824 256 wall first best int:65536 int:20 int:$ local:1024 local:1024
kernel void descend(global const int *wall, global const int *from, global int *to, int columns, int steps, int round,
                    local int *previous, local int *result)
{
    int size = get_local_size(0), t = get_local_id(0);
    int left = (size - 2 * steps) * get_group_id(0) - steps, x = left + t;
    int lowest = left < 0 ? -left : 0, highest = left + size > columns ? columns - left - 1 : size - 1;
    int west = max(t - 1, lowest), east = min(t + 1, highest);
    bool is_inside = t >= lowest && t <= highest, is_computed = false;
    if (x >= 0 && x < columns)
        previous[t] = from[x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < steps; i++) {
        is_computed = t > i && t < size - i - 1 && is_inside;
        if (is_computed)
            result[t] = min(min(previous[west], previous[t]), previous[east]) + wall[columns * (round * steps + i) + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i == steps - 1)
            break;
        if (is_computed)
            previous[t] = result[t];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (is_computed)
        to[x] = result[t];
}
