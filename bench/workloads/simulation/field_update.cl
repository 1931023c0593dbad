// Maxwell's equations on Yee's grid, in doubles: the magnetic field from the electric, and back.
//: buffer electric double 1536000 uniform -1 1 check 1e-9
//: buffer magnetic double 1536000 uniform -1 1 check 1e-9
//: buffer material uchar 512000 uniform 0 7
//: buffer losses double 16 uniform 0.1 0.5
//: repeat 4 step_magnetic 80x80x80 16x4x2 electric magnetic int:80 double:0.25
//: repeat 4 step_electric 80x80x80 16x4x2 electric magnetic material losses int:80
#define AT(field, axis, x, y, z) field[(((axis) * n + (z)) * n + (y)) * n + (x)]

kernel void step_magnetic(global const double *e, global double *h, int n, double rate)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x >= n - 1 || y >= n - 1 || z >= n - 1)
        return;
    AT(h, 0, x, y, z) -= rate * (AT(e, 2, x, y + 1, z) - AT(e, 2, x, y, z) - AT(e, 1, x, y, z + 1) + AT(e, 1, x, y, z));
    AT(h, 1, x, y, z) -= rate * (AT(e, 0, x, y, z + 1) - AT(e, 0, x, y, z) - AT(e, 2, x + 1, y, z) + AT(e, 2, x, y, z));
    AT(h, 2, x, y, z) -= rate * (AT(e, 1, x + 1, y, z) - AT(e, 1, x, y, z) - AT(e, 0, x, y + 1, z) + AT(e, 0, x, y, z));
}

kernel void step_electric(global double *e, global const double *h, global const uchar *material, constant double2 *losses, int n)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x == 0 || y == 0 || z == 0)
        return;
    double2 loss = losses[AT(material, 0, x, y, z)];
    double3 curl = (double3)(AT(h, 2, x, y, z) - AT(h, 2, x, y - 1, z) - AT(h, 1, x, y, z) + AT(h, 1, x, y, z - 1),
                             AT(h, 0, x, y, z) - AT(h, 0, x, y, z - 1) - AT(h, 2, x, y, z) + AT(h, 2, x - 1, y, z),
                             AT(h, 1, x, y, z) - AT(h, 1, x - 1, y, z) - AT(h, 0, x, y, z) + AT(h, 0, x, y - 1, z));
    AT(e, 0, x, y, z) = loss.x * AT(e, 0, x, y, z) + loss.y * curl.x;
    AT(e, 1, x, y, z) = loss.x * AT(e, 1, x, y, z) + loss.y * curl.y;
    AT(e, 2, x, y, z) = loss.x * AT(e, 2, x, y, z) + loss.y * curl.z;
}
