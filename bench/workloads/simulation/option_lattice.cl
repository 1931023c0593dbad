// Prices American puts on a binomial lattice: a group for each option, and a work-item for each node.
//: buffer draws float 512 uniform 0 1
//: buffer prices float 512 zero check 1e-3
//: run price 130560 255 draws prices local:1024 local:1024 int:254
kernel void price(global const float *draws, global float *prices, local float *now, local float *next, int steps)
{
    int node = get_local_id(0);
    float draw = draws[get_group_id(0)], spot = mix(5.0f, 30.0f, draw), strike = 20, years = mix(0.25f, 10.0f, draw);
    float dt = years / steps, jump = 0.3f * sqrt(dt), up = exp(jump), growth = exp(0.02f * dt);
    float rise = (growth - 1 / up) / (up - 1 / up), asset = spot * exp(jump * (2 * node - steps));
    now[node] = fmax(strike - asset, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int live = steps; live > 0; live--) {
        asset *= up;
        if (node < live)
            next[node] = fmax((rise * now[node + 1] + (1 - rise) * now[node]) / growth, strike - asset);
        barrier(CLK_LOCAL_MEM_FENCE);
        local float *done = now;
        now = next;
        next = done;
    }
    if (node == 0)
        prices[get_group_id(0)] = now[0];
}
