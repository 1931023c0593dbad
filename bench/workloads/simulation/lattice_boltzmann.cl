// A D2Q9 fluid in doubles: pull from periodic neighbours, then collide, or bounce back at an obstacle.
//: buffer solid uchar 262144 uniform 0 1.03
//: buffer even double 2359296 uniform 0.1 0.12 check 1e-9
//: buffer odd double 2359296 zero
//: repeat 2 stream_collide 512x512 64x1 even odd solid int:512 int:512 double:1.2
//: repeat 2 stream_collide 512x512 64x1 odd even solid int:512 int:512 double:1.2
constant int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constant int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
constant double weight[9] = {4. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 36, 1. / 36, 1. / 36, 1. / 36};

kernel void stream_collide(global const double *from, global double *to, global const uchar *solid, int nx, int ny,
                           double omega)
{
    int x = get_global_id(0), y = get_global_id(1), cell = y * nx + x;
    double f[9], density = 0, ux = 0, uy = 0;
    for (int q = 0; q < 9; q++) {
        f[q] = from[q * nx * ny + (y - cy[q] + ny) % ny * nx + (x - cx[q] + nx) % nx];
        density += f[q];
        ux += cx[q] * f[q];
        uy += cy[q] * f[q];
    }
    if (solid[cell]) {
        for (int q = 0; q < 9; q++)
            to[q * nx * ny + cell] = f[opposite[q]];
        return;
    }
    ux /= density;
    uy /= density;
    for (int q = 0; q < 9; q++) {
        double along = 3 * (cx[q] * ux + cy[q] * uy);
        double balance = weight[q] * density * (1 + along + 0.5 * along * along - 1.5 * (ux * ux + uy * uy));
        to[q * nx * ny + cell] = f[q] + omega * (balance - f[q]);
    }
}
