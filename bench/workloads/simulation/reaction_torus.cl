// Gray and Scott's reaction and diffusion of two chemicals, on a grid whose edges join.
//: buffer even float 720000 uniform 0 0.5 check 1e-3
//: buffer odd float 720000 zero
//: repeat 10 react 600x600 auto even odd float:0.035 float:0.06
//: repeat 10 react 600x600 auto odd even float:0.035 float:0.06
kernel void react(global const float2 *before, global float2 *after, float feed, float kill)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), height = get_global_size(1);
    float2 here = before[y * width + x], spread = -here;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx || dy)
                spread += before[(y + dy + height) % height * width + (x + dx + width) % width] * (dx && dy ? 0.05f : 0.2f);
    float reaction = here.x * here.y * here.y;
    after[y * width + x] = here + (float2)(spread.x - reaction + feed * (1 - here.x),
                                           0.5f * spread.y + reaction - (feed + kill) * here.y);
}
