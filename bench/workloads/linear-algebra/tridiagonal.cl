// Many tridiagonal systems of doubles, by parallel cyclic reduction in local memory.
//: buffer lower double 524288 uniform -1 1
//: buffer diagonal double 524288 uniform 3 4
//: buffer upper double 524288 uniform -1 1
//: buffer right double 524288 uniform -1 1
//: buffer solution double 524288 zero check 1e-10
//: run solve 524288 256 lower diagonal upper right solution local:8192
kernel void solve(global const double *lower, global const double *diagonal, global const double *upper,
                  global const double *right, global double *solution, local double *shared)
{
    int i = get_local_id(0), n = get_local_size(0), at = get_global_id(0);
    local double *a = shared, *b = a + n, *c = b + n, *d = c + n;
    a[i] = i > 0 ? lower[at] : 0;
    b[i] = diagonal[at];
    c[i] = i < n - 1 ? upper[at] : 0;
    d[i] = right[at];
    for (int reach = 1; reach < n; reach <<= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int before = (i - reach) & (n - 1), after = (i + reach) & (n - 1);
        double up = a[i] / b[before], down = c[i] / b[after];
        double new_a = -a[before] * up, new_b = b[i] - c[before] * up - a[after] * down;
        double new_c = -c[after] * down, new_d = d[i] - d[before] * up - d[after] * down;
        barrier(CLK_LOCAL_MEM_FENCE);
        a[i] = new_a, b[i] = new_b, c[i] = new_c, d[i] = new_d;
    }
    solution[at] = d[i] / b[i];
}
