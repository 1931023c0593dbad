// Cholesky factors of many small matrices of doubles, one group each, column by column in local memory.
//: buffer matrices double 2097152 uniform -1 1
//: buffer factors double 2097152 zero check 1e-9
//: run factor 65536 32 matrices factors double:40
#define N 32
kernel void factor(global const double *matrices, global double *factors, double shift)
{
    local double a[N][N + 1];
    int row = get_local_id(0);
    size_t base = get_group_id(0) * N * N;
    for (int i = 0; i < N; i++)
        a[i][row] = matrices[base + i * N + row] + (i == row ? shift : 0);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int k = 0; k < N; k++) {
        if (row == k)
            a[k][k] = sqrt(a[k][k]);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (row > k)
            a[row][k] /= a[k][k];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = k + 1; j <= row; j++)
            a[row][j] -= a[row][k] * a[j][k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < N; i++)
        factors[base + i * N + row] = row <= i ? a[i][row] : 0;
}
