// Gaussian elimination with two launches for each pivot, and with rows along the first dimension.
//: buffer matrix float 147456 uniform -1 1 check 1e-2
//: buffer factors float 147456 zero
//: run strengthen 384 auto matrix int:384
//: repeat 383 find_factors 384 128 matrix factors int:384 int:$
//: repeat 383 subtract_rows 384x384 16x16 matrix factors int:384 int:$
kernel void strengthen(global float *matrix, int size) { matrix[get_global_id(0) * (size + 1)] += size; }

kernel void find_factors(global const float *matrix, global float *factors, int size, int pivot)
{
    int below = get_global_id(0);
    if (below < size - 1 - pivot)
        factors[size * (below + pivot + 1) + pivot] =
            matrix[size * (below + pivot + 1) + pivot] / matrix[size * pivot + pivot];
}

kernel void subtract_rows(global float *matrix, global const float *factors, int size, int pivot)
{
    int below = get_global_id(0), right = get_global_id(1);
    if (below < size - 1 - pivot && right < size - pivot)
        matrix[size * (below + 1 + pivot) + right + pivot] -=
            factors[size * (below + 1 + pivot) + pivot] * matrix[size * pivot + right + pivot];
}
