/* CLBlast's GEMM, GEMV and AXPY, against sums in doubles. */
#include "support/harness.h"
#include <clblast_c.h>
#include <math.h>
#include <stdlib.h>

enum { N = 1024, ROUNDS = 20, CHECKED_ROWS = 3 };

static float a[N][N], b[N][N], c[N][N];

static cl_mem random_matrix(float matrix[N][N])
{
    for (int i = 0; i < N * N; i++)
        matrix[i / N][i % N] = (float)drand48() - 0.5f;
    cl_mem buffer = buffer_of(sizeof a);
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof a, matrix, 0, NULL, NULL));
    return buffer;
}

static void expect_near(double got, double wanted)
{
    if (!(fabs(got - wanted) < 3e-3)) /* each AXPY may round by a millionth */
        fail("wrong result: %g, expected %g", got, wanted);
}

/* Row `row` of a times row `other` of b. */
static double dot(int row, int other)
{
    double sum = 0;
    for (int k = 0; k < N; k++)
        sum += (double)a[row][k] * b[other][k];
    return sum;
}

int main(void)
{
    open_device();
    cl_mem left = random_matrix(a), right = random_matrix(b), result = zeroed_buffer(sizeof c);

    for (int round = 0; round < ROUNDS; round++)
        CHECK(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeYes, N, N, N, 1, left,
                           0, N, right, 0, N, 0, result, 0, N, &queue, NULL));
    CHECK(clEnqueueReadBuffer(queue, result, CL_TRUE, 0, sizeof c, c, 0, NULL, NULL));
    for (int i = 0; i < CHECKED_ROWS * N; i++)
        expect_near(c[i / N * 501][i % N], dot(i / N * 501, i % N));

    for (int row = 0; row < N; row++)
        CHECK(CLBlastSgemv(CLBlastLayoutRowMajor, CLBlastTransposeNo, N, N, 2, right, 0, N, left, row * N, 1,
                           0, result, row * N, 1, &queue, NULL));
    for (int round = 0; round < 100 * ROUNDS; round++)
        CHECK(CLBlastSaxpy(N * N, 0.01f / ROUNDS, left, 0, 1, result, 0, 1, &queue, NULL));
    CHECK(clEnqueueReadBuffer(queue, result, CL_TRUE, 0, sizeof c, c, 0, NULL, NULL));
    for (int i = 0; i < N; i++)
        expect_near(c[i][i * 7 % N], 2 * dot(i, i * 7 % N) + a[i][i * 7 % N]);
}
