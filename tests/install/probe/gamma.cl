/* For examples/embedded.c. It gives 19.5 + x by way of SLEEF, which tgamma calls above 16. */
kernel void brightness(global float *levels)
{
    double x = 19.5 + levels[get_global_id(0)];
    levels[get_global_id(0)] = tgamma(x + 1) / tgamma(x);
}
