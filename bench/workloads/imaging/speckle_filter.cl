// Anisotropic diffusion of an ultrasound picture: two passes over flat indices, with many divisions.
//: buffer picture float 1048576 uniform 1 2.7 check 1e-3
//: buffer slopes float 4194304 zero
//: buffer conduction float 1048576 zero
//: repeat 3 measure 1048576 256 picture slopes conduction int:1024 int:1024 float:0.07
//: repeat 3 diffuse 1048576 256 picture slopes conduction int:1024 int:1024 float:0.5
kernel void measure(global const float *picture, global float4 *slopes, global float *conduction, int rows,
                    int cols, float noise)
{
    int at = get_global_id(0), row = at / cols, col = at % cols;
    if (row >= rows)
        return;
    float centre = picture[at];
    float north = picture[max(row - 1, 0) * cols + col] - centre;
    float south = picture[min(row + 1, rows - 1) * cols + col] - centre;
    float west = picture[row * cols + max(col - 1, 0)] - centre;
    float east = picture[row * cols + min(col + 1, cols - 1)] - centre;
    float gradient = (north * north + south * south + west * west + east * east) / (centre * centre);
    float laplacian = (north + south + west + east) / centre, spread = 1 + 0.25f * laplacian;
    float variation = (0.5f * gradient - laplacian * laplacian / 16) / (spread * spread);
    float c = 1 / (1 + (variation - noise) / (noise * (1 + noise)));
    if (c < 0)
        c = 0;
    else if (c > 1)
        c = 1;
    slopes[at] = (float4)(north, south, west, east);
    conduction[at] = c;
}

kernel void diffuse(global float *picture, global const float4 *slopes, global const float *conduction, int rows,
                    int cols, float lambda)
{
    int at = get_global_id(0), row = at / cols, col = at % cols;
    if (row >= rows)
        return;
    float here = conduction[at], south = conduction[row + 1 < rows ? at + cols : at];
    float east = conduction[col + 1 < cols ? at + 1 : at];
    picture[at] += 0.25f * lambda * dot((float4)(here, south, here, east), slopes[at]);
}
