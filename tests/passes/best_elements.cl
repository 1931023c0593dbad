// A search does not gather its best element again, unless that may have changed.
// RUN: weftc --print-after best-elements --tuned --narrow --distinct %s 2>&1 | FileCheck %s --check-prefix=KEPT
// RUN: weftc --print-after best-elements --tuned --narrow %s 2>&1 | FileCheck %s --check-prefix=RELOADED

// KEPT: load float
// KEPT: phi float
// KEPT: load float
// KEPT-NOT: load float
// RELOADED-NOT: phi float
// RELOADED: ret void
kernel void least(global const float *rows, global float *ranks, int length)
{
    int row = get_global_id(0), best = 0;
    for (int i = 1; i < row; i++) {
        if (rows[row * length + i] < rows[row * length + best])
            best = i;
        ranks[row * length + i] = best;
    }
}
