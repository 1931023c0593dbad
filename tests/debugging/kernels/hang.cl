kernel void test(global int *out, int n)
{
    if (get_global_id(0) == 0) {
        printf("waiting for %d\n", n);
        while (*(volatile global int *)out != n) {
        }
    }
}
