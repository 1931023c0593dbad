// A covariance matrix in doubles, written naively: sums build up in global memory, over a triangle.
//: buffer data double 147456 uniform -1 3 check 1e-9
//: buffer mean double 384 zero
//: buffer result double 147456 zero check 1e-9
//: run column_means 384 32 data mean int:384 int:384
//: run centre 384x384 32x8 data mean int:384 int:384
//: run covary 384x384 32x8 data result int:384 int:384
kernel void column_means(global double *data, global double *mean, int m, int n)
{
    int j = get_global_id(0);
    if (j < m) {
        mean[j] = 0;
        for (int i = 0; i < n; i++)
            mean[j] += data[i * m + j];
        mean[j] /= n;
    }
}

kernel void centre(global double *data, global double *mean, int m, int n)
{
    int j = get_global_id(0), i = get_global_id(1);
    if (i < n && j < m)
        data[i * m + j] -= mean[j];
}

kernel void covary(global double *data, global double *result, int m, int n)
{
    int b = get_global_id(0), a = get_global_id(1);
    if (a < m && b < m && b >= a) {
        result[a * m + b] = 0;
        for (int i = 0; i < n; i++)
            result[a * m + b] += data[i * m + a] * data[i * m + b];
        result[a * m + b] /= n - 1;
        result[b * m + a] = result[a * m + b];
    }
}
