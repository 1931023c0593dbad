// Finds lines: each edge pixel votes for the lines through it, at every angle.
//: buffer edges uchar 307200 uniform 0 255
//: buffer votes int 288000 zero check 1 0.01
//: buffer turns float 360 zero
//: run tabulate 180 auto turns
//: run vote 640x480 32x8 edges turns votes int:640 int:180 int:1600
kernel void tabulate(global float2 *turns)
{
    float angle = (get_global_id(0) + 0.37f) * M_PI_F / get_global_size(0);
    turns[get_global_id(0)] = rint((float2)(cos(angle), sin(angle)) * 1024) / 1024;
}

kernel void vote(global const uchar *edges, constant float2 *turns, global int *votes, int width, int angles, int distances)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (edges[y * width + x] < 235)
        return;
    for (int angle = 0; angle < angles; angle++) {
        int distance = convert_int_rte(x * turns[angle].x + y * turns[angle].y) + distances / 2;
        atomic_inc(&votes[angle * distances + distance]);
    }
}
