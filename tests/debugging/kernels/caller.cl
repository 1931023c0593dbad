#include "twice.h"

global int calls;
int in_another_unit(int value);

kernel void test(global int *out, int n)
{
    calls = 7;
    out[get_global_id(0)] = in_another_unit(twice(n));
}
