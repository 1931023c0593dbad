/* The kernel of embedded.c. */
kernel void brightness(global float *levels)
{
    size_t i = get_global_id(0);
    levels[i] = pow(levels[i], 1 / 2.2f);
}
